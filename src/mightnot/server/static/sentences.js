// The list of sentences, each with its probabilities and how firmly it is stated.

import { html } from "./dom.js";
import { classIndex, probability, stateName, toneOf } from "./factors.js";
import { markedWords } from "./marks.js";

function meter(factor, sentence) {
  const share = probability(factor, sentence);
  const index = classIndex(factor, sentence);
  return html(
    "span",
    { class: "meter", "data-tone": index || !factor.binary ? factor.tone : "plain", "--share": share },
    html("span", { class: "meter-name" }, `${factor.name} `),
    factor.binary ? share.toFixed(2) : factor.names[index],
  );
}

// Only a model with word labels gives these, and its own factor of the same name keeps its meaning.
function hedging(sentence, factors) {
  const given = (key) => (factors.some(({ name, field }) => key === name || key === field) ? null : (sentence?.[key] ?? null));
  const [hedged, certainty] = ["hedged", "certainty"].map(given);
  return (hedged ?? certainty) !== null && { hedged, certainty };
}

const firmness = ({ hedged, certainty }) =>
  html(
    "span",
    { class: "firmness", "data-tone": hedged ? "second" : "plain" },
    certainty !== null && [html("span", { class: "meter-name" }, "certainty "), certainty.toFixed(2)],
    hedged && " hedged",
  );

export const columnHeads = ({ sentences }, factors) => [
  html("span", {}, "Sentences"),
  ...factors.map(({ name, tone }) => html("span", {}, html("mark", { "data-tone": tone }, name))),
  ...(hedging(sentences[0], factors) ? [html("span", {}, "certainty")] : []),
];

export function sentenceRows(reading, factors, choose) {
  return reading.sentences.map((sentence, index) =>
    html(
      "label",
      { class: "sentence" },
      // Not onchange, which is silent when the chosen sentence is chosen again.
      html("input", {
        type: "radio",
        name: "sentence",
        onclick: () => choose(index),
        onkeydown: ({ key }) => (key === " " || key === "Enter") && choose(index),
      }),
      html("span", { class: "number", "data-tone": toneOf(factors, sentence) }, `${index + 1}`),
      html("span", { class: "words" }, markedWords(sentence, reading, factors)),
      html("span", { class: "unseen" }, ` (${stateName(factors, sentence)}) `),
      html(
        "span",
        { class: "meters" },
        factors.map((factor) => meter(factor, sentence)),
        [hedging(sentence, factors)].filter(Boolean).map(firmness),
      ),
    ),
  );
}

export const sentenceAt = (sentences, offset) => Math.max(0, sentences.findLastIndex(({ start }) => start <= offset));
