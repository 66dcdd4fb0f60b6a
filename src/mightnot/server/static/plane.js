// Each sentence as a point on the plane of the first two factors.

import { svg } from "./dom.js";
import { classIndex, probability, toneAt, toneOf } from "./factors.js";

const WIDTH = 400;
const HEIGHT = 336;
const PLOT = { left: 46, top: 1, width: 353, height: 296 };
const GAP = 2;
const RADIUS = 11;
// Past this many sentences only the chosen one is numbered.
const MAX_NUMBERED = 16;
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

// The nearest spot where a number covers no other number and no other point.
function freeSpot(point, points, taken) {
  const apart = (a, b, least) => Math.hypot(a.x - b.x, a.y - b.y) >= least;
  const inside = ({ x, y }) => x > toX(0) + RADIUS && x < toX(1) - RADIUS && y > toY(0) + RADIUS && y < toY(1) - RADIUS;
  if (points.every((other) => other === point || apart(point, other, 2 * RADIUS + 4))) {
    if (taken.every((other) => apart(point, other, 2 * RADIUS + 4))) return point;
  }
  for (let reach = 2.4 * RADIUS; reach < 9 * RADIUS; reach += RADIUS / 2) {
    for (let turn = 0; turn < 12; turn++) {
      const angle = (turn * Math.PI) / 6;
      const spot = { x: point.x + reach * Math.cos(angle), y: point.y + reach * Math.sin(angle) };
      const clear = taken.every((one) => apart(spot, one, 2 * RADIUS + 5)) && points.every((one) => apart(spot, one, RADIUS + 6));
      if (clear && inside(spot)) return spot;
    }
  }
  return point;
}

export function drawPlane(plane, factors, sentences, chosen, choose) {
  const points = sentences.map((one) => ({ x: toX(along(factors[0], one)), y: toY(along(factors[1], one)) }));
  const taken = [];
  const marks = sentences.map((sentence, index) => {
    const point = points[index];
    const spot = (sentences.length <= MAX_NUMBERED || index === chosen) && freeSpot(point, points, taken);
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
  plane.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  // The chosen point is drawn last, on top.
  plane.replaceChildren(...regions(factors), axes(factors), ...marks.splice(chosen + 1), ...marks);
}
