import { call } from "./api.js";
import { history, review } from "./saving.js";
import { action, card, field, fill, h, heading, row } from "./ui.js";

const NAMES = ["router", "profiles", "roles", "deciders", "packages"];

export async function documents({ detail }) {
  const name = NAMES.includes(detail) ? detail : NAMES[0];
  const output = h("div");
  const text = h("textarea", { rows: 22, spellcheck: false, oninput: () => fill(output) });
  let opened;
  async function read() {
    const live = await call(`documents/${name}`);
    [opened, text.value] = [live.version, JSON.stringify(live.document, null, 2)];
  }
  async function check() {
    const { version } = await call(`documents/${name}`);
    await review(name, JSON.parse(text.value), version, output, () => Promise.all([read(), versions.refresh()]));
    if (version !== opened) output.prepend(h("p.warn", { role: "alert" }, `Version ${version} was saved since you opened this. Saving would undo what the diff shows of it.`));
  }
  const [versions] = await Promise.all([history(name, read), read()]);
  const tabs = NAMES.map((other) => h("button", { ariaPressed: other === name, onclick: () => (location.hash = `#/documents/${other}`) }, other));
  return [
    heading("Documents", "A save is checked whole, and is live on the next request."),
    card("", row(tabs), field(`${name}, as JSON`, text), row(action("Review changes", output, check)), output),
    versions,
  ];
}
