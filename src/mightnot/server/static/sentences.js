// The list of sentences, with their cues marked.

import { html } from "./dom.js";
import { classIndex, probability, stateName, toneOf } from "./factors.js";

// The server counts code points and JavaScript counts UTF-16 units, so strings are spread before they are cut.
function withCues(sentence, cues, factors) {
  const characters = [...sentence.text];
  const inside = cues.filter((cue) => cue.start < sentence.end && cue.end > sentence.start);
  const cuts = [...new Set([sentence, ...inside].flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const text = characters.slice(start - sentence.start, end - sentence.start).join("");
    const marked = factors.filter(({ name }) => inside.some((c) => c.factor === name && c.start <= start && end <= c.end));
    if (!marked.length) return text;
    const title = `${marked.map(({ name }) => name).join(" and ")} cue`;
    return html("mark", { "data-tone": marked.length > 1 ? "both" : marked[0].tone, title }, text);
  });
}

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

export const columnHeads = (factors) => [
  html("span", {}, "Sentences"),
  ...factors.map(({ name, tone }) => html("span", {}, html("mark", { "data-tone": tone }, name))),
];

export function sentenceRows({ sentences, cues }, factors, choose) {
  return sentences.map((sentence, index) =>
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
      html("span", { class: "words" }, withCues(sentence, cues, factors)),
      html("span", { class: "unseen" }, ` (${stateName(factors, sentence)}) `),
      html("span", { class: "meters" }, factors.map((factor) => meter(factor, sentence))),
    ),
  );
}

export function sentenceAt(sentences, text, utf16Offset) {
  const offset = [...text.slice(0, utf16Offset)].length;
  return Math.max(0, sentences.findLastIndex(({ start }) => start <= offset));
}
