// A class's examples. Most are one line, and share a box. One that such a box would alter has its own.
import { field, fill, h, row } from "./ui.js";

const HINT = "Messages of this class, one a line. Ten or more make the router much surer than a description alone.";
const isOneLine = (example) => example === example.trim() && !/[\r\n]/.test(example);

// `value` has `get()`, `set(next)` and its `path` in the documents.
export function exampleFields(draft, value) {
  const [lines, boxes] = [h("textarea", { rows: 8, "data-path": value.path.join(".") }), h("div.stack")];
  let [original, longer] = [[], []];
  function write() {
    const typed = new Set([...lines.value.split("\n").map((line) => line.trim()), ...longer].filter((one) => one.trim()));
    // Those that stay keep their order, so that the diff holds only what was changed.
    value.set([...new Set([...original.filter((example) => typed.has(example)), ...typed])]);
  }
  function box(example, index) {
    const text = h("textarea", { rows: 3, value: example });
    text.oninput = () => {
      longer[index] = text.value;
      write();
    };
    return field(`Longer example ${index + 1}`, text);
  }
  function draw() {
    original = value.get() ?? [];
    longer = original.filter((example) => !isOneLine(example));
    lines.value = original.filter(isOneLine).join("\n");
    fill(boxes, longer.map(box));
  }
  function addBox() {
    boxes.append(box("", longer.push("") - 1));
    boxes.lastChild.querySelector("textarea").focus();
  }
  lines.oninput = write;
  draft.addEventListener("reset", draw);
  draw();
  const add = h("button", { type: "button", onclick: addBox }, "Add a longer example");
  const summary = h("summary", {}, "Examples of several lines");
  const removal = h("span.soft", {}, "Empty a box to remove its example.");
  return [field("Examples", lines, HINT), h("details", {}, summary, h("div.stack", {}, boxes, row(add, removal)))];
}
