// Every save goes the same way: merged, checked, shown as a diff, then stored with a note. And a history.
import { action, form, pages, show } from "./actions.js";
import { call } from "./api.js";
import { Draft } from "./drafts.js";
import { card, diff, failure, field, fill, h, nameOf, notice, row, table, warning, when } from "./ui.js";

const PAGE = 20;

function conflictWarning(conflicts) {
  const theirs = ({ path, theirs }) => [
    h("dt", {}, nameOf(path)),
    h("dd", {}, h("pre", {}, theirs === undefined ? "deleted" : asText(theirs))),
  ];
  const words = "The same thing has been changed since you began this draft. Saving replaces this:";
  return warning(words, h("dl", {}, conflicts.map(theirs)));
}

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

async function checkAll(saves) {
  const after = {};
  const checks = [];
  for (const { name, document } of saves) {
    const checked = await call(`documents/${name}/check`, { body: { document, after } });
    if (!checked.ok) throw checked;
    checks.push(checked);
    after[name] = document;
  }
  return checks;
}

export async function review(draft, output, saved, preface = null) {
  const reviewed = draft.snapshot();
  const { saves, conflicts } = await draft.merged();
  const checks = await checkAll(saves);
  const wasEditedMeanwhile = JSON.stringify(draft.snapshot()) !== JSON.stringify(reviewed);
  if (wasEditedMeanwhile) return review(draft, output, saved, preface);
  const changes = checks.map((checked) => checked.diff).filter(Boolean).join("\n");
  if (!changes) return show(output, notice("Nothing has changed."));
  const [note, problem] = [h("input", { maxLength: 1000, placeholder: "Why this change?" }), h("div")];

  async function save() {
    const entry = ({ name, document, version }) => [name, { document, base_version: version, note: note.value }];
    let stored;
    try {
      stored = await call("documents", { body: { documents: Object.fromEntries(saves.map(entry)) }, method: "PUT" });
    } catch (error) {
      if (error.status !== 409) throw error;
      return review(draft, output, saved, warning("Another version was saved meanwhile. Here is your change on it."));
    }
    const versions = Object.entries(stored.versions).map(([name, version]) => `${version} of ${name}`);
    await draft.rebase(reviewed);
    show(output, notice(`Saved as version ${versions.join(", and ")}.`));
    await saved();
  }

  const cautions = [preface, conflicts.length > 0 && conflictWarning(conflicts)];
  cautions.push(checks.flatMap((checked) => checked.warnings).map((words) => warning(words)));
  const tell = (error) => show(problem.isConnected ? problem : output, failure(error));
  const label = conflicts.length ? "Save over theirs" : "Save";
  const button = action(label, output, () => save().catch(tell), "button.primary");
  show(output, form(button, cautions, diff(changes), field("Note", note), problem));
  if (!preface && !conflicts.length) note.focus();
}

// The buttons under a form, and what they show.
export function saveBar(draft, saved, ...moreButtons) {
  const [output, state] = [h("div"), h("span.soft", { role: "status" })];
  const discard = action("Discard", output, async () => {
    if (confirm("Discard your unsaved changes?")) await draft.rebase().then(() => fill(output));
  });
  const showState = () => {
    discard.hidden = !draft.isChanged;
    fill(state, draft.isChanged && "Not saved. This tab keeps your draft.");
  };
  draft.addEventListener("reset", showState);
  draft.addEventListener("edit", () => {
    showState();
    if (output.querySelector(".diff")) fill(output); // a diff must not outlive the text that it shows
  });
  showState();
  const check = action("Review changes", output, () => review(draft, output, saved), "button.primary");
  return [row(check, moreButtons, discard, state), output];
}

// A change that is made by one button, apart from any draft that the user has open.
export async function reviewChange(names, change, output, saved) {
  const draft = await Draft.open(null, names);
  await change(draft);
  await review(draft, output, saved);
}

// `path` lists the versions, and `restore(draft, version)` puts one back into a draft of the documents `names`.
export async function history(title, names, path, restore, restored) {
  const output = h("div");
  const afterwards = () => Promise.all([list.refresh(), restored()]);
  const button = (version) =>
    action("Restore", output, () => reviewChange(names, (draft) => restore(draft, version), output, afterwards));
  const readPage = async (last) =>
    (await call(`${path}?limit=${PAGE}${last ? `&before=${last.version}` : ""}`)).versions;
  const list = pages(PAGE, readPage, (versions) => {
    const columns = {
      Version: (version) => version.version,
      Saved: (version) => when(version.created_at),
      Note: (version) => [version.note || "–", version.package === null && " (deleted)"],
      Action: (version) => (version === versions[0] ? "live" : version.package !== null && button(version)),
    };
    return table(columns, versions, "It has never been saved.");
  });
  await list.refresh();
  return Object.assign(card(title, list, output), { refresh: () => list.refresh() });
}
