"""From a check's doubts about a change to a record, to a look, a fact for the model, or a question for the user."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from tandem.api.checks.check import Calls, Objection, Proposal
from tandem.api.checks.small.looks import looks_to_take
from tandem.api.checks.small.question import question_about
from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import keys_in, required_key
from tandem.api.reading.consent import agrees
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import MAY_LOOK
from tandem.api.reading.sentences import described, is_a_question, sentences
from tandem.api.reading.sources import Sources
from tandem.api.reading.terms import terms_of
from tandem.api.reading.wish import Wish

MAX_VALUES = 64  # of one call, that are compared with the chat
ONLY_ASKED = "I have only asked a question. Answer it."  # a doubt that holds the model to words

# Each doubt is a fact by which the model may mend its call, or is empty where only the user can help.
Doubts = Iterator[str]
Doubting = Callable[[Ledger, Sources, Action], Doubts]


def other_values(ledger: Ledger, action: Action) -> list[tuple[str, object]]:
    """All but its ids."""
    ids = set(keys_in(ledger.meanings, action.arguments))
    return [(key, value) for key, value in values_in(action.arguments) if (key, str(value)) not in ids]


def doubts_about_kinds(ledger: Ledger, sources: Sources, action: Action) -> Doubts:
    """The id of one kind of record, where the tools want that of another."""
    others = (tool for tool in ledger.tools.values() if tool.name != action.tool.name)
    kinds = {required_key(ledger.meanings, tool) for tool in others}
    for key, value in keys_in(ledger.meanings, action.arguments)[:MAX_VALUES]:
        columns = {column for one in sources.holding(value) for column, cell in one.row.items() if str(cell) == value}
        are_apart = (terms_of(column) - terms_of(key) and terms_of(key) - terms_of(column) for column in columns)
        if columns and {key, *columns} <= kinds and all(are_apart):
            yield f"{value[:80]} is a {min(columns)}, and no {key}."


def _is_a_change(ledger: Ledger, action: Action) -> bool:
    """Of a record. Files and commands have checks of their own."""
    if action.kind != "other" or action.patched or action.call.name not in ledger.tools or ledger.only_looks(action):
        return False
    return bool(ledger.known_effect(action)) or not ledger.meanings.has(MAY_LOOK, described(action.tool))


def _first_doubt(doubting: Doubting, ledger: Ledger, action: Action) -> str | None:
    """A follow-up such as "and cancel it" leans on what was said before."""

    def doubts_under(wish: Wish) -> list[str]:
        return list(doubting(ledger, Sources(ledger, wish), action))

    doubts = doubts_under(ledger.wish)
    has_history = ledger.whole_wish.words != ledger.wish.words
    if not doubts or (has_history and not doubts_under(ledger.whole_wish)):
        return None
    return next(filter(None, doubts), "")


def _has_asked_for_a_value(ledger: Ledger, proposal: Proposal, changes: list[Action]) -> bool:
    """The model has, beside a call, and nobody has answered."""
    earlier = (message.text for message in ledger.request.messages[ledger.spoken_at :] if message.role == "assistant")
    questions = [one for words in (*earlier, proposal.words) for one in sentences(words) if is_a_question(one)]
    asked = terms_of(" ".join(questions))
    return any(terms_of(key) & asked for action in changes for key in action.arguments)


def looks_alone(doubting: Doubting, ledger: Ledger, proposal: Proposal) -> Calls:
    """Their results may yet give the change behind them its source."""
    looks = list(takewhile(ledger.only_looks, map(ledger.action, proposal.calls)))
    are_new = not any(look.repeats(step) for look in looks for step in ledger.steps)
    is_in_doubt = looks and are_new and doubted(doubting, ledger, proposal)
    return tuple(look.call for look in looks) if is_in_doubt else ()


def doubted(doubting: Doubting, ledger: Ledger, proposal: Proposal) -> Objection | None:
    changes = [action for action in map(ledger.action, proposal.calls) if _is_a_change(ledger, action)]
    found = (_first_doubt(doubting, ledger, action) for action in changes)
    doubts = [doubt for doubt in found if doubt is not None]
    question = question_about(Sources(ledger, ledger.wish), changes) if doubts or (changes and ledger.answers) else ""
    if question and any(question in told and not agrees(ledger.meanings, answer) for _, told, answer in ledger.answers):
        doubts = ["I have not agreed to this change."]  # "No, not 500" names the amount too
    if not doubts:
        return None
    fact = next(filter(None, doubts), "")
    looks = () if fact or ledger.steps or ledger.answers else looks_to_take(ledger)  # one may yet give a source
    if not fact and not looks and _has_asked_for_a_value(ledger, proposal, changes):
        return Objection("Your question has no answer yet, so this change rests on a guess.", "withheld", held_to=())
    return Objection(
        fact or "The user's words do not settle every value of this change.",
        "withheld",
        ask_once=True,
        held_to=() if fact == ONLY_ASKED else looks or None,
        asks_about=proposal.calls,
        question=question,
        is_for_the_user=not fact and not looks,
    )
