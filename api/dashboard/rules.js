// The owner's rules: the list, and the form that tries and adds one.
import { action, show, view } from "./actions.js";
import { call } from "./api.js";
import { reviewChange } from "./saving.js";
import { sessionLink } from "./turns.js";
import { card, field, h, notice, row, select, table } from "./ui.js";

const VERBS = { deny: "Deny", ask: "Ask the user first", require: "Require" };
const HINTS = {
  calls: "Such as command:git push, tool:refund currency=USD, file:*.lock or effect:destroys.",
  before: 'The calls that must wait for it, or "answer" for the final answer.',
  after: "If you like: the calls after which it is due again, such as file:*.",
};

export const timesActed = (name, count) =>
  count ? h("a", { href: `#/journal?${new URLSearchParams({ by: "guard", words: name })}` }, count) : 0;

function ruleForm(scopes, saved) {
  const output = h("div.stack");
  const [verb, scope] = [select(VERBS), select({ "": "every chat", ...Object.fromEntries(scopes.map((one) => [one, one])) })];
  const [calls, before, after, reason] = [0, 1, 2, 3].map(() => h("input", { maxLength: 300 }));
  const order = h("div.fields", { hidden: true }, field("Before", before, HINTS.before), field("After", after, HINTS.after));
  verb.oninput = () => (order.hidden = verb.value !== "require");
  const rule = () => ({
    [verb.value]: calls.value,
    ...(!order.hidden && { before: before.value || null, after: after.value || null }),
    reason: reason.value,
    applies_to: scope.value ? [scope.value] : [],
  });
  async function tryIt() {
    const { sentence, sessions, stopped } = await call("rules/try", { body: rule() });
    const columns = { Session: (one) => sessionLink(one.session), Step: (one) => one.step, Answer: (one) => one.answer };
    const tried = notice(`${sentence} Traced sessions tried: ${sessions}.`);
    show(output, tried, table(columns, stopped, "It would have stopped nothing."));
  }
  async function add(draft) {
    const { name } = await call("rules/try", { body: rule() });
    const rules = draft.get(["profiles", "call_rules"]) ?? {};
    let free = name;
    for (let number = 2; Object.hasOwn(rules, free); number++) free = `${name}-${number}`;
    draft.set(["profiles", "call_rules"], { ...rules, [free]: rule() });
  }
  return [
    h("div.fields", {}, field("A new rule", verb), field("These calls", calls, HINTS.calls), field("For", scope)),
    order,
    field("Reason", reason, "The model is told it."),
    row(
      action("Add the rule", output, () => reviewChange(["profiles"], add, output, saved)),
      action("Try it on past sessions", output, tryIt),
    ),
    output,
  ];
}

export async function rulesCard(scopes, changed) {
  const output = h("div");
  const saved = () => Promise.all([list.refresh(), changed()]);
  const remove = ({ name }) => {
    const change = (draft) => draft.set(["profiles", "call_rules", name], undefined);
    return action("Remove", output, () => reviewChange(["profiles"], change, output, saved));
  };
  const columns = {
    Rule: (rule) => rule.name,
    "What it does": (rule) => rule.does,
    For: (rule) => rule.applies_to.join(", ") || "every chat",
    "Turns in which it acted": (rule) => timesActed(`rule:${rule.name}`, rule.acted),
    Action: (rule) => (rule.source === "profiles" ? remove(rule) : `Edit its ${rule.source}`),
  };
  const list = view(async () => table(columns, (await call("guards")).rules, "You have no rules yet."));
  await list.refresh();
  const caveat = "A rule reads the calls that the model writes. It is no sandbox: a script may do what a rule forbids.";
  return card("Your rules", h("p.soft", {}, caveat), list, output, ruleForm(scopes, saved));
}
