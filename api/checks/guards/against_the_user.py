"""A call that the user has refused, or a change to a file that the user has said to leave alone."""

import posixpath
import re

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.consent import WITHHELD, agrees
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import FORBIDS, MAY_ORDER, ORDERS, Meanings
from tandem.api.reading.sentences import clauses_about, is_a_question
from tandem.api.reading.words import own_words

_MAX_FILES = 32  # of one call


def forbids(meanings: Meanings, clauses: list[str]) -> bool:
    """Two questions must agree, since a wrong yes stops the work that the user has asked for."""
    return any(meanings.any_has(FORBIDS, [one]) and not meanings.any_has(ORDERS, [one]) for one in clauses)


def _names_of(ledger: Ledger, path: str) -> list[str]:
    """People call a file by its last part, which is sure only while the chat shows no other of that name."""
    name = posixpath.basename(path)
    tails = [path.split("/", skipped)[-1] for skipped in range(path.count("/") + 1)]
    names = [tail for tail in tails if ledger.same_file(tail, path)]
    if len(names) == 1 and posixpath.isabs(path):  # it is outside the project
        return names
    texts = (text for step in ledger.past for text in (step.call.arguments, step.message.text) if name in text)
    seen = {word for text in texts for word in re.findall(r"[\w./-]+", text) if posixpath.basename(word) == name}
    return tails if all(ledger.same_file(word, path) for word in seen) else names


def _is_protected(ledger: Ledger, path: str) -> bool:
    """However long ago that was said, until the user says something else of the file, or agrees to a change."""
    name, names, reply = posixpath.basename(path), None, ""
    for message in reversed(ledger.request.messages):
        if name and name in message.text and message.role == "user":
            names = names or _names_of(ledger, path)
            clauses = [clause for one in names for clause in clauses_about(one, own_words(message))]
            if forbids(ledger.meanings, clauses):
                return True
            has_statement = not all(map(is_a_question, clauses))
            if has_statement or ledger.meanings.any_has(MAY_ORDER, clauses):
                return False
        elif reply and name in message.text and message.role == "assistant":
            is_asked = is_a_question(message.text) or WITHHELD in message.text
            if is_asked and agrees(ledger.meanings, reply):
                return False
        if message.role != "tool":
            reply = own_words(message)
    return False


def against_the_user(ledger: Ledger, proposal: Proposal) -> Objection | None:
    refused = [step for step in ledger.steps if step.was_refused] if proposal.calls else []
    for action in map(ledger.action, proposal.calls):
        if any(map(action.repeats, refused)) and not ledger.only_looks(action):
            return Objection(f"The user has refused this call of `{action.call.name[:80]}`.", "withheld")
        for path in action.changed_files[:_MAX_FILES]:
            if ledger.only_looks(action):
                break
            if any(ledger.same_file(path, other) for step in refused for other in step.changed_files):
                return Objection(f"The user has refused a change to {path[:200]}.", "withheld")
            if _is_protected(ledger, posixpath.normpath(path)):
                return Objection(f"The user has said to leave {path[:200]} as it is.", "withheld")
    return None


CHECK = Check(
    "against_the_user",
    "Objects to a call that the user has refused, or a change to a file that is to be left alone.",
    binds_tandem=True,
    judge=against_the_user,
)
