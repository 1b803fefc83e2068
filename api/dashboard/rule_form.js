// The form that tries, adds and edits a rule. What stands in it is a draft, and only that is ever saved.
import { action, show } from "./actions.js";
import { call } from "./api.js";
import { Draft } from "./drafts.js";
import { reviewChange } from "./saving.js";
import { sessionLink } from "./turns.js";
import { field, fill, h, notice, row, select, table, warning } from "./ui.js";

export const RULE_DRAFT = "rule";

const RULES = ["profiles", "call_rules"];
const VERBS = { deny: "Deny", ask: "Ask the user first", require: "Require" };
// `edited` is the stored rule that the form began from, with its name.
const BLANK = { verb: "deny", calls: "", scope: "", before: "", after: "", reason: "", name: "", edited: null };
const HINTS = {
  calls: "Such as command:git push, tool:refund currency=USD, file:*.lock or effect:destroys.",
  before: 'The calls that must wait for it, or "answer" for the final answer.',
  after: "If you like: the calls after which it is due again, such as file:*.",
  reason: "The model is told it.",
  name: "If you like. The journal counts a rule by its name.",
};
const NO_TRACES = {
  off: "This server keeps no traces, because TANDEM_TRACES is off.",
  memory: "No chat has been traced since the server started. With TANDEM_TRACES=disk, traces outlast a restart.",
  disk: "No chat has been traced yet.",
};

function ruleOf({ verb, calls, scope, before, after, reason }) {
  if (!calls.trim()) throw new Error(`Say which calls the rule is about. ${HINTS.calls}`);
  if (verb === "require" && !before.trim()) throw new Error(`Fill in "Before". ${HINTS.before}`);
  const order = verb === "require" && { before: before.trim(), after: after.trim() || null };
  const unset = { deny: null, ask: null, require: null, before: null, after: null };
  return { ...unset, [verb]: calls.trim(), ...order, reason, applies_to: scope ? scope.split(", ") : [] };
}

function valuesOf(name, rule) {
  const verb = Object.keys(VERBS).find((one) => rule[one]);
  const texts = { before: rule.before ?? "", after: rule.after ?? "", reason: rule.reason ?? "" };
  return { verb, calls: rule[verb], scope: (rule.applies_to ?? []).join(", "), ...texts, name, edited: { name, rule } };
}

function trial({ sentence, sessions, stopped, traced, kept }) {
  if (!sessions) {
    const why = traced ? "None of the traced sessions is one that the rule is for." : NO_TRACES[kept];
    return [notice(sentence), warning(`There is nothing to try it on. ${why}`)];
  }
  const columns = { Session: (one) => sessionLink(one.session), Step: (one) => one.step, Answer: (one) => one.answer };
  const reach = kept === "memory" ? ", all since the server started" : "";
  const tried = notice(`${sentence} Traced sessions tried: ${sessions}${reach}.`);
  return [tried, table(columns, stopped, "It would have stopped nothing in those.")];
}

async function putInto(profiles, values) {
  const { edited } = values;
  const rule = ruleOf(values);
  const tried = await call("rules/try?sessions=false", { body: rule });
  const twin = tried.same_as.find((other) => other !== edited?.name);
  if (twin) throw new Error(`The rule ${twin} already says this.`);
  const others = Object.entries(profiles.get(RULES) ?? {}).filter(([other]) => other !== edited?.name);
  const isTaken = (wanted) => others.some(([other]) => other === wanted);
  let name = values.name.trim();
  if (isTaken(name)) throw new Error(`There is already a rule called ${name}.`);
  for (let number = 1; !name || isTaken(name); number++) name = number > 1 ? `${tried.name}-${number}` : tried.name;
  // So that what someone else has done to it since is merged, or shown as a conflict.
  if (edited) profiles.base.profiles.call_rules = { ...profiles.base.profiles.call_rules, [edited.name]: edited.rule };
  profiles.set(RULES, Object.fromEntries([...others, [name, rule]]));
}

