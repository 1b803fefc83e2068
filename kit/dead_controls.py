"""Controls that cannot work, found without pressing any: a press could change data on a real server."""

from __future__ import annotations

from tandem.kit.exits import short
from tandem.kit.tab import Tab

_INSPECT_S = 10.0
_DEAD_CONTROLS = r"""() => {
  const all = [...document.querySelectorAll('*')].slice(0, 5000);
  const named = e => e.id ? '#' + e.id : e.localName;
  const handlers = all.flatMap(e => [...e.attributes].filter(a => a.name.startsWith('on')).map(a => [e, a.value]));
  const scripts = [...document.scripts];
  const code = [...scripts.map(s => s.text), ...handlers.map(([, text]) => text)].join('\n');

  for (const [e, text] of handlers) {
    const called = /^\s*([A-Za-z_]\w*)\([^()]*\);?\s*$/.exec(text)?.[1];
    const isOwn = called && (called in e || called in document || (e.form && called in e.form));
    if (called && !isOwn && (0, eval)(`typeof ${called}`) === 'undefined')
      return `${named(e)} calls ${called}(), which is not defined. Write that function in a <script>`;
  }
  if (scripts.some(s => s.src || /\bimport\b/.test(s.text))) return null;  // its code is elsewhere

  const isSent = form => form?.hasAttribute('action') || form?.hasAttribute('method');
  const buttons = all.filter(e => e.matches('button, input[type=button], input[type=submit]') && e.checkVisibility())
    .filter(e => !isSent(e.form) && !e.closest('a, [popovertarget], [commandfor], [formaction], [type=reset]'));
  if (buttons.length && !code.trim())
    return `${named(buttons[0])} does nothing, as the page has no JavaScript. Write the page again, with a <script>`;
  const submits = buttons.find(e => e.form && e.type === 'submit');
  if (submits && !/preventDefault|return\s+false|location\.search/.test(code))
    return `${named(submits)} submits its form, which reloads the page. Give it type="button"`;
  return null;
}"""


def dead_control(tab: Tab) -> str | None:
    """What is wrong with the first, and how to mend it."""
    problem = tab.do(tab.page.evaluate(_DEAD_CONTROLS), _INSPECT_S)
    return short(problem) if problem else None
