// The list of terms, and their mentions sorted by status.

import { batch, checkLength } from "./api.js";
import { byId, html } from "./dom.js";

export const STATUS_TONES = { present: "plain", absent: "first", possible: "second", hypothetical: "other" };

// A cue's parts, as in "neither … nor". `characters` is the text in code points.
export const wording = (characters, spans) => spans.map((span) => characters.slice(...span).join("")).join(" … ");

export const quotedCues = (characters, cues) => cues.map(({ parts }) => `“${wording(characters, parts)}”`).join(", ");

function listedTerms(written) {
  const terms = written.split(/[,;\t\n]/).map((term) => term.trim());
  return [...new Map(terms.filter(Boolean).map((term) => [term.toLowerCase(), term])).values()];
}

// It never fails, so that the sentences are still shown when the terms cannot be.
export async function loadFindings(text, written, signal) {
  const terms = listedTerms(written);
  try {
    checkLength(written);
    if (terms.length) return { terms, ...(await batch("assess", { texts: [text], terms }, signal))[0] };
  } catch (error) {
    return { problem: error.message };
  }
  return {};
}

export function showFindings({ characters, findings, terms = [], problem = "" }) {
  const columns = Object.entries(STATUS_TONES).map(([status, tone]) => {
    const rows = findings.map(
      (finding, index) =>
        finding.status === status &&
        html(
          "li",
          { "data-finding": index },
          html("span", { class: "words" }, finding.text),
          finding.cues.length > 0 && [" ", html("span", { class: "words hint" }, quotedCues(characters, finding.cues))],
        ),
    );
    return html("section", { "data-tone": tone, "aria-label": status }, html("h3", {}, status), html("ul", {}, rows));
  });
  const mentioned = new Set(findings.map(({ term }) => term));
  const missing = terms.filter((term) => !mentioned.has(term));
  byId("findings").replaceChildren(...(findings.length ? columns : []));
  byId("unmentioned").textContent = missing.length ? `Not found: ${missing.join(", ")}` : "";
  byId("terms-problem").textContent = problem;
}
