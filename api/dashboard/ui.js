// Elements are built from text nodes, so whatever a skill or a model wrote stays text.
import { inWords } from "./places.js";

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  element.append(...nodes(children));
  for (const [key, value] of Object.entries(attributes)) {
    if (key in element) element[key] = value;
    else element.setAttribute(key, value);
  }
  return element;
}

const FOCUSABLE = "a, button, summary, input, select, textarea, [tabindex]";
const placeOf = (element) => {
  const name = element.dataset.key ?? (element.matches(".scroll") ? "" : element.textContent);
  return [element.closest("[data-row]")?.dataset.row, element.localName, name].join("\n");
};

// Replaces the children, and keeps the keyboard's focus, the sideways scroll and the rows that were opened.
export function fill(element, ...children) {
  const all = (selector) => [...element.querySelectorAll(selector)];
  const active = element !== document.activeElement && element.contains(document.activeElement) && document.activeElement;
  const place = active && placeOf(active);
  const alike = () => all(FOCUSABLE).filter((other) => placeOf(other) === place);
  // Several may look the same, as the boxes of all tables do.
  const [rank, box] = active ? [alike().indexOf(active), all(".scroll").indexOf(active.closest(".scroll"))] : [];
  const scrolls = all(".scroll").map((box) => box.scrollLeft);
  const opened = all("details[open] > summary").map(placeOf);
  element.replaceChildren(...nodes(children));
  all(".scroll").forEach((box, index) => (box.scrollLeft = scrolls[index] ?? 0));
  for (const summary of all("summary")) summary.parentElement.open ||= opened.includes(placeOf(summary));
  if (active) {
    const successor = alike()[rank] ?? alike().at(-1) ?? all(".scroll")[box];
    if (!successor) element.tabIndex = -1;
    (successor ?? element).focus({ preventScroll: true });
  }
  return element;
}

export const heading = (title, meaning) => h("div", {}, h("h1", {}, title), h("p.soft", {}, meaning));
export const card = (title, ...children) => h("section.card", {}, title && h("h2", {}, title), children);
export const row = (...children) => h("div.row", {}, children);
export const empty = (text) => h("p.empty", {}, text);
export const notice = (text) => h("p.notice", { role: "status" }, text);
export const warning = (...children) => h("div.warning", { role: "alert" }, children);
export const badge = (text, tone = "soft") => h(`span.badge.${tone}`, {}, text);
const STATE_TONES = { ready: "good", loading: "warn", failed: "bad", refused: "bad" };
export const actorState = ({ state, problem }) => [badge(state, STATE_TONES[state]), h("p.soft", {}, problem)];
export const link = (screen, name, text = name) => h("a", { href: `#/${screen}/${encodeURIComponent(name)}` }, text);
export const gib = (bytes) => (bytes === null ? "–" : `${(bytes / 2 ** 30).toFixed(2)} GiB`);
export const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)} %`);
export const points = (share) => `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;
export const when = (at) => new Date(at * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });

let hints = 0;

export function field(label, control, hint = "") {
  const labelled = h("label", {}, h("span", {}, label), control);
  if (!hint) return labelled;
  const id = `hint-${++hints}`;
  control.setAttribute("aria-describedby", id);
  return h("div.hinted", {}, labelled, h("p.soft", { id }, hint));
}

// Of names, or of an object from each value to its words.
export function select(choices, value) {
  const pairs = Array.isArray(choices) ? choices.map((name) => [name, name]) : Object.entries(choices);
  return h("select", {}, pairs.map(([key, words]) => h("option", { value: key, selected: key === value }, words)));
}

export function facts(pairs) {
  return h("dl", {}, Object.entries(pairs).map(([key, value]) => [h("dt", {}, key), h("dd", {}, value ?? "–")]));
}

// By its label, if a form on the screen has a control for that place. Only someone who edits JSON is helped by a path.
export function nameOf(path) {
  if (document.querySelector(".editor")) return h("code", {}, path);
  const isFor = (control) => control.dataset.path.split(" ").some((own) => `${path}.`.startsWith(`${own}.`));
  const label = [...document.querySelectorAll("[data-path]")].find(isFor)?.closest("label")?.firstChild.textContent;
  return h("strong", {}, label ?? inWords(path));
}

export function failure(error) {
  const faults = error.faults?.map(({ path, message }) => h("li", {}, path && [nameOf(path), ": "], message));
  return h("div.error", { role: "alert" }, faults ? ["Mend these first:", h("ul", {}, faults)] : error.message);
}

// On a narrow screen each row becomes a block, with its columns' names beside the values.
export function table(columns, items, whenEmpty) {
  if (!items.length) return empty(whenEmpty);
  const head = h("tr", {}, Object.keys(columns).map((name) => h("th", { scope: "col" }, name)));
  const cells = (item) =>
    Object.entries(columns).map(([name, cell]) => h("td", { "data-label": name }, h("div", {}, cell(item))));
  const body = items.map((item) => h("tr", { "data-row": item.id ?? item.name ?? item.version ?? "" }, cells(item)));
  return h("div.scroll", { tabIndex: 0 }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

export function diff(text) {
  const tone = (line) => (/^(\+\+\+|---|@@) /.test(line) ? "soft" : { "+": "added", "-": "removed" }[line[0]]);
  return h("pre.diff", {}, text.split("\n").map((line) => h(`span.${tone(line) ?? "same"}`, {}, line)));
}

// The one place where markup is set: the server rendered it with raw HTML and images off.
export const markdown = (html) => Object.assign(h("div.markdown"), { innerHTML: html });

export function bars(probs) {
  const likeliest = Object.entries(probs).sort((a, b) => b[1] - a[1]).slice(0, 5);
  const bar = ([label, p]) => [label, row(h("meter", { value: p, ariaLabel: label }), percent(p))];
  return facts(Object.fromEntries(likeliest.map(bar)));
}
