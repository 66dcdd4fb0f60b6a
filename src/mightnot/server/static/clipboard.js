// A button that copies a text, or says why it cannot.

import { html } from "./dom.js";

const COPIED_FOR = 1500;
const FORBIDDEN = "This browser does not let the page copy. The text is selected: copy it by Ctrl+C or a long press.";

// Browsers offer navigator.clipboard only on localhost and over HTTPS. The older command needs a selection.
function copyByCommand(text, source) {
  function supply(event) {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }
  getSelection().selectAllChildren(source);
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (copied) getSelection().removeAllRanges();
  return copied;
}

// `source` is the element that shows the text, which `getText` gives.
export function copyButton(label, source, getText = () => source.textContent) {
  const note = html("p", { class: "hint", role: "alert" }, FORBIDDEN);
  async function copy({ currentTarget: button }) {
    try {
      await navigator.clipboard.writeText(getText());
    } catch {
      if (!copyByCommand(getText(), source)) return source.after(note);
    }
    note.remove();
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), COPIED_FOR);
  }
  return html("button", { class: "quiet", "aria-label": label, onclick: copy }, "Copy");
}
