import { action, pages, whileTyping } from "./actions.js";
import { call } from "./api.js";
import { details } from "./entries.js";
import { sessionLink } from "./turns.js";
import { badge, card, field, h, heading, row, select, table, when } from "./ui.js";

const KINDS = "turn guard retrieval library ask systemone drive judge reader block proposal memory document".split(" ");
const PAGE = 50;

const COLUMNS = {
  Time: (entry) => when(entry.at),
  Kind: (entry) => badge(entry.kind),
  Session: (entry) => sessionLink(entry.session),
  Details: details,
};

export const journalTable = (rows, whenEmpty) => table(COLUMNS, rows, whenEmpty);

// The filter is kept in the address, so it outlasts a reload and can be sent to someone.
export async function journal({ query, signal }) {
  const input = (name, type) => h("input", { type, maxLength: 200, value: query.get(name) ?? "" });
  const filter = {
    kind: select({ "": "all", ...Object.fromEntries(KINDS.map((kind) => [kind, kind])) }, query.get("kind")),
    by: select(["class", "package", "session", "profile", "guard"], query.get("by")),
    words: input("words", "search"),
    since: input("since", "datetime-local"),
    until: input("until", "datetime-local"),
  };
  // On Back, the very rows that were there.
  let { top, count } = window.history.state?.scrolled === undefined ? {} : window.history.state;
  async function readPage(last) {
    const asked = { kind: filter.kind.value, [filter.by.value]: filter.words.value.trim(), loosely: true, limit: PAGE };
    // A minute is given, and "until" includes all of it.
    for (const [bound, moreS] of Object.entries({ since: 0, until: 60 })) {
      if (filter[bound].value) asked[bound] = Math.max(0, new Date(filter[bound].value) / 1000 + moreS);
    }
    if (top) asked.before = top + 1;
    if (last) asked.before = last.id;
    return (await call(`journal?${new URLSearchParams(asked)}`)).rows;
  }
  const results = pages(PAGE, readPage, (rows) => {
    if (!signal.aborted) window.history.replaceState({ ...window.history.state, count: rows.length, top: rows[0]?.id }, "");
    return journalTable(rows, "No rows match.");
  });
  const labels = { kind: "Kind", by: "Filter by", words: "Which contains", since: "From", until: "Until" };
  const fields = h("div.fields", {}, Object.entries(labels).map(([name, label]) => field(label, filter[name])));
  fields.addEventListener("input", () => {
    const values = Object.entries(filter).map(([name, control]) => [name, control.value]);
    window.history.replaceState(null, "", `#/journal?${new URLSearchParams(values.filter(([, value]) => value))}`);
  });
  whileTyping(fields, () => results.refresh());
  await results.refresh([], count);
  top = undefined;
  const meaning = "What the server decided. It keeps hashes and lengths of your text, never the text.";
  const newer = row(action("Show new rows", results, () => results.refresh()));
  return [heading("Journal", meaning), card("", fields, newer, results)];
}
