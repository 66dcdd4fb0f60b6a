// The API reference, drawn from the server's own OpenAPI document.

import { call, UNREACHABLE, Updater } from "./api.js";
import { copyButton } from "./clipboard.js";
import { byId, html } from "./dom.js";
import { keepText } from "./memory.js";

const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

function typeName(schema) {
  if (schema.$ref) return "object";
  if (schema.anyOf) return schema.anyOf.map(typeName).join(" or ");
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" or ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeName).join(", ")}]`;
  if (schema.type === "array") return `list of ${typeName(schema.items)}`;
  return "maximum" in schema ? `${schema.type} from ${schema.minimum} to ${schema.maximum}` : schema.type;
}

function routeCard(path, method, operation, schemas) {
  const objectOf = (schema) => schemas[(schema.items ?? schema).$ref?.split("/").pop()];
  const contentOf = (part) => part && objectOf(part.content["application/json"].schema);

  function fields(object, depth = 0) {
    const items = Object.entries(object.properties).map(([name, schema]) => {
      const inner = objectOf(schema) && fields(objectOf(schema), depth + 1);
      return html(
        "li",
        {},
        [html("code", {}, name), " ", html("span", { class: "type" }, typeName(schema)), " ", prose(schema.description)],
        inner && (depth ? html("details", {}, html("summary", {}, `Fields of ${name}`), inner) : inner),
      );
    });
    return html("ul", { class: "fields" }, items);
  }

  const { 200: success, ...failures } = operation.responses;
  const request = contentOf(operation.requestBody);
  const statuses = Object.entries(failures).map(([status, { description }]) =>
    html("li", {}, html("code", {}, status), ` ${description}`),
  );
  const badge = html("span", { class: "method", "data-tone": request ? "second" : "other" }, method);
  return html(
    "section",
    { class: "card", "aria-label": path },
    html("header", {}, html("h2", {}, badge, " ", html("code", {}, path))),
    html("p", {}, prose(operation.description)),
    html(
      "div",
      { class: "halves" },
      html(
        "div",
        {},
        request && [html("h3", {}, "Request"), fields(request)],
        [html("h3", {}, "Reply"), fields(contentOf(success))],
        request && html("details", {}, html("summary", {}, "Failures"), html("ul", { class: "fields" }, statuses)),
      ),
      trial(path, method, request),
    ),
  );
}

const forShell = (word) => (/^[\w:/.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

// It follows the body as typed, on one line.
function curlLine(path, body) {
  const line = html("code", { class: "curl" });
  function write() {
    const data = body ? ["-H", "Content-Type: application/json", "--data-raw", body.value.replace(/\n\s*/g, " ")] : [];
    line.textContent = ["curl", new URL(`.${path}`, location).href, ...data].map(forShell).join(" ");
  }
  body?.addEventListener("input", write);
  write();
  return [html("div", { class: "curl-head" }, html("h3", {}, "From a shell"), copyButton(`Copy the curl line for ${path}`, line)), line];
}

function trial(path, method, request) {
  const examples = Object.entries(request?.properties ?? {}).filter(([, schema]) => schema.examples);
  const example = JSON.stringify(Object.fromEntries(examples.map(([name, schema]) => [name, schema.examples[0]])), null, 2);
  const body = request && html("textarea", { rows: 6, spellcheck: "false", "aria-label": `Body for ${path}` }, example);
  if (body) keepText(body, path);
  const [output, problem] = [html("pre", { role: "status" }), html("p", { class: "problem", role: "alert" })];
  const updater = new Updater(output, problem, (reply) => (output.textContent = reply ?? ""));

  // The body goes as typed, so that the server's own errors can be seen.
  async function send(signal) {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`.${path}`, { method, headers, body: body?.value, signal });
      return `${response.status}\n${JSON.stringify(await response.json(), null, 2)}`;
    } catch {
      throw new Error(UNREACHABLE);
    }
  }
  const button = html("button", { class: "send", onclick: () => updater.update(send) }, "Send");
  return html("div", {}, html("h3", {}, "Try it"), body, button, problem, output, curlLine(path, body));
}

try {
  const { info, paths, components } = await call("openapi.json");
  byId("overview").append(...info.description.split("\n\n").map((text) => html("p", {}, prose(text))));
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      byId("reference").append(routeCard(path, method.toUpperCase(), operation, components.schemas));
    }
  }
} catch (error) {
  byId("page-problem").textContent = error.message;
}
