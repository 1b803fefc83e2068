// A place in a document, in the words of the forms.
const THINGS = {
  "packages.packages": "The package",
  "router.classes": "The class",
  "profiles.profiles": "The profile",
  "profiles.clients": "The client",
  "profiles.call_rules": "The rule",
  "roles.roles": "The role",
  "deciders.deciders": "The decider",
};
const PARTS = {
  "policy.core": "packages that it always has",
  "policy.effort": "opening sentence",
  "policy.thinking": "thinking",
  "policy.coding": "coding work",
  max_tokens: "token limit",
  applies_to: "whom it is for",
  enabled: "switch",
};
// A name may have dots of its own, so it is taken to end where a known part begins.
const PART = new RegExp(
  "\\.(?=(?:description|text|source|fallback|max_tokens|enabled|general|library|examples|packages|policy|cards|" +
    "default_class|guards|effects|notes|shadow|pitfalls|deny|ask|require|before|after|reason|applies_to|mode|" +
    "served_by|window|load)(?:\\.|$))",
);

const spelt = (key) => (/^\d+$/.test(key) ? `number ${Number(key) + 1}` : key.replaceAll("_", " "));
const partInWords = (part) => PARTS[part] ?? part.split(".").map(spelt).join(", ");

export function inWords(path) {
  const prefix = Object.keys(THINGS).find((one) => path.startsWith(`${one}.`));
  if (!prefix) return partInWords(path).replace(/^./, (first) => first.toUpperCase());
  const rest = path.slice(prefix.length + 1);
  const end = rest.search(PART);
  if (end < 0) return `${THINGS[prefix]} ${rest}`;
  return `${THINGS[prefix]} ${rest.slice(0, end)}, ${partInWords(rest.slice(end + 1))}`;
}
