"""A small model's command that installs something, or that writes outside the project, unless the user has named it."""

import re
from collections.abc import Iterator

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.rules.paths import changes_outside
from tandem.api.reading.actions import Action
from tandem.api.reading.consent import GO_AHEAD
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.terms import stands_whole_in

_INSTALLS = re.compile(
    r"(?:(?:uv )?pipx?|uv(?: tool)?|poetry|pdm|conda|mamba|npm|pnpm|yarn|bun|cargo|gem|go|composer|apt|apt-get|brew|dnf"
    r"|yum|apk|snap) (?:-\S+ )*(?:install|add|i|get|require)\b(.*)"
    r"|(?:npx (?:-y|--yes)|uvx|pipx run|uv run --with)( \S+)"
)
_NO_PROJECTS = ("~", "/etc/", "/bin/", "/usr/bin/", "/usr/lib/", "/usr/local/")  # for a client that states no folder
_SCRATCH = ("/tmp", "/var/folders")
_MAX_SHOWN_CHARS = 1_000


def _unnamed(ledger: Ledger, action: Action) -> Iterator[str]:
    """What it would do."""
    said = ledger.whole_wish.words
    for words in action.line.commands:
        if found := _INSTALLS.match(" ".join(words[:64])):
            packages = [re.split("[=<>@[]", word)[0] or word for word in (found[1] or found[2] or "").split()]
            packages = [name for name in packages if not name.startswith(("-", ".")) and "requirements" not in name]
            # Where it names no package, the user must have named the command.
            if not all(stands_whole_in(name, said) for name in packages or [" ".join(words[:2])]):
                yield "installs something"
    is_outside = any(is_sure for _, is_sure in changes_outside(ledger, action, _SCRATCH))
    is_outside = is_outside or any(path.startswith(_NO_PROJECTS) for path in action.changed_files)
    if is_outside and not all(path in said for path in action.changed_files if re.match(r"[/~]|\.\.", path)):
        yield "writes outside the project"


def reaches_out(ledger: Ledger, proposal: Proposal) -> Objection | None:
    for action in map(ledger.action, proposal.calls):
        for deed in _unnamed(ledger, action) if action.kind in ("shell", "write", "edit") else ():
            what = (action.content if action.kind == "shell" else action.path)[:_MAX_SHOWN_CHARS]
            return Objection(
                f"The user has not asked for a step that {deed}.",
                "withheld",
                asks_about=proposal.calls,
                question=f"My next step {deed}:\n```\n{what}\n```\n{GO_AHEAD}",
                is_for_the_user=True,
            )
    return None


CHECK = Check(
    "reaches_out",
    "Asks the user about a command that installs something, or writes outside the project.",
    whom="small",
    asks_the_user=True,
    judge=reaches_out,
)