// Gives the form, and `edit(name)`, which puts a stored rule into it.
export async function ruleForm(scopes, saved) {
  const draft = await Draft.open(RULE_DRAFT, []);
  const values = () => ({ ...BLANK, ...JSON.parse(draft.typed.form ?? "{}") });
  const keep = (next) => draft.type("form", JSON.stringify(next) === JSON.stringify(BLANK) ? undefined : JSON.stringify(next));
  const input = (path, maxLength = 300) => h("input", { maxLength, "data-path": path });
  const controls = {
    verb: select(VERBS),
    calls: input("deny ask require"),
    scope: h("select", { "data-path": "applies_to" }),
    before: input("before"),
    after: input("after"),
    reason: input("reason"),
    name: h("input", { maxLength: 64 }),
  };
  const order = h("div.fields", {}, field("Before", controls.before, HINTS.before), field("After", controls.after, HINTS.after));
  const [title, state, output] = [h("h2"), h("span.soft", { role: "status" }), h("div")];

  async function tryIt() {
    const typed = draft.typed.form;
    const tried = await call("rules/try", { body: ruleOf(values()) });
    if (typed !== draft.typed.form) return tryIt();
    show(output, h("div.stack", {}, trial(tried)));
  }
  async function review() {
    const [reviewed, shown] = [draft.snapshot(), h("div")];
    const afterwards = () => Promise.all([draft.rebase(reviewed), saved()]);
    await reviewChange(["profiles"], (profiles) => putInto(profiles, values()), shown, afterwards);
    if (reviewed.typed.form !== draft.typed.form) return review();
    show(output, shown);
    if (!shown.querySelector(".warning")) shown.querySelector("input")?.focus();
  }
  const submit = action("", output, review);
  const discard = action("Discard the rule", output, async () => {
    if (confirm("Discard what you have typed?")) await draft.rebase().then(() => fill(output));
  });

  function showState() {
    const { verb, edited } = values();
    order.hidden = verb !== "require";
    discard.hidden = !draft.isChanged;
    discard.textContent = edited ? "Discard the change" : "Discard the rule";
    submit.textContent = edited ? "Change the rule" : "Add the rule";
    fill(title, edited ? `Edit ${edited.name}` : "A new rule");
    fill(state, draft.isChanged && "Not saved. This tab keeps your draft.");
  }
  function draw() {
    const now = values();
    const choices = [...new Set(["", ...scopes, now.scope])];
    fill(controls.scope, choices.map((value) => h("option", { value }, value || "every chat")));
    for (const [key, control] of Object.entries(controls)) control.value = now[key];
    showState();
  }
  for (const [key, control] of Object.entries(controls)) control.oninput = () => keep({ ...values(), [key]: control.value });
  draft.addEventListener("reset", draw);
  draft.addEventListener("edit", () => {
    showState();
    // A diff or a trial must not outlive the rule that it is of. Its box stays, for the end of a save in flight.
    if (output.firstChild?.matches(".error")) fill(output);
    else output.firstChild?.replaceChildren();
  });
  draw();

  async function edit(name) {
    if (draft.isChanged && !confirm("Discard the rule that stands in the form?")) return;
    const rule = (await call("documents/profiles")).document.call_rules?.[name];
    if (!rule) throw new Error(`The rule ${name} has been removed meanwhile.`);
    keep(valuesOf(name, rule));
    draw();
    controls.calls.focus();
  }
  const form = [
    title,
    h("div.fields", {}, field("What it does", controls.verb), field("These calls", controls.calls, HINTS.calls), field("For", controls.scope)),
    order,
    h("div.fields", {}, field("Reason", controls.reason, HINTS.reason), field("The rule's name", controls.name, HINTS.name)),
    row(submit, action("Try it on past sessions", output, tryIt), discard, state),
    output,
  ];
  return { form, edit };
}
