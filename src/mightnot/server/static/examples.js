// The example buttons, and the way back from them to the user's own text and terms.

import { byId, html } from "./dom.js";
import { recall, remember } from "./memory.js";

// Keyed by the id of the field that each part goes in.
const EXAMPLES = {
  Review: {
    text:
      "The battery lasts all day. The charger doesn't fit my socket. I think the screen is too dim. " +
      "It might not survive a fall. Nobody answered my emails.",
    terms: "charger, fit, dim",
  },
  Clinic: {
    text:
      "The scan shows no sign of infection. The patient takes aspirin. The rash may be a reaction to it. " +
      "She probably doesn't need surgery. Call us if the fever returns.",
    terms: "infection, aspirin, rash, reaction, surgery, fever",
  },
  Note: {
    text:
      "No fever but a dry cough. It may be pneumonia. She has neither asthma nor diabetes. Call us if a rash appears.\n" +
      "Denies:\n- chest pain\n- nausea",
    terms: "fever, cough, pneumonia, asthma, diabetes, rash, chest pain, nausea",
  },
  Science: {
    text:
      "These results suggest that the protein binds to DNA. The mutation did not affect growth. " +
      "The effect may not hold in adults. We measured each sample twice.",
    terms: "binds, mutation, affect",
  },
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

const isOwn = ({ id }, text) => text?.trim() && !Object.values(EXAMPLES).some((example) => example[id] === text);

// `replaced` is called when a button has changed the fields. Ctrl+Z brings back the last of them first.
export function startExamples(fields, replaced) {
  const undo = byId("undo");
  const aside = new Map();
  const storageName = ({ id }) => `${id} before the example`;

  function setAside(field, text) {
    aside.set(field, text);
    remember(storageName(field), text);
    undo.hidden = !fields.some((one) => isOwn(one, aside.get(one)));
  }

  function tryExample(example) {
    const anyOwn = fields.some((field) => isOwn(field, field.value));
    for (const field of fields) {
      const isNewer = isOwn(field, field.value) || (anyOwn && !isOwn(field, aside.get(field)));
      const kept = isNewer ? field.value : aside.get(field);
      typeOver(field, example[field.id]);
      setAside(field, kept);
    }
    replaced();
  }

  for (const [name, example] of Object.entries(EXAMPLES)) {
    byId("examples").append(html("button", { onclick: () => tryExample(example) }, name));
  }
  undo.addEventListener("click", () => {
    for (const [field, text] of aside) if (text !== null) assign(field, text);
    replaced();
  });
  for (const field of fields) {
    // Once the user types again, going back would lose that in turn.
    field.addEventListener("input", () => setAside(field, null));
    setAside(field, recall(storageName(field)));
  }
}
