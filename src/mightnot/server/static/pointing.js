// Pointing at a cue shows its scope and kind. Pointing at a term shows it everywhere, with the cues that decided it.

import { byId, html } from "./dom.js";
import { cueTone } from "./factors.js";
import { quotedCues, STATUS_TONES, wording } from "./terms.js";

export const POINTABLE = "[data-cues], [data-finding]";

const KINDS = {
  negation: "negation",
  epistemic: "epistemic, a hedge",
  belief: "belief, a hedge",
  ...Object.fromEntries(["condition", "question", "ability", "permission", "obligation", "choice"].map((kind) => [kind, `${kind}, no hedge`])),
};

// As places in the reading's lists, since the plane's elements are drawn anew while they are pointed at.
function subjectOf(target) {
  const { cues, finding } = target.closest(POINTABLE)?.dataset ?? {};
  if (cues) return { cues: cues.split(" ").map(Number) };
  return finding ? { finding: Number(finding) } : null;
}

function cueNote(cue, { characters }, factors) {
  return [
    html("strong", { "data-tone": cueTone(factors, cue) }, wording(characters, cue.parts)),
    ` ${KINDS[cue.kind] ?? cue.kind ?? `${cue.factor} cue`}`,
    cue.scope.length > 0 && html("span", { class: "unseen" }, `. Scope: ${wording(characters, cue.scope)}.`),
    " ",
  ];
}

const findingNote = ({ text, status, cues }, { characters }) => [
  html("strong", { "data-tone": STATUS_TONES[status] }, text),
  ` ${status}`,
  cues.length > 0 && `, because of ${quotedCues(characters, cues)}`,
];

function invitation({ cues, findings }) {
  const offers = [cues.some(({ scope }) => scope.length) && "a cue for its scope and kind", findings.length && "a term for its cues"];
  return offers.some(Boolean) && `Point at ${offers.filter(Boolean).join(", or at ")}.`;
}

// `pressed` gets the offset of a cue or term that was clicked or tapped.
export function startPointing(factors, pressed) {
  const [list, note] = ["sentences", "pointed"].map(byId);
  let reading;
  // The mouse wins while it is over something. Focus, a click or a tap holds a subject until the next.
  let hovered = null;
  let held = null;

  function paint() {
    const subject = hovered ?? held;
    const finding = reading.findings[subject?.finding];
    const places = subject?.cues ?? finding?.deciding ?? [];
    const cues = places.map((index) => reading.cues[index]);
    const light = (selector, name) => document.querySelectorAll(selector).forEach((node) => node.classList.add(name));
    for (const node of document.querySelectorAll(".pointed, .in-scope")) node.classList.remove("pointed", "in-scope");
    for (const index of places) light(`[data-cues~="${index}"]`, "pointed");
    for (const index of subject?.cues ?? []) light(`[data-scopes~="${index}"]`, "in-scope");
    if (finding) light(`[data-finding="${subject.finding}"]`, "pointed");
    if (cues.length) list.style.setProperty("--scope", `var(--${cueTone(factors, cues[0])})`);
    const words = finding ? findingNote(finding, reading) : subject ? cues.map((cue) => cueNote(cue, reading, factors)) : invitation(reading);
    const line = html("span", {}, words);
    // A screen reader would say it again.
    if (line.textContent !== note.textContent) note.replaceChildren(line);
    note.classList.toggle("answering", subject !== null);
  }

  function point(nowHovered, nowHeld) {
    if (nowHovered === hovered && nowHeld === held) return;
    [hovered, held] = [nowHovered, nowHeld];
    paint();
  }

  // A scope may reach down a list, past the rows in view. The cue stays in view too.
  function revealScope() {
    const [cue, end] = [list.querySelector("mark.pointed"), [...list.querySelectorAll(".in-scope")].at(-1)];
    if (!cue || !end) return;
    const [view, first, last] = [list, cue, end.closest(".sentence")].map((node) => node.getBoundingClientRect());
    list.scrollTop += Math.max(0, Math.min(last.bottom - view.bottom, first.top - view.top));
  }

  // Not pointerover, which also fires when the page moves under a resting mouse and would overrule the keyboard.
  document.addEventListener("pointermove", ({ target, pointerType }) => pointerType !== "touch" && point(subjectOf(target), held));
  document.documentElement.addEventListener("pointerleave", () => point(null, held));
  document.addEventListener("focusin", ({ target }) => {
    point(null, subjectOf(target));
    // Not for the mouse, whose click would then land on something else.
    if (target.matches(":focus-visible")) revealScope();
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && point(null, null));
  document.addEventListener("click", (event) => {
    point(null, subjectOf(event.target));
    if (!held) return;
    // The row's label would take the focus, and a phone would scroll away to the variants.
    event.preventDefault();
    pressed((reading.findings[held.finding] ?? reading.cues[held.cues[0]]).start);
    revealScope();
  });

  return {
    paint,
    forget(newReading) {
      [reading, hovered, held] = [newReading, null, null];
    },
  };
}
