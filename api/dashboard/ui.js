// Elements are built from text nodes, so whatever a skill or a model wrote stays text.

export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key in element) element[key] = value;
    else element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const heading = (title, meaning) => h("div", {}, h("h1", {}, title), h("p.soft", {}, meaning));
export const card = (title, ...children) => h("section.card", {}, title && h("h2", {}, title), children);
export const row = (...children) => h("div.row", {}, children);
export const empty = (text) => h("p.empty", {}, text);
export const notice = (text) => h("p.notice", { role: "status" }, text);
export const badge = (text, tone = "soft") => h(`span.badge.${tone}`, {}, text);
export const field = (label, control) => h("label", {}, h("span", {}, label), control);
export const select = (names) => h("select", {}, names.map((name) => h("option", { value: name }, name || "all")));
export const facts = (pairs) => h("dl", {}, Object.entries(pairs).map(([key, value]) => [h("dt", {}, key), h("dd", {}, value ?? "–")]));
export const packageLink = (name) => h("a", { href: `#/packages/${encodeURIComponent(name)}` }, name);
export const gib = (bytes) => (bytes === null ? "–" : `${(bytes / 2 ** 30).toFixed(2)} GiB`);
export const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)} %`);
export const when = (seconds) => new Date(seconds * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });

export function failure(error) {
  const faults = error.faults?.map((fault) => h("li", {}, h("code", {}, fault.path), `: ${fault.message}`));
  return h("div.error", { role: "alert" }, faults ? ["Nothing was saved. Mend these:", h("ul", {}, faults)] : error.message);
}

export function table(columns, rows, whenEmpty) {
  if (!rows.length) return empty(whenEmpty);
  const head = h("tr", {}, Object.keys(columns).map((name) => h("th", { scope: "col" }, name)));
  const body = rows.map((item) => h("tr", {}, Object.values(columns).map((cell) => h("td", {}, cell(item)))));
  return h("div.scroll", { tabIndex: 0 }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

export function diff(text) {
  const tone = (line) => (/^(\+\+\+|---|@@) /.test(line) ? "soft" : ({ "+": "added", "-": "removed" }[line[0]] ?? "same"));
  return h("pre.diff", {}, text.split("\n").map((line) => h(`span.${tone(line)}`, {}, line)));
}

// The one place where markup is set: the server rendered it with raw HTML and images off.
export const markdown = (html) => Object.assign(h("div.markdown"), { innerHTML: html });

export const bars = (probs) =>
  facts(Object.fromEntries(Object.entries(probs).sort((a, b) => b[1] - a[1]).slice(0, 5).map(([label, p]) => [label, row(h("meter", { value: p, ariaLabel: label }), percent(p))])));

// Runs one at a time, and shows what goes wrong in `output`. The button keeps the keyboard's focus meanwhile.
export function action(label, output, work, kind = "button") {
  const button = h(kind, { type: "button" }, label);
  button.onclick = async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    await work().catch((error) => fill(output, failure(error)));
    button.ariaDisabled = "false";
  };
  return button;
}

export function form(submit, ...children) {
  submit.type = "submit";
  return h("form.stack", { onsubmit: (event) => event.preventDefault() }, children, row(submit));
}

// After a pause in typing. Of several answers in flight, only the last asked for is shown.
export function whileTyping(input, output, render) {
  let timer, latest;
  const refresh = async () => {
    const mine = (latest = {});
    const shown = await render().catch(failure);
    if (mine === latest) fill(output, shown);
  };
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 150);
  });
  return refresh;
}
