// What was typed, kept for as long as the tab is open. It never leaves the browser.

// A browser may forbid storage or run out of it, and the page then works without.
export function recall(name) {
  try {
    return sessionStorage.getItem(`mightnot ${name}`);
  } catch {
    return null;
  }
}

export function remember(name, text) {
  try {
    // First, so that an older text does not outlive one that is too large to keep.
    sessionStorage.removeItem(`mightnot ${name}`);
    if (text !== null) sessionStorage.setItem(`mightnot ${name}`, text);
  } catch {}
}

export function keepText(field, name = field.id) {
  field.value = recall(name) ?? field.value;
  field.addEventListener("input", () => remember(name, field.value));
}
