// The paper's demonstration: a sentence rebuilt from its latents, a slider for each factor's, and a walk to another sentence.

import { batch, checkLength, TYPING_PAUSE, Updater } from "./api.js";
import { html } from "./dom.js";
import { keepText } from "./memory.js";
import { withEdits } from "./variants.js";

const WALK_STEPS = 7;
// How far a slider goes past the outermost class's mean, as a share of the distance between the means.
const OVERSHOOT = 0.4;

const decode = async (latents, signal) => (await batch("decode", { latents }, signal)).map(({ output }) => output);

async function encode(fields, signal) {
  const texts = fields.map(({ value }) => value);
  texts.forEach(checkLength);
  return texts.every((text) => text.trim()) ? batch("encode", { texts, segment: "none" }, signal) : null;
}

function between(start, end, share) {
  const mixed = (name) => start[name].map((value, at) => value + share * (end[name][at] - value));
  return Object.fromEntries(Object.keys(start).map((name) => [name, mixed(name)]));
}

const problemLine = () => html("p", { class: "problem", role: "alert" });

function sentenceField(id, label, text) {
  const field = html("textarea", { id, rows: 1, spellcheck: "false", "aria-label": label, placeholder: label }, text);
  keepText(field);
  return field;
}

// `values` is the factor's latent, of which the slider changes one dimension.
function slider(factor, classMeans, values, at, moved) {
  const means = classMeans.map((mean) => mean[at]);
  const margin = OVERSHOOT * (Math.max(...means) - Math.min(...means)) || 1;
  const [min, max] = [Math.min(Math.min(...means) - margin, values[at]), Math.max(Math.max(...means) + margin, values[at])];
  const name = factor.size > 1 ? `${factor.name} ${at + 1}` : factor.name;
  const input = html("input", { type: "range", min, max, step: "any", value: values[at], "aria-label": `The ${name} latent` });
  const figure = html("span", { "aria-hidden": "true" });
  const showValue = () => (figure.textContent = values[at].toFixed(2).replace("-", "−"));
  input.addEventListener("input", () => {
    values[at] = input.valueAsNumber;
    showValue();
    moved();
  });
  showValue();
  const marks = means.map((mean, index) => html("span", { "--share": (mean - min) / (max - min) }, factor.names[index]));
  return html("div", { class: "latent", "data-tone": factor.tone }, html("strong", {}, name), figure, input, html("p", { class: "hint" }, marks));
}

function startDragging(field, factors, classMeans) {
  const [rebuilt, sliders, problem] = [html("p", { id: "rebuilt", class: "words" }), html("div"), problemLine()];
  const dragged = html("p", { id: "dragged", class: "words", role: "status" });
  let encoded, latents;
  let [decoding, outdated] = [false, false];

  const decoder = new Updater(dragged, problem, (rewrite) =>
    dragged.replaceChildren(html("span", {}, rewrite && withEdits({ text: rebuilt.textContent, rewrite }))),
  );

  // One request at a time. If each move cancelled the last, nothing would show until the hand came to rest.
  async function moved() {
    outdated = true;
    if (decoding) return;
    decoding = true;
    while (outdated) {
      outdated = false;
      await decoder.update(async (signal) => (await decode([latents], signal))[0]);
    }
    decoding = false;
  }

  function reset() {
    latents = structuredClone(encoded);
    const ofFactor = (factor) => latents[factor.name].map((_, at, values) => slider(factor, classMeans[factor.name], values, at, moved));
    sliders.replaceChildren(...factors.flatMap(ofFactor));
    outdated = false;
    decoder.update(() => rebuilt.textContent);
  }

  const heading = html("h3", {}, "Decoded from the sliders", html("button", { class: "quiet", onclick: reset }, "Reset"));
  const result = html("div", { hidden: "" }, html("h3", {}, "Reconstructed"), rebuilt, sliders, heading, dragged);
  const reader = new Updater(result, problem, (read) => {
    result.hidden = !read;
    if (!read) return;
    [encoded, rebuilt.textContent] = read;
    reset();
  });

  async function load(signal) {
    const found = await encode([field], signal);
    return found && [found[0], ...(await decode(found, signal))];
  }

  field.addEventListener("input", () => reader.update(load, TYPING_PAUSE));
  reader.update(load);
  return html("div", {}, html("h3", {}, "From this sentence"), field, problem, result);
}

function startWalking(start, end) {
  const [list, problem] = [html("ol", { id: "walk" }), problemLine()];
  const shares = Array.from({ length: WALK_STEPS }, (_, step) => step / (WALK_STEPS - 1));
  const step = (rewrite, at, path) =>
    html("li", {}, html("span", { class: "hint" }, `${Math.round(100 * shares[at])}%`), html("span", { class: "words" }, withEdits({ text: path[at - 1] ?? rewrite, rewrite })));
  const updater = new Updater(list, problem, (path) => list.replaceChildren(...(path ?? []).map(step)));

  async function load(signal) {
    const ends = await encode([start, end], signal);
    return ends && decode(shares.map((share) => between(...ends, share)), signal);
  }

  for (const field of [start, end]) field.addEventListener("input", () => updater.update(load, TYPING_PAUSE));
  updater.update(load);
  return html("div", {}, html("h3", {}, "Walk to this one"), end, problem, list);
}

export function latentsCard(factors, { class_means: classMeans, max_length: maxLength }) {
  const start = sentenceField("latents-start", "A sentence to reconstruct", "This is a good book.");
  const end = sentenceField("latents-end", "A sentence to walk to", "It might not fit my phone.");
  const hint = `Each sentence is written from the latents alone, in up to ${maxLength} tokens`;
  return html(
    "section",
    { class: "card later latents", "data-tone": "other", "aria-labelledby": "latents-title" },
    html("header", {}, html("h2", { id: "latents-title" }, "Latents"), html("p", { class: "hint" }, hint)),
    html("div", { class: "latents-halves" }, startDragging(start, factors, classMeans), startWalking(start, end)),
  );
}
