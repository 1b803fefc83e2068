// The form that begins a new package or class. Its screen is the thing's own, under the name that is chosen.
import { action, form } from "./actions.js";
import { card, field, h } from "./ui.js";

export function namingForm(screen, noun, isTaken) {
  const [name, output] = [h("input", { maxLength: 64 }), h("div")];
  const begin = async () => {
    const wanted = name.value.trim().normalize();
    if (!/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(wanted)) {
      throw new Error("A name has only letters, digits, dots, dashes and underscores, such as house-style.");
    }
    if (await isTaken(wanted)) throw new Error(`There is already a ${noun} called ${wanted}.`);
    location.hash = `#/${screen}/${encodeURIComponent(wanted)}`;
  };
  return card("", form(action(`Add a ${noun}`, output, begin), field(`A new ${noun}'s name`, name), output));
}
