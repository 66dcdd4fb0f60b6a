// Two texts: whether they share content, polarity and certainty.

import { batch, checkLength, TYPING_PAUSE, Updater } from "./api.js";
import { byId, html } from "./dom.js";
import { keepText } from "./memory.js";

const signed = (value) => value.toFixed(2).replace(/^-(?=0\.00)/, "").replace("-", "−");

const fact = (name, value, tone = "plain") =>
  html("div", { "data-tone": tone }, html("dt", {}, name), html("dd", {}, value));

// Null where the model has no such factor.
const agreement = (name, same, tone) => same !== null && fact(name, same ? "same" : "differs", same ? "plain" : tone);

function verdict({ similarity, score, same_polarity, same_certainty }) {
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
      ["−1 denial", "0 unrelated", "same claim 1"].map((label) => html("span", {}, label)),
    ),
  ];
}

export function startCompare() {
  const [left, right, region] = ["left", "right", "comparison"].map(byId);
  const updater = new Updater(region, byId("compare-problem"), (result) => {
    if (!result) region.replaceChildren();
    else if (result.score === null) region.replaceChildren(html("p", { class: "hint" }, "Write a text in each box."));
    else region.replaceChildren(...verdict(result));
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
