import { action, view, whileTyping } from "./actions.js";
import { call } from "./api.js";
import { card, empty, field, h, heading, row, when } from "./ui.js";

const PAGE = 100;
const NONE = "No memories yet. The model keeps one with a memory block, or through the memory writer.";

function shown(memory, deleted) {
  const output = h("div");
  async function remove() {
    if (!confirm(`Delete "${memory.title}"? This cannot be undone.`)) return;
    await call(`memories/${encodeURIComponent(memory.id)}`, { method: "DELETE" });
    await deleted();
  }
  const text = memory.text !== memory.title && h("p.lines", {}, memory.text);
  const whose = memory.account && h("span.soft", {}, `of the caller ${memory.account.slice(0, 8)}`);
  const footer = row(action("Delete", output, remove), h("span.soft", {}, when(memory.created_at)), whose);
  return h("div", { "data-row": memory.id }, card(memory.title, text, footer, output));
}

export async function memories() {
  const search = h("input", { type: "search", maxLength: 1000 });
  const list = view(async (limit = PAGE) => {
    const found = await call(`memories?q=${encodeURIComponent(search.value)}&limit=${limit}`);
    if (!found.memories.length) return card("", empty(search.value ? "No memory matches." : NONE));
    const more = found.has_more && row(action("More", list, () => list.refresh(limit + PAGE)));
    return [found.memories.map((memory) => shown(memory, () => list.refresh(limit))), more];
  });
  whileTyping(search, () => list.refresh());
  await list.refresh();
  return [heading("Memories", "What the model has kept, and its scripts can search."), field("Search", search), list];
}
