import { call } from "./api.js";
import { action, badge, card, field, fill, h, heading, row, select, table, when, whileTyping } from "./ui.js";

const KINDS = ["", "turn", "retrieval", "library", "ask", "systemone", "drive", "judge", "reader", "block", "proposal", "memory", "document"];
const SUMMARY = ["profile", "class", "packages", "worker", "tool", "call", "name", "version", "pick", "label", "model", "outcome"];
const PAGE = 50;

function details({ id, at, kind, ...fields }) {
  const summary = SUMMARY.map((key) => [fields[key]].flat().join(", ")).filter(Boolean).join(" · ");
  return h("details", {}, h("summary", {}, summary || `row ${id}`), h("pre", {}, JSON.stringify(fields, null, 2)));
}

export const journalTable = (rows, whenEmpty) => table({ Time: (entry) => when(entry.at), Kind: (entry) => badge(entry.kind), Details: details }, rows, whenEmpty);

export async function journal() {
  const [kind, by, value] = [select(KINDS), select(["class", "package", "session"]), h("input", { type: "search" })];
  const [filters, results] = [row(field("Kind", kind), field("Filter by", by), field("Which is", value)), h("div.stack")];
  async function page(shown = []) {
    const query = new URLSearchParams({ kind: kind.value, [by.value]: value.value.trim(), limit: PAGE, ...(shown.length && { before: shown.at(-1).id }) });
    const { rows } = await call(`journal?${query}`);
    const older = rows.length === PAGE && row(action("Older", results, async () => fill(results, await page([...shown, ...rows]))));
    return [journalTable([...shown, ...rows], "No rows match."), older];
  }
  fill(results, await page());
  whileTyping(filters, results, page);
  return [heading("Journal", "What the server decided. It keeps hashes and lengths of your text, never the text."), card("", filters, results)];
}
