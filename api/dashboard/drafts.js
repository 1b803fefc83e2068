// Unsaved edits of documents. They are kept for this tab, and merged with whatever others save meanwhile.
import { call } from "./api.js";

const PREFIX = "draft:";
const isObject = (value) => value?.constructor === Object;
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const isSetOfTexts = (value) => Array.isArray(value) && value.every((item) => typeof item === "string");

function same(a, b) {
  if (!isObject(a) || !isObject(b)) return JSON.stringify(a) === JSON.stringify(b);
  return Object.keys({ ...a, ...b }).every((key) => same(own(a, key), own(b, key)));
}

// Each value is taken from whoever changed it. Where both did, it is mine, and is added to `conflicts`.
export function merge(base, mine, theirs, path, conflicts = []) {
  if (same(mine, base)) return theirs;
  if (same(theirs, base) || same(theirs, mine)) return mine;
  if ([base, mine, theirs].every(isSetOfTexts)) {
    const added = mine.filter((item) => !base.includes(item) && !theirs.includes(item));
    return [...theirs.filter((item) => mine.includes(item) || !base.includes(item)), ...added];
  }
  if (![base, mine, theirs].every(isObject)) {
    conflicts.push({ path, theirs });
    return mine;
  }
  const merged = Object.keys({ ...theirs, ...mine }).map((key) => {
    return [key, merge(own(base, key), own(mine, key), own(theirs, key), `${path}.${key}`, conflicts)];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

// The base moves on wherever I have changed nothing. Elsewhere it stays, so that a conflict is still seen.
function followed(base, mine, theirs) {
  if (same(mine, base)) return theirs;
  if (![base, mine, theirs].every(isObject)) return base;
  const keys = Object.keys({ ...theirs, ...base });
  const entries = keys.map((key) => [key, followed(own(base, key), own(mine, key), own(theirs, key))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export const keptDrafts = () =>
  Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)).sort();

async function readLive(names) {
  const versions = await Promise.all(names.map((name) => call(`documents/${name}`)));
  return Object.fromEntries(names.map((name, index) => [name, versions[index]]));
}

const documentsOf = (live) => Object.fromEntries(Object.entries(live).map(([name, read]) => [name, read.document]));

// It fires "edit" when the user has changed it, and "reset" when its controls must read it again.
export class Draft extends EventTarget {
  // `key` is the address of its screen; one without a key is not kept. `names` are in the order of saving.
  static async open(key, names) {
    const kept = key && sessionStorage.getItem(PREFIX + key);
    const draft = Object.assign(new Draft(), { key, typed: {} }, kept && JSON.parse(kept));
    const live = documentsOf(await readLive(kept ? Object.keys(draft.base) : names));
    if (!kept) draft.base = draft.documents = live;
    // JSON that is being typed is a whole document, which knows only its own base.
    for (const name of Object.keys(live).filter((name) => !(name in draft.typed))) {
      const [base, mine] = [draft.base[name], draft.documents[name]];
      draft.documents = { ...draft.documents, [name]: structuredClone(merge(base, mine, live[name], name)) };
      draft.base = { ...draft.base, [name]: followed(base, mine, live[name]) };
    }
    return draft;
  }

  get isChanged() {
    return Object.keys(this.typed).length > 0 || !same(this.base, this.documents);
  }

  get(path) {
    return path.reduce((value, key) => value?.[key], this.documents);
  }

  // `undefined` deletes.
  set(path, value) {
    const parent = this.get(path.slice(0, -1));
    if (value === undefined) delete parent[path.at(-1)];
    else parent[path.at(-1)] = value;
    this.#changed("edit");
  }

  // Text that is no part of a document yet: JSON as it was typed, or a form's values. `undefined` deletes.
  type(name, text) {
    if (text === undefined) delete this.typed[name];
    else this.typed[name] = text;
    this.#changed("edit");
  }

  // The changed documents as they would be saved now.
  async merged() {
    const documents = structuredClone(this.documents);
    for (const name of Object.keys(documents).filter((name) => name in this.typed)) {
      documents[name] = (await call(`documents/${name}/parse`, { body: { text: this.typed[name] } })).document;
    }
    const live = await readLive(Object.keys(documents));
    const conflicts = [];
    const saves = Object.keys(documents).map((name) => ({
      name,
      version: live[name].version,
      document: merge(this.base[name], documents[name], live[name].document, name, conflicts),
    }));
    return { saves: saves.filter((save) => !same(save.document, live[save.name].document)), conflicts };
  }

  snapshot() {
    return structuredClone({ documents: this.documents, typed: this.typed });
  }

  // Goes on from the live documents, with only the edits that were made after `saved` was taken.
  async rebase(saved = this.snapshot()) {
    const live = documentsOf(await readLive(Object.keys(this.base)));
    this.documents = structuredClone(merge(saved.documents, this.documents, live, ""));
    this.typed = Object.fromEntries(Object.entries(this.typed).filter(([name, text]) => text !== saved.typed[name]));
    this.base = live;
    this.#changed("reset");
  }

  // After a change that the user has made by a button: it is no news to them, and their edits stay.
  follow() {
    return this.rebase({ documents: this.base, typed: {} });
  }

  #changed(kind) {
    const { base, documents, typed } = this;
    const key = PREFIX + this.key;
    if (this.key && this.isChanged) sessionStorage.setItem(key, JSON.stringify({ base, documents, typed }));
    else sessionStorage.removeItem(key);
    this.dispatchEvent(new Event(kind));
    dispatchEvent(new Event("drafts"));
  }
}
