// One package: what it is, where it goes, its form and its history.
import { action, view, whileTyping } from "./actions.js";
import { call } from "./api.js";
import { entryControls, placement, placePackage } from "./controls.js";
import { Draft } from "./drafts.js";
import { interval, measured } from "./evals.js";
import { journalTable } from "./journal.js";
import { history, reviewChange, saveBar } from "./saving.js";
import { badge, card, facts, field, fill, h, heading, link, markdown, row } from "./ui.js";

const NEW_PACKAGE = { description: "", text: "", enabled: true, max_tokens: 600, general: false, library: false };
const SAME_SAVE_S = 0.001;
const HINTS = {
  description: "When it helps, in a sentence. The router reads this, and never the text, to pick it for a request.",
  text: "What the model reads after the user's message. {tandem_url} becomes this server's address.",
  limit: "A longer text is cut here, and says so.",
  general: "It goes into every chat of the classes that have it, without being picked.",
  library: "The model, and the router's own search, can find it among the skills.",
  classes: 'Each message is sorted into one class. "Always" makes the package part of that class\'s core.',
};

export const tokens = (item, { estimated }) => `${estimated ? "~" : ""}${item.tokens} / ${item.max_tokens}`;

// Null if there is none.
export const readPackage = (name) =>
  call(`packages/${encodeURIComponent(name)}`).catch((error) => {
    if (error.status !== 404) throw error;
    return null;
  });

function reader(item) {
  const shown = h("div", {}, markdown(item.html));
  const views = { Rendered: () => markdown(item.html), Raw: () => h("pre", {}, item.text) };
  const buttons = Object.entries(views).map(([label, render]) => {
    const onclick = () => {
      buttons.forEach((button) => (button.ariaPressed = button.textContent === label));
      fill(shown, render());
    };
    return h("button", { onclick, ariaPressed: label === "Rendered" }, label);
  });
  return card("Text", row(buttons), shown);
}

function about(item) {
  const { result } = item.eval;
  const { ways, obstacle } = item.reach;
  const evidence = result ? `${interval(result)}, on ${result.model}` : h("code", {}, `tandem eval ${item.name}`);
  const pairs = {
    Kind: item.kind,
    Source: item.folder ?? item.source,
    Tokens: tokens(item, item),
    "Retrieved for": item.fits.join(", ") || null,
    Needs: item.requires_tools?.join(", ") || null,
    Fallback: item.fallback && link("packages", item.fallback),
    Used: `${item.uses_24h} in 24 hours, ${item.uses_7d} in 7 days`,
    Eval: [measured(item.eval), evidence],
  };
  const reach = obstacle
    ? h("p.warning", {}, `It reaches no prompt. ${obstacle}`)
    : [h("p", {}, "It reaches prompts:"), h("ul", {}, ways.map((way) => h("li", {}, way)))];
  const frontmatter = Object.keys(item.frontmatter).length > 0 && [h("h2", {}, "Frontmatter"), facts(item.frontmatter)];
  return h("div.columns", {}, reader(item), card("About", reach, facts(pairs), frontmatter));
}

function tokenCount(fields, text, limit) {
  const count = view(async () => {
    const maxTokens = Math.min(Math.max(Math.round(limit.value) || 1, 1), 32000);
    const preview = await call("preview", { body: { text: text().slice(0, 32000), max_tokens: maxTokens } });
    const counted = `${tokens({ ...preview, max_tokens: maxTokens }, preview)} tokens `;
    return h("p.soft", { role: "status" }, counted, preview.cut && badge("cut at the limit", "warn"));
  });
  whileTyping(fields, count.refresh);
  count.refresh();
  return count;
}

