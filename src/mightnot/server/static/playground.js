// The playground: a text, its sentences and terms, and the one sentence that is chosen.

import { batch, call, checkLength, TYPING_PAUSE, Updater } from "./api.js";
import { startCompare } from "./compare.js";
import { byId } from "./dom.js";
import { FIRST_EXAMPLE, startExamples } from "./examples.js";
import { describeFactors, stateName } from "./factors.js";
import { latentsCard } from "./latents.js";
import { joinCues } from "./marks.js";
import { keepText } from "./memory.js";
import { drawPlane } from "./plane.js";
import { POINTABLE, startPointing } from "./pointing.js";
import { columnHeads, sentenceAt, sentenceRows } from "./sentences.js";
import { loadFindings, showFindings } from "./terms.js";
import { startVariants } from "./variants.js";

const NOTHING = { characters: [], sentences: [], cues: [], findings: [] };

function startReading(factors, { assesses, rewrite_options: rewriteOptions }) {
  const [field, termsField, list] = ["text", "terms", "sentences"].map(byId);
  const variants = startVariants(factors, rewriteOptions);
  const pointing = startPointing(factors, (offset) => choose(sentenceAt(reading.sentences, offset), { picked: true }));
  let reading = NOTHING;
  let chosen = 0;
  // From a change of the text until it has been read. A change of the terms leaves the choice as it is.
  let outdated = true;
  // Where the last change began, if it was a paste. The caret is then at its end, and one reads from its start.
  let pastedAt = null;

  function choose(index, how) {
    const { sentences } = reading;
    const sentence = sentences[(chosen = index)];
    drawPlane(byId("plane"), factors, reading, index, pick);
    pointing.paint();
    byId("variants-hint").textContent = sentence ? `Sentence ${index + 1} in each state` : "A sentence in each state";
    byId("summary").textContent = sentence ? `Sentence ${index + 1} of ${sentences.length}: ${stateName(factors, sentence)}` : "";
    if (sentence) {
      const row = list.children[index];
      row.control.checked = true;
      // Tab stops at this sentence's cues and terms only, so that a long text is quickly passed.
      for (const mark of list.querySelectorAll(POINTABLE)) mark.tabIndex = row.contains(mark) ? 0 : -1;
      // Not scrollIntoView, which would also move the page away from the text being typed.
      list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight), row.offsetTop);
    }
    variants.show(sentence?.text ?? "", how);
  }

  // The keyboard must not scroll its own focus out of view.
  const pick = (index) => choose(index, { picked: true, tapped: !list.querySelector(":focus-visible") });

  // The caret counts UTF-16 units, and the server code points.
  const sentenceAtCaret = () => sentenceAt(reading.sentences, [...field.value.slice(0, pastedAt ?? field.selectionStart)].length);

  function show(result) {
    reading = result ?? NOTHING;
    const hadFocus = list.contains(document.activeElement);
    pointing.forget(reading);
    byId("columns").replaceChildren(...columnHeads(reading, factors));
    list.replaceChildren(...sentenceRows(reading, factors, pick));
    showFindings(reading);
    variants.setOutdated(false);
    choose(outdated ? sentenceAtCaret() : chosen);
    if (outdated && chosen === 0 && pastedAt !== null) field.scrollTop = 0;
    if (hadFocus) (list.children[chosen]?.control ?? field).focus();
    outdated = !result;
  }

  const updater = new Updater(byId("reading"), byId("text-problem"), show);

  async function load(signal) {
    checkLength(field.value);
    const [[{ text, sentences, cues }], { findings = [], terms, problem }] = await Promise.all([
      batch("analyze", { texts: [field.value] }, signal),
      assesses ? loadFindings(field.value, termsField.value, signal) : {},
    ]);
    return { characters: [...text], sentences, ...joinCues(cues, findings), terms, problem };
  }

  function read(delay) {
    variants.setOutdated((outdated = true));
    updater.update(load, delay);
  }

  function readFromStart() {
    pastedAt = 0;
    field.setSelectionRange(0, 0);
    read();
  }

  function followCaret() {
    pastedAt = null;
    if (!outdated) choose(sentenceAtCaret());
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
  termsField.addEventListener("input", () => updater.update(load, TYPING_PAUSE));
  show(null);
  const fields = assesses ? [termsField, field] : [field];
  for (const one of fields) {
    one.value = FIRST_EXAMPLE[one.id];
    keepText(one);
  }
  startExamples(fields, readFromStart);
  readFromStart();
}

try {
  const { model } = await call("health");
  if (!model.supervised || !model.factors.length) {
    throw new Error("This model was trained without labels, so it has nothing to show here. Its API can still encode.");
  }
  document.querySelector("main").hidden = false;
  byId("variants-note").hidden = !model.generative;
  byId("latents-note").hidden = model.generative;
  byId("terms-card").hidden = !model.assesses;
  const factors = describeFactors(model.factors);
  startReading(factors, model);
  startCompare();
  if (model.generative) document.querySelector("main").append(latentsCard(factors, model));
} catch (error) {
  byId("page-problem").textContent = error.message;
}
