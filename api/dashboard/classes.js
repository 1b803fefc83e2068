import { action } from "./actions.js";
import { call } from "./api.js";
import { entryControls, placement, placePackage } from "./controls.js";
import { Draft } from "./drafts.js";
import { exampleFields } from "./examples.js";
import { namingForm } from "./naming.js";
import { reviewChange, saveBar } from "./saving.js";
import { card, field, fill, h, heading, link, row, select, table } from "./ui.js";

const NEW_CLASS = { description: "", examples: [], packages: [], policy: { effort: "", core: [], coding: false } };
const THINKING = [[null, "as the model likes"], [true, "on"], [false, "off"]];
const HINTS = {
  description: "What kind of message belongs here. The router reads this.",
  effort: "A sentence that opens the note when a chat enters this class.",
  thinking: "A client that asks for thinking, or against it, always has its way.",
  coding: "Chats with tools also get their profile's cards.",
  packages: '"Always" is the core. Of the others, the router picks the one whose description fits, if any does.',
};

const packageLinks = (names) => (names.length ? names.map((name) => [link("packages", name), " "]) : "–");

async function list() {
  const { classes } = (await call("documents/router")).document;
  const columns = {
    Name: (item) => link("classes", item.name),
    Description: (item) => item.description,
    Examples: (item) => item.examples.length,
    Always: (item) => packageLinks(item.policy.core),
    "When it fits": (item) => packageLinks(item.packages.filter((name) => !item.policy.core.includes(name))),
  };
  return [
    heading("Classes", "The router sorts each message into one, and takes its packages."),
    namingForm("classes", "class", (name) => Object.hasOwn(classes, name)),
    card("", table(columns, Object.entries(classes).map(([name, item]) => ({ name, ...item })), "")),
  ];
}

function packageFields(draft, name, packageNames) {
  const path = ["router", "classes", name];
  const fields = h("div.fields");
  const draw = () => {
    const { packages, policy } = draft.get(path) ?? NEW_CLASS;
    const placed = [...new Set([...policy.core, ...packages])];
    const others = select(["", ...packageNames.filter((other) => !placed.includes(other))]);
    const add = action("Add", fields, async () => {
      if (!others.value) return;
      if (!draft.get(path)) draft.set(path, structuredClone(NEW_CLASS));
      placePackage(draft, name, others.value, "pick");
      draw();
    });
    const places = placed.map((other) => field(other, placement(draft, name, other)));
    fill(fields, places, row(field("Another package", others), add));
  };
  draft.addEventListener("reset", draw);
  draw();
  return fields;
}

async function classScreen(name) {
  const draft = await Draft.open(`classes/${name}`, ["router"]);
  const { document } = await call("documents/packages");
  const path = ["router", "classes", name];
  const control = entryControls(draft, path, NEW_CLASS);
  const output = h("div");
  const deleted = async () => {
    await draft.rebase();
    location.hash = "#/classes";
  };
  const absence = h("p.warning", {}, "There is no such class. Saving the form makes it.");
  const showAbsence = () => (absence.hidden = Object.hasOwn(draft.base.router.classes, name));
  draft.addEventListener("reset", showAbsence);
  showAbsence();
  const remove = () => reviewChange(["router"], (other) => other.set(path, undefined), output, deleted);
  return [
    heading(name, "A class of messages."),
    absence,
    card(
      "",
      field("Description", control.line("description"), HINTS.description),
      exampleFields(draft, control.value("examples")),
      field("Opening sentence", control.line("policy", "effort"), HINTS.effort),
      h(
        "div.fields",
        {},
        field("Thinking", control.choice(THINKING, "policy", "thinking"), HINTS.thinking),
        field("Coding work", control.check("policy", "coding"), HINTS.coding),
      ),
      h("h2", {}, "Packages"),
      h("p.soft", {}, HINTS.packages),
      packageFields(draft, name, Object.keys(document.packages).sort()),
      saveBar(draft, async () => {}, link("try", draft.key, "Try a prompt against this draft")),
    ),
    card("", row(action("Delete", output, remove), link("documents", "router", "History of the classes")), output),
  ];
}

export const classes = ({ detail }) => (detail ? classScreen(detail) : list());
