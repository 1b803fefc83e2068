// Controls that read and write one value of a draft, so that a save holds only what was touched.
import { h, select } from "./ui.js";

// `value` has `get()` and `set(next)`, and may have its `path` in the documents.
function bound(draft, control, value, { property = "value", show = (v) => v ?? "", read = (v) => v } = {}) {
  const refresh = () => (control[property] = show(value.get()));
  control.addEventListener("input", () => value.set(read(control[property])));
  draft.addEventListener("reset", refresh);
  if (value.path) control.dataset.path = value.path.join(".");
  refresh();
  return control;
}

export function controls(draft, valueAt) {
  const bind = (control, path, options) => bound(draft, control, valueAt(path), options);
  return {
    value: (...path) => valueAt(path),
    // An input would drop the line breaks of a value that has some.
    line: (...path) => bind(/\n/.test(valueAt(path).get() ?? "") ? h("textarea", { rows: 3 }) : h("input"), path),
    text: (rows, ...path) => bind(h("textarea", { rows }), path),
    number: (...path) => bind(h("input", { type: "number" }), path, { read: (v) => (v === "" ? null : Number(v)) }),
    check: (...path) => bind(h("input", { type: "checkbox" }), path, { property: "checked", show: Boolean }),
    // Of [value, words] pairs.
    choice: (pairs, ...path) => {
      const control = select(Object.fromEntries(pairs.map(([value, words]) => [JSON.stringify(value), words])));
      return bind(control, path, { show: (value) => JSON.stringify(value ?? null), read: JSON.parse });
    },
  };
}

// `start` stands in for an entry that the document does not have yet.
export function entryControls(draft, entryPath, start) {
  return controls(draft, (path) => ({
    path: [...entryPath, ...path],
    get: () => path.reduce((value, key) => value?.[key], draft.get(entryPath) ?? start),
    set: (value) => {
      if (!draft.get(entryPath)) draft.set(entryPath, structuredClone(start));
      draft.set([...entryPath, ...path], value);
    },
  }));
}

const PLACES = { "": "not in it", pick: "when it fits the request", core: "always" };

// Whether a class has a package, and how.
export function placement(draft, className, packageName) {
  const path = ["router", "classes", className];
  const placeNow = () => {
    if (draft.get([...path, "policy", "core"])?.includes(packageName)) return "core";
    return draft.get([...path, "packages"])?.includes(packageName) ? "pick" : "";
  };
  const set = (place) => place !== placeNow() && placePackage(draft, className, packageName, place);
  return bound(draft, select(PLACES), { get: placeNow, set });
}

export function placePackage(draft, className, packageName, place) {
  for (const [keys, wanted] of [[["packages"], place === "pick"], [["policy", "core"], place === "core"]]) {
    const path = ["router", "classes", className, ...keys];
    const others = draft.get(path).filter((name) => name !== packageName);
    draft.set(path, wanted ? [...others, packageName] : others);
  }
}
