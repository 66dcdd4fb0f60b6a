// Calling the server. Paths are relative, so that the page also works under a proxy's prefix.

export const UNREACHABLE = "The server does not answer; check that mightnot serve is still running.";

export async function call(path, body, signal) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, reply;
  try {
    response = await fetch(path, { ...posting, signal });
    reply = await response.json();
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (!response.ok) throw new Error(reply.error ?? UNREACHABLE);
  return reply;
}

export const batch = async (route, body, signal) => (await call(`v1/${route}`, body, signal)).results;

// Keeps one part of the page up to date. Each update cancels the one before, so a late reply never replaces a newer.
export class Updater {
  #current = new AbortController();

  // `show` gets the result of an update, or null if it failed.
  constructor(region, problem, show) {
    Object.assign(this, { region, problem, show });
  }

  async update(load, delay = 0) {
    this.#current.abort();
    const { signal } = (this.#current = new AbortController());
    this.region.setAttribute("aria-busy", "true");
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    if (signal.aborted) return;
    let result = null;
    let message = "";
    try {
      result = await load(signal);
    } catch (error) {
      message = error.message;
    }
    if (signal.aborted) return;
    this.problem.textContent = message;
    this.show(result);
    this.region.setAttribute("aria-busy", "false");
  }
}

export const TYPING_PAUSE = 150;
// Lower than the API's limit, because the page reads the whole text again at each pause.
const MAX_CHARACTERS = 10_000;

export function checkLength(text) {
  const length = [...text].length;
  if (length <= MAX_CHARACTERS) return;
  const [found, limit] = [length, MAX_CHARACTERS].map((count) => count.toLocaleString("en"));
  throw new Error(`This text has ${found} characters and the page takes ${limit}; shorten it, or use the command line.`);
}
