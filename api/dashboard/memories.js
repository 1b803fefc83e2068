import { call } from "./api.js";
import { action, card, empty, field, fill, h, heading, row, when, whileTyping } from "./ui.js";

export async function memories() {
  const [search, list, output] = [h("input", { type: "search", maxLength: 1000 }), h("div.stack"), h("div")];
  async function remove(memory) {
    if (!confirm(`Delete "${memory.title}"? This cannot be undone.`)) return;
    await call(`memories/${encodeURIComponent(memory.id)}`, undefined, "DELETE");
    await refresh();
  }
  async function render() {
    const found = (await call(`memories?q=${encodeURIComponent(search.value)}`)).memories;
    if (!found.length) return card("", empty(search.value ? "No memory matches." : "No memories yet. The model keeps one with a memory block, or through the memory writer."));
    const shown = (memory) => card(memory.title, memory.text !== memory.title && h("p", {}, memory.text), row(action("Delete", output, () => remove(memory)), h("span.soft", {}, when(memory.created_at))));
    return found.map(shown);
  }
  const refresh = whileTyping(search, list, render);
  fill(list, await render());
  return [heading("Memories", "What the model has kept, and its scripts can search."), field("Search", search), output, list];
}
