// One sentence in every state of the first two factors, with the edits marked.

import { batch } from "./api.js";
import { diff } from "./diff.js";
import { html } from "./dom.js";
import { toneAt } from "./factors.js";

const COPIED_FOR = 1500;

export function loadVariants(text, factors, signal) {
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

function copyButton({ name, rewrite }) {
  async function copy({ currentTarget: button }) {
    button.textContent = await navigator.clipboard.writeText(rewrite).then(() => "Copied", () => "Not copied");
    setTimeout(() => (button.textContent = "Copy"), COPIED_FOR);
  }
  // Browsers offer the clipboard only on localhost and over HTTPS.
  return navigator.clipboard && html("button", { class: "quiet", "aria-label": `Copy the ${name} variant`, onclick: copy }, "Copy");
}

export function variantCell(variant) {
  const { status, name, tone, reason, text } = variant;
  const [corner, words] = {
    changed: () => [copyButton(variant), withEdits(variant)],
    unchanged: () => [html("span", { class: "tag" }, "as written"), text],
    refused: () => [html("span", { class: "tag" }, "refused"), null],
  }[status]();
  return html(
    "article",
    { class: "variant", "data-tone": tone, "data-status": status, "aria-label": name },
    html("header", {}, html("h3", {}, name), corner),
    words && html("p", { class: "words" }, words),
    reason && html("p", { class: "reason" }, `${reason[0].toUpperCase()}${reason.slice(1)}.`),
  );
}
