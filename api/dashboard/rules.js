// The owner's rules, above the form for one.
import { action, view } from "./actions.js";
import { call } from "./api.js";
import { ruleForm } from "./rule_form.js";
import { reviewChange } from "./saving.js";
import { card, h, row, table } from "./ui.js";

export const timesActed = (name, count) =>
  count ? h("a", { href: `#/journal?${new URLSearchParams({ by: "guard", words: name })}` }, count) : 0;

export async function rulesCard(scopes, changed) {
  const output = h("div");
  const saved = () => Promise.all([list.refresh(), changed()]);
  const { form, edit } = await ruleForm(scopes, saved);
  const remove = ({ name }) => {
    const change = (draft) => draft.set(["profiles", "call_rules", name], undefined);
    return action("Remove", output, () => reviewChange(["profiles"], change, output, saved));
  };
  const buttons = (rule) => row(action("Edit", output, () => edit(rule.name)), remove(rule));
  const columns = {
    Rule: (rule) => rule.name,
    "What it does": (rule) => rule.does,
    For: (rule) => rule.applies_to.join(", ") || "every chat",
    "Turns in which it acted": (rule) => timesActed(`rule:${rule.name}`, rule.acted),
    Action: (rule) => (rule.source === "profiles" ? buttons(rule) : `Edit its ${rule.source}`),
  };
  const list = view(async () => table(columns, (await call("guards")).rules, "You have no rules yet."));
  await list.refresh();
  const caveat = "A rule reads the calls that the model writes. It is no sandbox: a script may do what a rule forbids.";
  return card("Your rules", h("p.soft", {}, caveat), list, output, form);
}
