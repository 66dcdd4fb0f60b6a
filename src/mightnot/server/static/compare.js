// Two texts: whether they agree and by which words, and whether they share content, polarity and certainty.

import { batch, checkLength, TYPING_PAUSE, Updater } from "./api.js";
import { byId, html } from "./dom.js";
import { keepText } from "./memory.js";

const RELATIONS = {
  agrees: { tone: "other", words: "They agree." },
  contradicts: { tone: "first", words: "They contradict each other." },
  unsure: { tone: "second", words: "They may or may not agree." },
  unrelated: { tone: "plain", words: "They are unrelated." },
};
// The characters that are kept on each side of the evidence in a long text.
const CONTEXT = 40;

// Several claims may meet the same words.
function joined(spans) {
  const found = [];
  for (const [start, end] of [...spans].sort(([a], [b]) => a - b)) {
    if (found.length && start <= found.at(-1)[1]) found.at(-1)[1] = Math.max(found.at(-1)[1], end);
    else found.push([start, end]);
  }
  return found;
}

function shortened(characters, afterMark, beforeMark) {
  if (characters.length <= 3 * CONTEXT) return characters.join("");
  const head = afterMark ? characters.slice(0, CONTEXT).join("").replace(/\s\S*$/, " ") : "";
  const tail = beforeMark ? characters.slice(-CONTEXT).join("").replace(/^\S*\s/, " ") : "";
  return `${head}…${tail}`;
}

function withEvidence(text, spans) {
  // The server counts code points and JavaScript counts UTF-16 units, so the string is spread before it is cut.
  const characters = [...text];
  const pieces = [];
  let done = 0;
  for (const [start, end] of joined(spans)) {
    pieces.push(shortened(characters.slice(done, start), done > 0, true), html("mark", {}, characters.slice(start, end).join("")));
    done = end;
  }
  return html("blockquote", { class: "words" }, pieces, shortened(characters.slice(done), true, false));
}

function verdict(result) {
  const { tone, words } = RELATIONS[result.relation];
  const quote = (side) => withEvidence(result[side], result.evidence.map((claims) => claims[side]));
  const quotes = result.evidence.length > 0 && ["left", "right"].map(quote);
  return html("div", { class: "verdict", "data-tone": tone }, html("h3", {}, words), quotes);
}

const signed = (value) => value.toFixed(2).replace(/^-(?=0\.00)/, "").replace("-", "−");

const fact = (name, value, tone = "plain") =>
  html("div", { "data-tone": tone }, html("dt", {}, name), html("dd", {}, value));

// Null where the model has no such factor.
const agreement = (name, same, tone) => same !== null && fact(name, same ? "same" : "differs", same ? "plain" : tone);

function measures({ similarity, score, same_polarity, same_certainty, relation }) {
  return [
    html(
      "dl",
      { class: "facts" },
      fact("Content", signed(similarity)),
      agreement("Polarity", same_polarity, "first"),
      agreement("Certainty", same_certainty, "second"),
      fact("Score", signed(score)),
    ),
    html(
      "div",
      { class: "scale", "aria-hidden": "true", "--share": (score + 1) / 2 },
      ["−1 denial", relation ? "0 neither" : "0 unrelated", "same claim 1"].map((label) => html("span", {}, label)),
    ),
  ];
}

export function startCompare() {
  const [left, right, region] = ["left", "right", "comparison"].map(byId);
  const updater = new Updater(region, byId("compare-problem"), (result) => {
    if (!result) region.replaceChildren();
    else if (result.score === null) region.replaceChildren(html("p", { class: "hint" }, "Write a text in each box."));
    else region.replaceChildren(...(result.relation ? [verdict(result)] : []), ...measures(result));
  });
  async function load(signal) {
    for (const field of [left, right]) checkLength(field.value);
    const [result] = await batch("compare", { pairs: [{ left: left.value, right: right.value }] }, signal);
    return result;
  }
  for (const field of [left, right]) {
    keepText(field);
    field.addEventListener("input", () => updater.update(load, TYPING_PAUSE));
  }
  updater.update(load);
}
