"""An edit that looks for a text which the file lacks, as it has just been read from end to end."""

from itertools import takewhile

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.ledger import Ledger

_MAX_QUOTED_CHARS = 400


def guessed_text(ledger: Ledger, proposal: Proposal) -> Objection | None:
    for action in map(ledger.action, proposal.calls[:1]):
        if action.kind != "edit" or not action.path:
            continue
        unchanged = takewhile(lambda step: step.failed or ledger.only_looks(step), reversed(ledger.steps))
        read = next((step for step in unchanged if ledger.same_file(step.read_file, action.path)), None)
        if read is None or read.failed or not read.shows_all:
            continue
        # Some tools forgive other indentation, and some files have numbers where a client puts a line's.
        holds = "".join((read.result.output + read.message.text).split())
        # Of a list of edits, a later one may look for what an earlier one wrote.
        if any("".join(old.split()) not in holds for old, _ in action.replacements[:1]):
            content = f" It holds:\n{read.result.output}" if len(read.result.output) <= _MAX_QUOTED_CHARS else ""
            return Objection(f"{action.path[:200]} does not hold the text to be replaced.{content}", ask_once=True)
    return None


CHECK = Check("guessed_text", "Objects to an edit of text that the file does not have.", judge=guessed_text)
