// The profiles with their guards, and the owner's rules.
import { action } from "./actions.js";
import { call } from "./api.js";
import { entryControls } from "./controls.js";
import { Draft } from "./drafts.js";
import { rulesCard, timesActed } from "./rules.js";
import { saveBar } from "./saving.js";
import { card, facts, field, fill, h, heading, row, select, table } from "./ui.js";

const MODES = [["on", "on"], ["shadow", "only watched"], ["off", "off"]];
const MODES_FOR_SOME = MODES.toSpliced(1, 0, ["always", "on, for any model"]);
const LIBRARY = [["off", "only your own skills"], ["shadow", "the others are only watched"], ["on", "all skills"]];
const EFFECTS = ["looks", "changes", "destroys"];
const HINTS = {
  notes: "Guidance that is slipped into the prompt.",
  shadow: "Everything is decided and journaled, and nothing is changed. Rules still hold.",
  effects: "What you say here wins over what Tandem would make of a tool.",
};

function switches(draft, path, list) {
  const control = entryControls(draft, [...path, "guards"], {});
  const mode = ({ name, is_for_some }) => {
    const chosen = Object.assign(control.choice(is_for_some ? MODES_FOR_SOME : MODES, name), { ariaLabel: name });
    const showTheDefault = () => (chosen.value ||= '"on"');
    draft.addEventListener("reset", showTheDefault);
    showTheDefault();
    return chosen;
  };
  const columns = {
    Name: (guard) => guard.name,
    "What it does": (guard) => guard.does,
    "Turns in which it acted, in any profile": (guard) => timesActed(guard.name, guard.acted),
    Switch: mode,
  };
  return table(columns, list, "");
}

function effects(draft, path) {
  const [fields, tool, effect] = [h("div.fields"), h("input", { maxLength: 200 }), select(EFFECTS)];
  const set = (name, value) => {
    draft.set([...path, "effects"], { ...draft.get([...path, "effects"]) });
    draft.set([...path, "effects", name], value || undefined);
  };
  const stated = ([name, value]) => {
    const chosen = select({ "": "as Tandem finds", ...Object.fromEntries(EFFECTS.map((one) => [one, one])) }, value);
    return field(name, Object.assign(chosen, { oninput: () => set(name, chosen.value) }));
  };
  const draw = () => fill(fields, Object.entries(draft.get([...path, "effects"]) ?? {}).map(stated));
  const add = action("State it", fields, async () => {
    if (tool.value.trim()) set(tool.value.trim(), effect.value);
    draw();
  });
  draft.addEventListener("reset", draw);
  draw();
  return [fields, row(field("A tool's name", tool), field("Its effect", effect), add)];
}

function profileCard(draft, name, known) {
  const path = ["profiles", "profiles", name];
  const control = entryControls(draft, path);
  const names = Object.keys(draft.get(["profiles", "profiles"]));
  const tab = (other) =>
    h("button", { ariaPressed: other === name, onclick: () => (location.hash = `#/guards/${encodeURIComponent(other)}`) }, other);
  return card(
    "Profiles",
    h("p.soft", {}, "Each chat gets one profile, by its client and its tools."),
    row(names.map(tab)),
    h("p", {}, draft.get([...path, "description"])),
    h(
      "div.fields",
      {},
      field("Notes", control.check("notes"), HINTS.notes),
      field("Only watch", control.check("shadow"), HINTS.shadow),
      field("Skills that are retrieved", control.choice(LIBRARY, "library")),
    ),
    name !== "raw" && [
      h("h2", {}, "Guards"),
      switches(draft, path, known.guards.filter((guard) => !guard.is_coaching)),
      h("h2", {}, "Coaching, for any small model"),
      switches(draft, path, known.guards.filter((guard) => guard.for === "small")),
      h("h2", {}, "Coaching by advice, for a model that is measured to gain"),
      switches(draft, path, known.guards.filter((guard) => guard.for === "coached")),
    ],
    h("h2", {}, "Effects of tools"),
    h("p.soft", {}, HINTS.effects),
    effects(draft, path),
    saveBar(draft, async () => {}),
  );
}

export async function guards({ detail }) {
  const [known, draft] = await Promise.all([call("guards"), Draft.open("guards", ["profiles"])]);
  const names = Object.keys(draft.get(["profiles", "profiles"]));
  if (detail && !names.includes(detail)) throw new Error(`There is no profile ${detail}.`);
  return [
    heading("Guards and rules", "A guard objects on evidence, and may give way. A rule is yours, and does not."),
    await rulesCard([...names, ...known.workers], () => draft.follow()),
    profileCard(draft, detail || (names.includes("coding") ? "coding" : names[0]), known),
    card("What a verdict means", facts(known.outcomes)),
  ];
}
