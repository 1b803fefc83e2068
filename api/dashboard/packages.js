import { call } from "./api.js";
import { journalTable } from "./journal.js";
import { history, review } from "./saving.js";
import { action, badge, card, facts, field, fill, h, heading, markdown, packageLink, row, table, whileTyping } from "./ui.js";

const tokens = (count, most, estimated) => `${estimated ? "~" : ""}${count} / ${most}`;

function measured({ state, result }) {
  if (state !== "measured") return badge(state, state === "stale" ? "warn" : "soft");
  const points = Math.round(result.delta * 100);
  return badge(`${result.verdict}, ${points > 0 ? "+" : ""}${points} points`, { helps: "good", hurts: "bad" }[result.verdict]);
}

function listing(found) {
  const columns = {
    Name: (item) => Object.assign(packageLink(item.name), { title: item.description }),
    Kind: (item) => item.kind,
    Source: (item) => (item.source === "inline" ? "inline" : "skill file"),
    Switch: (item) => badge(item.enabled ? "on" : "off", item.enabled ? "good" : "bad"),
    General: (item) => (item.general ? "yes" : "–"),
    Tokens: (item) => h("span.together", {}, tokens(item.tokens, item.max_tokens, found.estimated), " ", item.cut && badge("cut", "warn")),
    Classes: (item) => item.classes.join(", ") || "–",
    "24 h": (item) => item.uses_24h,
    "7 d": (item) => item.uses_7d,
    Eval: (item) => measured(item.eval),
  };
  const counted = found.estimated ? "Token counts (~) are estimates: the model's tokenizer is not loaded here." : "Tokens are the engine's own count.";
  return [
    table(columns, found.packages, "No package matches. Try other words."),
    h("p.soft", {}, `${found.packages.length} of ${found.total}. ${counted}`),
    found.problems.map((problem) => h("p.warn", {}, `${problem.path}: ${problem.message}`)),
  ];
}

async function list() {
  const search = h("input", { type: "search", maxLength: 1000, placeholder: "A name, or a task in plain words" });
  const results = h("div.stack", {}, listing(await call("packages")));
  const refresh = whileTyping(search, results, async () => listing(await call(`packages?q=${encodeURIComponent(search.value)}`)));
  return [heading("Packages", "The texts that the router may put into a turn's note."), card("", field("Search", search), results), await history("packages", refresh)];
}

function reader(item) {
  const shown = h("div");
  const views = { Rendered: () => markdown(item.html), Raw: () => h("pre", {}, item.text) };
  const buttons = Object.entries(views).map(([label, view]) => {
    const onclick = () => {
      buttons.forEach((button) => (button.ariaPressed = button.textContent === label));
      fill(shown, view());
    };
    return h("button", { onclick }, label);
  });
  buttons[0].onclick();
  return card("Text", row(buttons), shown);
}

function editor(item, saved) {
  const inline = item.source === "inline";
  const text = h("textarea", { rows: 12, value: item.text, maxLength: 32000 });
  const limit = h("input", { type: "number", min: 1, value: item.max_tokens });
  const [enabled, general] = [item.enabled, item.general].map((checked) => h("input", { type: "checkbox", checked }));
  const [count, output] = [h("p.soft", { role: "status" }), h("div")];
  const fields = h("div.stack", {}, inline && field("Markdown", text), row(field("Token limit", limit), field("Switched on", enabled), field("General", general)));
  fields.addEventListener("input", () => fill(output)); // a diff must not outlive the text that it shows
  whileTyping(fields, count, async () => {
    const preview = await call("preview", { text: text.value.slice(0, 32000), max_tokens: Number(limit.value) || 1 });
    return [`${tokens(preview.tokens, limit.value, preview.estimated)} tokens `, preview.cut && badge("cut at the limit", "warn")];
  })();
  const check = async () => {
    const live = await call("documents/packages");
    const edits = { max_tokens: Number(limit.value), enabled: enabled.checked, general: general.checked, ...(inline && { text: text.value }) };
    const stored = live.document.packages[item.name] ?? item.package;
    live.document.packages[item.name] = { ...stored, ...edits };
    await review("packages", live.document, live.version, output, async () => (item = await saved()));
    if (inline && stored.text !== item.text) output.prepend(h("p.warn", { role: "alert" }, "This text was changed elsewhere since you opened it. The diff is against that change."));
  };
  return card(inline ? "Edit" : "Settings (the text is edited in its file)", fields, count, row(action("Review changes", output, check)), output);
}

function about(item) {
  const { result } = item.eval;
  const pairs = {
    Kind: item.kind,
    Source: item.folder ?? item.source,
    Tokens: tokens(item.tokens, item.max_tokens, item.estimated),
    "Listed by": item.classes.join(", ") || "no class",
    "Retrieved for": item.fits.join(", ") || null,
    Needs: item.requires_tools?.join(", ") || null,
    Fallback: item.fallback && packageLink(item.fallback),
    Used: `${item.uses_24h} in 24 hours, ${item.uses_7d} in 7 days`,
    Eval: [measured(item.eval), result ? `${result.with.passed} of ${result.n} with it, ${result.without.passed} without, on ${result.model}` : h("code", {}, `tandem eval ${item.name}`)],
  };
  return [reader(item), card("About", facts(pairs), Object.keys(item.frontmatter).length > 0 && [h("h2", {}, "Frontmatter"), facts(item.frontmatter)])];
}

async function detailOf(name) {
  const [path, top] = [encodeURIComponent(name), h("div.columns")];
  async function read() {
    const item = await call(`packages/${path}`);
    fill(top, about(item));
    return item;
  }
  const [item, { rows }] = await Promise.all([read(), call(`journal?package=${path}&limit=20`)]);
  const reference = item.reference && card("Reference", markdown(item.reference_html));
  return [heading(item.name, item.description), top, editor(item, read), reference, card("Recent rows", journalTable(rows, "It has not been used yet."))];
}

export const packages = ({ detail }) => (detail ? detailOf(detail) : list());
