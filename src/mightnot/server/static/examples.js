// The example buttons, and the way back from them to the user's own text.

import { byId, html } from "./dom.js";
import { recall, remember } from "./memory.js";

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

export const FIRST_EXAMPLE = EXAMPLES.Review;

// Setting the value would empty the browser's undo history, and an editing command does not.
function typeOver(field, text) {
  const focused = document.activeElement;
  field.focus({ preventScroll: true });
  field.select();
  if (!document.execCommand("insertText", false, text)) assign(field, text);
  // Else a phone would bring up its keyboard.
  field.blur();
  focused.focus({ preventScroll: true });
}

function assign(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input"));
}

// `replaced` is called when a button has changed the text.
export function startExamples(field, replaced) {
  const undo = byId("undo");
  let ownText;

  function setAside(text) {
    remember("text before the example", (ownText = text));
    undo.hidden = text === null;
  }

  function tryExample(example) {
    const isOwn = field.value.trim() && !Object.values(EXAMPLES).includes(field.value);
    const kept = isOwn ? field.value : ownText;
    typeOver(field, example);
    setAside(kept);
    replaced();
  }

  for (const [name, example] of Object.entries(EXAMPLES)) {
    byId("examples").append(html("button", { onclick: () => tryExample(example) }, name));
  }
  undo.addEventListener("click", () => {
    assign(field, ownText);
    replaced();
  });
  // Once the user types again, going back would lose that in turn.
  field.addEventListener("input", () => setAside(null));
  setAside(recall("text before the example"));
}
