// What every screen does with time: double clicks, errors, stale answers, polling and paging.
import { failure, fill, h, row } from "./ui.js";

export function show(output, ...children) {
  fill(output, children).scrollIntoView({ block: "nearest" });
}

// Runs one at a time, and shows what goes wrong in `output`. The button keeps the keyboard's focus meanwhile.
export function action(label, output, work, kind = "button") {
  const button = h(kind, { type: "button" }, label);
  button.onclick = async (event) => {
    // The second click of a double click may land on whatever has taken the first one's place.
    if (button.ariaDisabled === "true" || event.detail > 1) return;
    button.ariaDisabled = "true";
    try {
      await work();
    } catch (error) {
      show(output, failure(error));
    }
    button.ariaDisabled = "false";
  };
  return button;
}

export function form(submit, ...children) {
  submit.type = "submit";
  return h("form.stack", { noValidate: true, onsubmit: (event) => event.preventDefault() }, children, row(submit));
}

// Of several answers in flight, only the last asked for is shown. A failure leaves what is there.
export function view(render) {
  const [content, problem] = [h("div.stack"), h("div")];
  const element = h("div.stack", {}, problem, content);
  let latest;
  element.refresh = async (...given) => {
    const mine = (latest = {});
    try {
      const shown = await render(...given);
      if (mine !== latest) return;
      content.classList.remove("stale");
      fill(problem);
      fill(content, shown);
    } catch (error) {
      if (mine !== latest) return;
      content.classList.add("stale");
      const caveat = content.hasChildNodes() ? " What is shown below is out of date." : "";
      if (problem.textContent !== error.message + caveat) show(problem, failure({ message: error.message + caveat }));
    }
  };
  return element;
}

export function whileTyping(input, refresh) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 150);
  });
}

export function poll(signal, everyMs, refresh) {
  setTimeout(async () => {
    if (signal.aborted) return;
    if (!document.hidden) await refresh();
    poll(signal, everyMs, refresh);
  }, everyMs);
}

// `readPage(last)` gives up to `size` items that are older than `last`.
// `refresh([], count)` reads on until it has that many.
export function pages(size, readPage, render) {
  const element = view(async (earlier = [], count = 0) => {
    const items = [...earlier];
    let page;
    do items.push(...(page = await readPage(items.at(-1))));
    while (page.length === size && items.length < count);
    return [render(items), page.length === size && row(action("Older", element, () => element.refresh(items)))];
  });
  return element;
}
