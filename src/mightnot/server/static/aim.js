// The chosen sentence, whose verbs are buttons that aim the rewrite at one claim.

import { call, Updater } from "./api.js";
import { byId, html } from "./dom.js";

const HINTS = {
  none: "The whole sentence changes.",
  free: "Click a verb to change only its claim.",
  aimed: "Only this verb’s claim changes. Click it again for the whole sentence.",
};

// `changed` is called when the user has moved the aim.
export function startAim(changed) {
  const [line, hint] = ["verbs", "aim-hint"].map(byId);
  let text = "";
  let failed = false;
  // [start, end] in code points, as the server counts them.
  let at = null;

  function aimAt(span, pressed) {
    at = span;
    const buttons = line.querySelectorAll("button");
    for (const button of buttons) button.setAttribute("aria-pressed", button === pressed);
    hint.textContent = text && HINTS[at ? "aimed" : buttons.length ? "free" : "none"];
  }

  function toggle(span, button) {
    if (span === at) aimAt(null);
    else aimAt(span, button);
    changed();
  }

  function draw(verbs) {
    const characters = [...text];
    const cut = (...span) => characters.slice(...span).join("");
    const pieces = verbs.flatMap((span, index) => [
      cut(verbs[index - 1]?.[1] ?? 0, span[0]),
      html("button", { onclick: ({ currentTarget }) => toggle(span, currentTarget) }, cut(...span)),
    ]);
    line.replaceChildren(...pieces, cut(verbs.at(-1)?.[1] ?? 0));
    aimAt(null);
  }

  const updater = new Updater(line, byId("aim-problem"), (verbs) => {
    failed = !verbs;
    draw(verbs ?? []);
  });

  line.addEventListener("keydown", ({ key }) => key === "Escape" && at && toggle(at));

  return {
    at: () => at,
    show(sentence, picked) {
      if (sentence === text && !(picked && failed)) return;
      text = sentence;
      // At once, so that no verb of the last sentence can be pressed.
      line.replaceChildren(text);
      at = null;
      updater.update(async (signal) => (text ? (await call("playground/verbs", { texts: [text] }, signal)).results[0].verbs : []));
    },
  };
}
