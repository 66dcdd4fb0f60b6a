// The playground: a text, its sentences, and the one sentence that is chosen.

import { batch, call, checkLength, TYPING_PAUSE, Updater } from "./api.js";
import { startCompare } from "./compare.js";
import { byId, html } from "./dom.js";
import { describeFactors, stateName } from "./factors.js";
import { drawPlane } from "./plane.js";
import { columnHeads, sentenceAtCaret, sentenceRows } from "./sentences.js";
import { loadVariants, variantCell } from "./variants.js";

const EXAMPLES = {
  Review:
    "The battery lasts all day. The charger doesn't fit my socket. I think the screen is too dim. " +
    "It might not survive a fall. Nobody answered my emails.",
  Clinic:
    "The scan shows no sign of infection. The patient takes aspirin. The rash may be a reaction to it. " +
    "She probably doesn't need surgery. Call us if the fever returns.",
  Science:
    "These results suggest that the protein binds to DNA. The mutation did not affect growth. " +
    "The effect may not hold in adults. We measured each sample twice.",
};

function startReading(factors) {
  const [field, list, grid] = ["text", "sentences", "variants"].map(byId);
  let sentences = [];
  let analysed = null;
  let rewritten = null;

  const variants = new Updater(grid, byId("variants-problem"), (cells) => {
    // After a failure, choosing the same sentence tries again.
    if (!cells) rewritten = null;
    grid.replaceChildren(...(cells ?? []).map(variantCell));
  });

  function choose(index) {
    const sentence = sentences[index];
    drawPlane(byId("plane"), factors, sentences, index, choose);
    byId("variants-hint").textContent = sentence ? `Sentence ${index + 1} in each state` : "A sentence in each state";
    byId("summary").textContent = sentence ? `Sentence ${index + 1} of ${sentences.length}: ${stateName(factors, sentence)}` : "";
    if (sentence) {
      const row = list.children[index];
      row.control.checked = true;
      // Not scrollIntoView, which would also move the page away from the text being typed.
      list.scrollTop = Math.min(Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight), row.offsetTop);
    }
    if (sentence?.text === rewritten) return;
    rewritten = sentence?.text;
    variants.update((signal) => (sentence ? loadVariants(sentence.text, factors, signal) : []));
  }

  const reading = new Updater(byId("reading"), byId("text-problem"), (analysis) => {
    sentences = analysis?.sentences ?? [];
    analysed = analysis && field.value;
    const hadFocus = list.contains(document.activeElement);
    const chosen = sentenceAtCaret(sentences, field);
    list.replaceChildren(...(analysis ? sentenceRows(analysis, factors, choose) : []));
    choose(chosen);
    if (hadFocus) (list.children[chosen]?.control ?? field).focus();
  });

  async function load(signal) {
    checkLength(field.value);
    const [analysis] = await batch("analyze", { texts: [field.value] }, signal);
    return analysis;
  }

  function read(text) {
    field.value = text;
    field.setSelectionRange(0, 0);
    reading.update(load);
  }

  function followCaret() {
    if (field.value === analysed) choose(sentenceAtCaret(sentences, field));
  }

  field.addEventListener("input", () => reading.update(load, TYPING_PAUSE));
  field.addEventListener("click", followCaret);
  field.addEventListener("keyup", ({ key }) => /^(Arrow|Page|Home|End)/.test(key) && followCaret());
  for (const [name, text] of Object.entries(EXAMPLES)) {
    byId("examples").append(html("button", { onclick: () => read(text) }, name));
  }
  byId("columns").append(...columnHeads(factors));
  grid.style.setProperty("--columns", factors[0].classes.length);
  choose(0);
  // A browser may have restored the text after a reload.
  read(field.value || EXAMPLES.Review);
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
