// Each sentence, and each mention of a term, as a point on the plane of the first two factors.

import { svg } from "./dom.js";
import { classIndex, probability, toneAt, toneOf } from "./factors.js";
import { STATUS_TONES } from "./terms.js";

const WIDTH = 400;
const HEIGHT = 336;
const PLOT = { left: 46, top: 1, width: 353, height: 296 };
const GAP = 2;
const RADIUS = 11;
// Past this many sentences only the chosen one is numbered.
const MAX_NUMBERED = 16;
// Past this many mentions none is named, and a longer name is cut.
const MAX_NAMED = 24;
const MAX_NAME_LENGTH = 16;
// About half of a letter's width, and half of a line's height.
const LETTER = { wide: 3.4, high: 7 };
// Probabilities crowd at 0 and 1, so an axis is in log-odds. They come rounded to four digits.
const SMALLEST = 1e-4;
const LOG_ODDS_SPAN = 21;
const TICKS = [0.001, 0.1, 0.5, 0.9, 0.999];

function scaled(share) {
  const held = Math.min(Math.max(share, SMALLEST), 1 - SMALLEST);
  return 0.5 + Math.log(held / (1 - held)) / LOG_ODDS_SPAN;
}

// From 0 to 1 along an axis. A factor with more than two classes has a band for each.
function along(factor, sentence) {
  if (!factor) return 0.5;
  return factor.binary ? scaled(probability(factor, sentence)) : (classIndex(factor, sentence) + 0.5) / factor.names.length;
}

const toX = (share) => PLOT.left + share * PLOT.width;
const toY = (share) => PLOT.top + share * PLOT.height;

function regions(factors) {
  const [columns, rows = [""]] = factors.map(({ names }) => names);
  const [width, height] = [PLOT.width / columns.length, PLOT.height / rows.length];
  return rows.flatMap((rowName, row) =>
    columns.map((columnName, column) => {
      const [x, y] = [toX(column / columns.length), toY(row / rows.length)];
      // Names stand by the middle line, where the fewest points fall.
      const above = row < rows.length / 2;
      return svg(
        "g",
        { class: "region", "data-tone": toneAt(factors, column, row) },
        svg("rect", { x: x + GAP, y: y + GAP, width: width - 2 * GAP, height: height - 2 * GAP, rx: 8 }),
        svg("text", { x: x + width / 2, y: above ? y + height - 12 : y + 20 }, [columnName, rowName].filter(Boolean).join(", ")),
      );
    }),
  );
}

function axes([across, down]) {
  const bottom = toY(1);
  const ticks = (factor) => (factor?.binary ? TICKS : []);
  const title = (factor, place) => factor && svg("text", { class: "axis", "data-tone": factor.tone, ...place }, factor.name);
  return svg(
    "g",
    {},
    ticks(across).map((tick) => svg("text", { class: "tick", x: toX(scaled(tick)), y: bottom + 14 }, `${tick}`)),
    ticks(down).map((tick) => svg("text", { class: "tick side", x: PLOT.left - 3, y: toY(scaled(tick)) + 3 }, `${tick}`)),
    title(across, { x: toX(0.5), y: bottom + 33 }),
    title(down, { transform: `translate(12 ${toY(0.5)}) rotate(-90)` }),
  );
}

// A box is a centre, and how far it reaches to each side.
const collide = (a, b) => Math.abs(a.x - b.x) < a.wide + b.wide && Math.abs(a.y - b.y) < a.high + b.high;
const inPlot = ({ x, y, wide, high }) => x - wide > toX(0) && x + wide < toX(1) && y - high > toY(0) && y + high < toY(1);

// The nearest box of this size by a point that covers nothing taken.
function freeSpot(point, { wide, high }, taken) {
  for (let reach = 8; reach < 9 * RADIUS; reach += RADIUS / 2) {
    for (let turn = 0; turn < 12; turn++) {
      const angle = (turn * Math.PI) / 6;
      const spot = { x: point.x + (reach + wide) * Math.cos(angle), y: point.y + (reach + high) * Math.sin(angle), wide, high };
      if (inPlot(spot) && !taken.some((one) => collide(spot, one))) return spot;
    }
  }
  return null;
}

function numberSpot(point, taken) {
  const over = { ...point, wide: RADIUS + 2, high: RADIUS + 2 };
  return (taken.some((one) => one !== point && collide(over, one)) && freeSpot(point, over, taken)) || over;
}

function termMark(finding, index, point, taken, named) {
  const letters = [...finding.text.replace(/\s+/g, " ")];
  const name = letters.length > MAX_NAME_LENGTH ? [...letters.slice(0, MAX_NAME_LENGTH - 1), "…"] : letters;
  const spot = named && freeSpot(point, { wide: name.length * LETTER.wide + 2, high: LETTER.high }, taken);
  if (spot) taken.push(spot);
  const nearest = (at, centre, reach) => Math.min(Math.max(at, centre - reach), centre + reach);
  return svg(
    "g",
    { class: "term-point", "data-tone": STATUS_TONES[finding.status], "data-finding": index },
    svg("title", {}, `${finding.text}: ${finding.status}`),
    svg("circle", { class: "halo", cx: point.x, cy: point.y, r: RADIUS - 2 }),
    spot && svg("line", { x1: point.x, y1: point.y, x2: nearest(point.x, spot.x, spot.wide), y2: nearest(point.y, spot.y, spot.high) }),
    svg("path", { class: "dot", d: `M${point.x} ${point.y - 4.5}l4.5 4.5-4.5 4.5-4.5-4.5z` }),
    spot && svg("text", { x: spot.x, y: spot.y }, name.join("")),
  );
}

export function drawPlane(plane, factors, { sentences, findings }, chosen, choose) {
  plane.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  plane.replaceChildren(...regions(factors), axes(factors));
  const pointOf = (one) => ({ x: toX(along(factors[0], one)), y: toY(along(factors[1], one)), wide: 5, high: 5 });
  // A finding has a place only on these two axes.
  const terms = factors.slice(0, 2).every(({ name, binary }) => binary && ["negation", "uncertainty"].includes(name)) ? findings : [];
  const [points, termPoints] = [sentences.map(pointOf), terms.map(pointOf)];
  const taken = [...points, ...termPoints];
  const marks = sentences.map((sentence, index) => {
    const point = points[index];
    const spot = (sentences.length <= MAX_NUMBERED || index === chosen) && numberSpot(point, taken);
    if (spot) taken.push(spot);
    return svg(
      "g",
      { class: index === chosen ? "point chosen" : "point", "data-tone": toneOf(factors, sentence), onclick: () => choose(index) },
      svg("title", {}, sentence.text),
      spot && svg("line", { x1: point.x, y1: point.y, x2: spot.x, y2: spot.y }),
      svg("circle", { class: "dot", cx: point.x, cy: point.y, r: 3.5 }),
      spot && [
        svg("circle", { class: "halo", cx: spot.x, cy: spot.y, r: RADIUS + 6 }),
        svg("circle", { class: "badge", cx: spot.x, cy: spot.y, r: RADIUS }),
        svg("text", { x: spot.x, y: spot.y }, `${index + 1}`),
      ],
    );
  });
  for (const name of plane.querySelectorAll(".region text")) {
    const { x, y, width, height } = name.getBBox();
    taken.push({ x: x + width / 2, y: y + height / 2, wide: width / 2, high: height / 2 });
  }
  const termMarks = terms.map((finding, index) => termMark(finding, index, termPoints[index], taken, terms.length <= MAX_NAMED));
  // The chosen point is drawn last, on top.
  plane.append(...termMarks, ...marks.splice(chosen + 1), ...marks);
}