function editor(name, item, draft, saved) {
  const control = entryControls(draft, ["packages", "packages", name], item?.package ?? NEW_PACKAGE);
  const isInline = (draft.get(["packages", "packages", name])?.source ?? item?.source ?? "inline") === "inline";
  const text = isInline && control.text(12, "text");
  const limit = control.number("max_tokens");
  const classes = Object.keys(draft.get(["router", "classes"]));
  const fields = h(
    "div.stack",
    {},
    field("Description", control.line("description"), HINTS.description),
    text && field("Markdown", text, HINTS.text),
    h(
      "div.fields",
      {},
      field("Token limit", limit, HINTS.limit),
      field("Switched on", control.check("enabled")),
      field("General", control.check("general"), HINTS.general),
      field("In the library", control.check("library"), HINTS.library),
    ),
    h("h2", {}, "Classes"),
    h("p.soft", {}, HINTS.classes),
    h("div.fields", {}, classes.map((className) => field(className, placement(draft, className, name)))),
  );
  const count = tokenCount(fields, () => (text ? text.value : item.text), limit);
  const trial = link("try", draft.key, "Try a prompt against this draft");
  return card(text ? "Edit" : "Settings (the text is edited in its file)", fields, count, saveBar(draft, saved, trial));
}

function removeEverywhere(draft, name) {
  for (const className of Object.keys(draft.get(["router", "classes"]))) placePackage(draft, className, name, "");
  for (const profile of Object.values(draft.get(["profiles", "profiles"]))) {
    profile.cards = profile.cards.filter((other) => other !== name);
  }
  for (const client of Object.values(draft.get(["profiles", "clients"]))) {
    if (client.pitfalls === name) client.pitfalls = null;
  }
  for (const other of Object.values(draft.get(["packages", "packages"]))) {
    if (other.fallback === name) other.fallback = null;
  }
  draft.set(["packages", "packages", name], undefined);
}

function deletion(item, output, deleted) {
  if (item.is_on_disk) return h("p.soft", {}, "A skill is deleted by deleting its folder. Until then, switch it off.");
  const change = (draft) => removeEverywhere(draft, item.name);
  const remove = () => reviewChange(["router", "profiles", "packages"], change, output, deleted);
  return row(action("Delete", output, remove), h("span.soft", {}, "Its history stays at this address."));
}

// A deleted package comes back to the classes and the cards that it had.
async function restorePlaces(draft, name) {
  const [deletion] = (await call(`packages/${encodeURIComponent(name)}/versions?limit=1`)).versions;
  const lastWithIt = async (document) => {
    const { versions } = await call(`documents/${document}/versions?limit=200`);
    const dropped = versions.find((version) => Math.abs(version.created_at - deletion.created_at) < SAME_SAVE_S);
    return dropped?.version > 1 ? (await call(`documents/${document}/versions/${dropped.version - 1}`)).document : null;
  };
  for (const [className, then] of Object.entries((await lastWithIt("router"))?.classes ?? {})) {
    const place = then.policy.core.includes(name) ? "core" : then.packages.includes(name) && "pick";
    if (place && draft.get(["router", "classes", className])) placePackage(draft, className, name, place);
  }
  for (const [profileName, then] of Object.entries((await lastWithIt("profiles"))?.profiles ?? {})) {
    if (then.cards.includes(name)) draft.get(["profiles", "profiles", profileName, "cards"])?.push(name);
  }
}

export async function packageScreen(name) {
  const path = encodeURIComponent(name);
  const [item, draft, { rows }] = await Promise.all([
    readPackage(name),
    Draft.open(`packages/${name}`, ["packages", "router"]),
    call(`journal?package=${path}&limit=20`),
  ]);
  const output = h("div");
  const top = view(async () => {
    const now = await readPackage(name);
    if (!now) return h("p.warning", {}, "There is no such package. Saving the form makes it.");
    return [about(now), deletion(now, output, changedElsewhere)];
  });
  const saved = () => Promise.all([top.refresh(), versions.refresh()]);
  const form = h("div", {}, editor(name, item, draft, saved));
  const entry = ["packages", "packages", name];
  async function changedElsewhere() {
    await Promise.all([saved(), draft.follow()]);
    fill(form, editor(name, await readPackage(name), draft, saved)); // its text may now be a skill's
  }
  async function restore(restoring, version) {
    if (!restoring.get(entry)) await restorePlaces(restoring, name);
    restoring.set(entry, version.package);
  }
  const restored = ["packages", "router", "profiles"];
  const versions = await history("History", restored, `packages/${path}/versions`, restore, changedElsewhere);
  await top.refresh();
  return [
    heading(name, item?.description),
    top,
    output,
    form,
    item?.reference && card("Reference", markdown(item.reference_html)),
    versions,
    card("Recent rows", journalTable(rows, "It has not been used yet.")),
  ];
}
