// One sentence in every state of the first two factors, and at a chosen certainty, with the edits marked.

import { startAim } from "./aim.js";
import { batch, TYPING_PAUSE, Updater } from "./api.js";
import { copyButton } from "./clipboard.js";
import { diff } from "./diff.js";
import { byId, html } from "./dom.js";
import { toneAt } from "./factors.js";

function loadVariants(request, factors, signal) {
  const [across, down] = factors;
  const cells = (down?.classes ?? [null]).flatMap((rowLabel, row) =>
    across.classes.map(async (columnLabel, column) => {
      const targets = { [across.field]: columnLabel, ...(down && { [down.field]: rowLabel }) };
      const [result] = await batch("rewrite", { ...request, ...targets }, signal);
      const name = [across.names[column], down?.names[row]].filter(Boolean).join(", ");
      return { ...result, name, tone: toneAt(factors, column, row) };
    }),
  );
  return Promise.all(cells);
}

async function loadGraded(request, signal) {
  const [result] = await batch("rewrite", request, signal);
  return [{ ...result, name: `certainty ${request.certainty.toFixed(2)}`, tone: request.certainty < 1 ? "second" : "plain" }];
}

export const withEdits = ({ text, rewrite }) =>
  diff(text, rewrite).map(({ kind, space, text: words }, index) => {
    // A removed run keeps its space, so that the text without it is exactly the rewrite.
    if (kind === "del") return html("del", index ? {} : { class: "leading" }, space, html("span", {}, words));
    return [space, kind === "ins" ? html("ins", {}, words) : words];
  });

function variantCell(variant) {
  const { status, name, tone, reason, text, rewrite, confidence } = variant;
  const words = status !== "refused" && html("p", { class: "words" }, status === "changed" ? withEdits(variant) : text);
  const corner =
    status === "changed"
      ? copyButton(`Copy the ${name} variant`, words, () => rewrite)
      : html("span", { class: "tag" }, words ? "as written" : "refused");
  return html(
    "article",
    { class: "variant", "data-tone": tone, "data-status": status, "aria-label": name },
    html("header", {}, html("h3", {}, name), corner),
    words,
    reason && html("p", { class: "reason" }, `${reason[0].toUpperCase()}${reason.slice(1)}.`),
    confidence !== null && html("p", { class: "confidence", title: "The chance that this edit is good" }, `confidence ${confidence.toFixed(2)}`),
  );
}

// As in playground.css, where the cards stand in one column.
const NARROW = matchMedia("(max-width: 62rem)");

// Cells that follow a request, which is fetched when it differs from the one that they show.
function startCells(region, problem, load, drawn = () => {}) {
  // The request that the cells belong to, and the one that is being fetched.
  let shown = null;
  let loading = null;
  let outdated = false;

  // The old cells stay while new ones load, so that the page does not jump, but nothing can be taken from them.
  function lockIfStale() {
    region.inert = outdated || loading !== null;
    for (const button of region.querySelectorAll("button")) button.disabled = region.inert;
  }

  const updater = new Updater(region, problem, (cells) => {
    [shown, loading] = [cells && loading, null];
    region.replaceChildren(...(cells ?? []).map(variantCell));
    if (!cells) problem.append(" Choose the sentence again to retry.");
    lockIfStale();
    drawn();
  });

  return {
    show(request, again, delay) {
      const key = JSON.stringify(request);
      if (loading === null ? key !== shown : again || key !== loading) {
        loading = key;
        updater.update((signal) => (request.texts[0] ? load(request, signal) : []), delay);
      }
      lockIfStale();
    },
    setOutdated(state) {
      outdated = state;
      lockIfStale();
    },
  };
}

// `options` are those of rewrite that the model can serve.
export function startVariants(factors, options) {
  const [grid, slider] = ["variants", "certainty"].map(byId);
  grid.style.setProperty("--columns", factors[0].classes.length);
  let text = "";
  let revealing = false;

  const reveal = () => revealing && byId("states").scrollIntoView({ block: "nearest" });
  const states = startCells(grid, byId("variants-problem"), (request, signal) => loadVariants(request, factors, signal), reveal);
  const graded = options.includes("certainty") ? startCells(byId("graded"), byId("graded-problem"), loadGraded) : null;
  const aim = options.includes("at") ? startAim(steer) : null;
  byId("grading").hidden = !graded;
  byId("aim").hidden = !aim;

  function update(again, delay) {
    const request = { texts: [text], ...(aim?.at() && { at: aim.at() }) };
    byId("certainty-value").textContent = slider.valueAsNumber.toFixed(2);
    states.show(request, again);
    graded?.show({ ...request, certainty: slider.valueAsNumber }, again, delay);
  }

  // The page must not move under a control that is in use.
  function steer(delay) {
    revealing = false;
    update(false, delay);
  }

  slider.addEventListener("input", () => steer(TYPING_PAUSE));

  return {
    // An empty text clears the grid. `picked` asks again for a reply that is late, and `tapped` brings the grid into view.
    show(sentence, { picked = false, tapped = false } = {}) {
      [text, revealing] = [sentence, tapped && NARROW.matches];
      aim?.show(text, picked);
      update(picked);
      reveal();
    },
    // True from a change of the text until its sentences are known.
    setOutdated(state) {
      revealing = false;
      for (const cells of [states, graded]) cells?.setOutdated(state);
    },
  };
}
