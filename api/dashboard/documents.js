import { call } from "./api.js";
import { Draft } from "./drafts.js";
import { history, saveBar } from "./saving.js";
import { card, h, heading, row } from "./ui.js";

const NAMES = ["router", "profiles", "roles", "deciders", "packages"];

// setup.py adds the editor as the package is built.
async function jsonEditor(label, text, onText, signal) {
  const library = await import("./jsoneditor.js");
  if (!document.querySelector("#editor-shade")) {
    const href = "/dashboard/static/jsoneditor-dark.css";
    document.head.append(h("link", { id: "editor-shade", rel: "stylesheet", href }));
  }
  const target = h("div.editor", { role: "group", ariaLabel: label });
  target.classList.toggle("jse-theme-dark", document.documentElement.dataset.shade === "dark");
  const onChange = (content) => {
    const typed = content.text ?? JSON.stringify(content.json, null, 2);
    if (typed !== text) onText((text = typed));
  };
  const props = { mode: "text", content: { text }, onChange, askToFormat: false, navigationBar: false };
  const editor = library.createJSONEditor({ target, props });
  // It reports typing only after a pause, and a click or a reload may come sooner.
  const flush = () => {
    editor.validate(); // which first takes in what has been typed
    onChange(editor.get());
  };
  target.addEventListener("focusout", flush);
  addEventListener("beforeunload", flush, { signal, capture: true });
  signal.addEventListener("abort", () => {
    flush();
    editor.destroy();
  });
  return Object.assign(target, { setText: (next) => next !== text && editor.set({ text: (text = next) }) });
}

export async function documents({ detail, signal }) {
  const name = NAMES.includes(detail) ? detail : NAMES[0];
  const draft = await Draft.open(`documents/${name}`, [name]);
  const written = () => draft.typed[name] ?? JSON.stringify(draft.documents[name], null, 2);
  const editor = await jsonEditor(`${name}, as JSON`, written(), (text) => draft.type(name, text), signal);
  draft.addEventListener("reset", () => editor.setText(written()));

  const restore = async (restoring, { version }) =>
    restoring.set([name], (await call(`documents/${name}/versions/${version}`)).document);
  const restored = () => draft.isChanged || draft.rebase();
  const versions = await history("History of the whole document", [name], `documents/${name}/versions`, restore, restored);
  const tab = (other) =>
    h("button", { ariaPressed: other === name, onclick: () => (location.hash = `#/documents/${other}`) }, other);
  const keys = h("p.soft", {}, "Tab indents. To leave the editor, press Escape and then Tab.");
  return [
    heading("Documents", "All that the forms edit, and the rest. A save is checked whole, and is live at once."),
    card("", row(NAMES.map(tab)), editor, keys, saveBar(draft, versions.refresh)),
    versions,
  ];
}
