// A sentence's words, with its cues and the mentions of terms marked.

import { html } from "./dom.js";
import { cueTone } from "./factors.js";
import { STATUS_TONES } from "./terms.js";

const overlaps = ([start, end], [otherStart, otherEnd]) => start < otherEnd && otherStart < end;

const spanOf = ({ start, end }) => [start, end];

// The analysis's cues, and then those that only a finding has: "resolved" denies a term but negates no sentence.
// Each finding gets `deciding`, the places of its cues in that list.
export function joinCues(analysed, findings) {
  const cues = [...analysed];
  function placeOf(cue) {
    const place = cues.findIndex(({ factor, parts }) => factor === cue.factor && parts.some((part) => overlaps(part, spanOf(cue))));
    return place < 0 ? cues.push(cue) - 1 : place;
  }
  return { cues, findings: findings.map((finding) => ({ ...finding, deciding: [...new Set(finding.cues.map(placeOf))] })) };
}

function runs(items, keyOf) {
  const found = [];
  for (const item of items) {
    if (found.length && keyOf(found.at(-1)[0]) === keyOf(item)) found.at(-1).push(item);
    else found.push([item]);
  }
  return found;
}

// Scopes cross each other and the marks, so the text is cut at every edge, and a scope is a set of pieces.
function piecesOf(sentence, { cues, findings }) {
  const inside = (spans) => spans.filter(({ span }) => overlaps(span, spanOf(sentence)));
  const ofCues = (field) => inside(cues.flatMap((cue, index) => cue[field].map((span) => ({ span, index }))));
  const [parts, scopes] = ["parts", "scope"].map(ofCues);
  const mentions = inside(findings.map((finding, index) => ({ span: spanOf(finding), index })));
  const edges = [...parts, ...scopes, ...mentions].flatMap(({ span }) => span).filter((at) => sentence.start < at && at < sentence.end);
  const cuts = [...new Set([sentence.start, sentence.end, ...edges])].sort((a, b) => a - b);
  // The server counts code points and JavaScript counts UTF-16 units, so the string is spread before it is cut.
  const characters = [...sentence.text];
  return cuts.slice(1).map((end, at) => {
    const over = (spans) => spans.filter(({ span }) => overlaps(span, [cuts[at], end])).map(({ index }) => index);
    const text = characters.slice(cuts[at] - sentence.start, end - sentence.start).join("");
    return { text, cues: over(parts), scopes: over(scopes), finding: over(mentions)[0] };
  });
}

export function markedWords(sentence, reading, factors) {
  const plain = ({ text, scopes }) => (scopes.length ? html("span", { "data-scopes": scopes.join(" ") }, text) : text);

  function withCues(pieces) {
    return runs(pieces, ({ cues }) => cues.join()).map((run) => {
      const [{ cues }] = run;
      if (!cues.length) return run.map(plain);
      const tones = new Set(cues.map((index) => cueTone(factors, reading.cues[index])));
      const tone = tones.size > 1 ? "both" : [...tones][0];
      return html("mark", { "data-tone": tone, "data-cues": cues.join(" "), tabindex: -1 }, run.map(plain));
    });
  }

  return runs(piecesOf(sentence, reading), ({ finding }) => finding).map((run) => {
    const [{ finding }] = run;
    if (finding === undefined) return withCues(run);
    const { status } = reading.findings[finding];
    const marks = { "data-tone": STATUS_TONES[status], "data-status": status, "data-finding": finding };
    return html("span", { class: "mention", ...marks, tabindex: -1 }, withCues(run));
  });
}
