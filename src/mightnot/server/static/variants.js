// One sentence in every state of the first two factors, with the edits marked.

import { batch, Updater } from "./api.js";
import { copyButton } from "./clipboard.js";
import { diff } from "./diff.js";
import { byId, html } from "./dom.js";
import { toneAt } from "./factors.js";

function loadVariants(text, factors, signal) {
  const [across, down] = factors;
  const cells = (down?.classes ?? [null]).flatMap((rowLabel, row) =>
    across.classes.map(async (columnLabel, column) => {
      const targets = { [across.field]: columnLabel, ...(down && { [down.field]: rowLabel }) };
      const [result] = await batch("rewrite", { texts: [text], ...targets }, signal);
      const name = [across.names[column], down?.names[row]].filter(Boolean).join(", ");
      return { ...result, name, tone: toneAt(factors, column, row) };
    }),
  );
  return Promise.all(cells);
}

const withEdits = ({ text, rewrite }) =>
  diff(text, rewrite).map(({ kind, space, text: words }, index) => {
    // A removed run keeps its space, so that the text without it is exactly the rewrite.
    if (kind === "del") return html("del", index ? {} : { class: "leading" }, space, html("span", {}, words));
    return [space, kind === "ins" ? html("ins", {}, words) : words];
  });

function variantCell(variant) {
  const { status, name, tone, reason, text, rewrite } = variant;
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
  );
}

// As in playground.css, where the cards stand in one column.
const NARROW = matchMedia("(max-width: 62rem)");

export function startVariants(factors) {
  const grid = byId("variants");
  grid.style.setProperty("--columns", factors[0].classes.length);
  // The sentence that the cells belong to, and the one that is being fetched.
  let shown = null;
  let loading = null;
  let outdated = false;
  let revealing = false;

  // The old cells stay while new ones load, so that the page does not jump, but nothing can be taken from them.
  function lockIfStale() {
    grid.inert = outdated || loading !== null;
    for (const button of grid.querySelectorAll("button")) button.disabled = grid.inert;
  }

  const reveal = () => revealing && grid.closest(".card").scrollIntoView({ block: "nearest" });

  const updater = new Updater(grid, byId("variants-problem"), (cells) => {
    [shown, loading] = [cells && loading, null];
    grid.replaceChildren(...(cells ?? []).map(variantCell));
    if (!cells) byId("variants-problem").append(" Choose the sentence again to retry.");
    lockIfStale();
    reveal();
  });

  return {
    // An empty text clears the grid. `picked` asks again for a reply that is late, and `tapped` brings the grid into view.
    show(text, { picked = false, tapped = false } = {}) {
      revealing = tapped && NARROW.matches;
      if (loading === null ? text !== shown : picked || text !== loading) {
        loading = text;
        updater.update((signal) => (text ? loadVariants(text, factors, signal) : []));
      }
      lockIfStale();
      reveal();
    },
    // True from a change of the text until its sentences are known.
    setOutdated(state) {
      [outdated, revealing] = [state, false];
      lockIfStale();
    },
  };
}
