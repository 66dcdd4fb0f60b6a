// The playground: a text, its sentences, and the one sentence that is chosen.

import { batch, call, checkLength, TYPING_PAUSE, Updater } from "./api.js";
import { startCompare } from "./compare.js";
import { byId } from "./dom.js";
import { FIRST_EXAMPLE, startExamples } from "./examples.js";
import { describeFactors, stateName } from "./factors.js";
import { keepText } from "./memory.js";
import { drawPlane } from "./plane.js";
import { columnHeads, sentenceAt, sentenceRows } from "./sentences.js";
import { startVariants } from "./variants.js";

function startReading(factors) {
  const [field, list] = ["text", "sentences"].map(byId);
  const variants = startVariants(factors);
  let sentences = [];
  let analysed = null;
  // Where the last change began, if it was a paste. The caret is then at its end, and one reads from its start.
  let pastedAt = null;

  function choose(index, how) {
    const sentence = sentences[index];
    drawPlane(byId("plane"), factors, sentences, index, pick);
    byId("variants-hint").textContent = sentence ? `Sentence ${index + 1} in each state` : "A sentence in each state";
    byId("summary").textContent = sentence ? `Sentence ${index + 1} of ${sentences.length}: ${stateName(factors, sentence)}` : "";
    if (sentence) {
      const row = list.children[index];
      row.control.checked = true;
      // Not scrollIntoView, which would also move the page away from the text being typed.
      list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight), row.offsetTop);
    }
    variants.show(sentence?.text ?? "", how);
  }

  // The keyboard must not scroll its own focus out of view.
  const pick = (index) => choose(index, { picked: true, tapped: !list.querySelector(":focus-visible") });

  const reading = new Updater(byId("reading"), byId("text-problem"), (analysis) => {
    sentences = analysis?.sentences ?? [];
    analysed = analysis && field.value;
    const hadFocus = list.contains(document.activeElement);
    const chosen = sentenceAt(sentences, field.value, pastedAt ?? field.selectionStart);
    list.replaceChildren(...(analysis ? sentenceRows(analysis, factors, pick) : []));
    variants.setOutdated(false);
    choose(chosen);
    if (chosen === 0 && pastedAt !== null) field.scrollTop = 0;
    if (hadFocus) (list.children[chosen]?.control ?? field).focus();
  });

  async function load(signal) {
    checkLength(field.value);
    const [analysis] = await batch("analyze", { texts: [field.value] }, signal);
    return analysis;
  }

  function read(delay) {
    variants.setOutdated(true);
    reading.update(load, delay);
  }

  function readFromStart() {
    pastedAt = 0;
    field.setSelectionRange(0, 0);
    read();
  }

  function followCaret() {
    pastedAt = null;
    if (field.value === analysed) choose(sentenceAt(sentences, field.value, field.selectionStart));
  }

  let selectionStart = 0;
  field.addEventListener("beforeinput", () => (selectionStart = field.selectionStart));
  field.addEventListener("input", ({ inputType }) => {
    const blanks = field.value.slice(selectionStart).search(/\S|$/);
    pastedAt = inputType === "insertFromPaste" ? selectionStart + blanks : null;
    read(TYPING_PAUSE);
  });
  field.addEventListener("click", followCaret);
  field.addEventListener("keyup", ({ key }) => /^(Arrow|Page|Home|End)/.test(key) && followCaret());
  byId("columns").append(...columnHeads(factors));
  choose(0);
  field.value = FIRST_EXAMPLE;
  keepText(field);
  startExamples(field, readFromStart);
  readFromStart();
}

try {
  const { model } = await call("health");
  if (!model.supervised || !model.factors.length) {
    throw new Error("This model was trained without labels, so it has nothing to show here. Its API can still encode.");
  }
  document.querySelector("main").hidden = false;
  byId("variants-note").hidden = !model.generative;
  startReading(describeFactors(model.factors));
  startCompare();
} catch (error) {
  byId("page-problem").textContent = error.message;
}
