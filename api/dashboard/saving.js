// Every save goes the same way: checked, shown as a diff, then stored with a note. And a document's history.
import { call } from "./api.js";
import { action, card, diff, failure, field, fill, form, h, notice, table, when } from "./ui.js";

export async function review(name, document, baseVersion, output, saved) {
  const checked = await call(`documents/${name}/check`, { document });
  if (!checked.ok) return fill(output, failure(checked));
  if (!checked.diff) return fill(output, notice("Nothing has changed."));
  const note = h("input", { maxLength: 1000, placeholder: "Why this change?" });
  const save = async () => {
    try {
      const { version } = await call(`documents/${name}`, { document, base_version: baseVersion, note: note.value }, "PUT");
      fill(output, notice(`Saved as version ${version}.`));
      await saved(version);
    } catch (error) {
      if (error.status !== 409) throw error;
      fill(output, failure({ message: "Another version was saved meanwhile. Your text is kept: review it again, against the new one." }));
    }
  };
  fill(output, form(action("Save", output, save, "button.primary"), diff(checked.diff), field("Note", note)));
  note.focus();
}

export async function history(name, restored) {
  const [list, output] = [h("div"), h("div")];
  async function refresh() {
    const { versions } = await call(`documents/${name}/versions`);
    const restore = async ({ version }) => {
      const [old, live] = await Promise.all([call(`documents/${name}/versions/${version}`), call(`documents/${name}`)]);
      await review(name, old.document, live.version, output, () => Promise.all([refresh(), restored()]));
    };
    const columns = {
      Version: (row) => row.version,
      Saved: (row) => when(row.created_at),
      Note: (row) => row.note || "–",
      Action: (row) => (row === versions[0] ? "live" : action("Restore", output, () => restore(row))),
    };
    fill(list, table(columns, versions, ""));
  }
  await refresh();
  return Object.assign(card(`History of the ${name} document`, list, output), { refresh });
}
