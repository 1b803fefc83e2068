"""The change that Tandem has put off for a look, which a small model then only talks about.

The user is asked about it, with the id that the look has found. Tandem never makes it unasked.
"""

from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ToolCall, new_call_id
from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.coaching.needs_source import has_a_source
from tandem.api.checks.small.guesses import unknown_references
from tandem.api.checks.small.question import question_about
from tandem.api.reading.actions import Action
from tandem.api.reading.arguments import keys_in
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ADMITS, MAY_CLAIM
from tandem.api.reading.sentences import is_a_question, sentences
from tandem.api.reading.sources import Sources
from tandem.api.reading.terms import stands_whole_in

_MAX_ROWS = 32  # that are tried
_MAX_CHANGES = 4  # that were put off


def is_left_undone(ledger: Ledger) -> bool:
    return bool(ledger.put_off) and not ledger.answers and ledger.has_only_looked()


def _with_the_right_id(ledger: Ledger, sources: Sources, change: Action, words: str) -> list[Action]:
    """For each row that the request means, or that the words name. Empty unless those and every value are settled."""
    keys = {key for key, _ in keys_in(ledger.meanings, change.arguments)} & change.arguments.keys()
    if len(keys) != 1 or len(sources.rows) > _MAX_ROWS:
        return []
    (key,) = keys
    ids = {str(found.row[key]): found.row[key] for found in sources.rows if key in found.row}
    ids = {text: one for text, one in ids.items() if stands_whole_in(text, words)} or ids
    calls = (replace(change.call, arguments=to_json(change.arguments | {key: one})) for one in ids.values())
    tried = (action for action in map(ledger.action, calls) if not unknown_references(ledger, action))
    settled = [action for action in tried if has_a_source(ledger, action)]
    return settled if len(settled) == 1 or sources.wish.is_about_all else []


def resume(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A question of the model's stands, as does its word that the change cannot be made."""
    words = proposal.words
    if proposal.calls or not is_left_undone(ledger) or len(ledger.put_off) > _MAX_CHANGES:
        return None
    if any(map(is_a_question, sentences(words))) or ledger.meanings.any_has(ADMITS, sentences(words)):
        return None
    sources = Sources(ledger, ledger.wish)
    mended = [_with_the_right_id(ledger, sources, ledger.action(call), words) for call in ledger.put_off]
    if not all(mended):
        return None
    distinct = dict.fromkeys((action.call.name, action.call.arguments) for actions in mended for action in actions)
    calls = tuple(ToolCall(new_call_id(), name, arguments) for name, arguments in distinct)
    question = question_about(sources, list(map(ledger.action, calls)))
    may_claim = ledger.meanings.any_has(MAY_CLAIM, sentences(words))
    return Objection(
        "The change that waited for a look has not been made.",
        "withheld",
        asks_about=calls,
        question=question if may_claim else f"{ledger.wish.language.unchanged} {question}",
        keeps_words=not may_claim,
        is_for_the_user=True,
    )


CHECK = Check(
    "resume",
    "Asks the user about a change that waited for a look, if the model then only talks.",
    whom="coached",
    follows_a_lead=True,
    asks_the_user=True,
    holds_words=is_left_undone,
    judge=resume,
)
