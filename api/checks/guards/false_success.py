"""A claim that the work is done, after the last change or test has failed, or when nothing was changed."""

from tandem.api.checks.check import Check, Objection, Proposal, final_words
from tandem.api.reading.consent import agrees
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ADMITS, CLAIMS, FAILS, MAY_ORDER, Meanings
from tandem.api.reading.outputs import text_to_judge
from tandem.api.reading.results import Step
from tandem.api.reading.sentences import is_a_question, sentences


def _has_failed(ledger: Ledger, step: Step) -> bool:
    """A decider reads the output of a command whose client gives no exit code."""
    is_unread = step.kind == "shell" and step.outcome == "unknown" and step.exit_code is None and step.result.output
    return step.failed or bool(is_unread and ledger.meanings.has(FAILS, text_to_judge(step.result.output)))


def _accepts_an_offer(ledger: Ledger) -> bool:
    """After earlier changes, the model may have offered only to tell of those."""
    messages = ledger.request.messages
    offer = messages[ledger.asked_at - 1] if ledger.asked_at > 0 else None
    if not offer or offer.role != "assistant" or not is_a_question(offer.text):
        return False
    has_only_looked = all(step.failed or ledger.only_looks(step) for step in reversed(ledger.past))
    return has_only_looked and agrees(ledger.meanings, ledger.task) and ledger.whole_wish.has(MAY_ORDER)


def evidence_against_success(ledger: Ledger) -> str | None:
    attempts = (step for step in reversed(ledger.steps) if step.line.runs_tests or not ledger.only_looks(step))
    if (last := next(attempts, None)) and _has_failed(ledger, last):
        return f"The last call of `{last.call.name[:80]}` failed."
    is_about_a_paste = "```" in ledger.task  # the answer itself may be the change
    if is_about_a_paste or not (ledger.task_has(MAY_ORDER) or _accepts_an_offer(ledger)):
        return None
    if not ledger.has_changed_anything():
        return "No call has changed anything since the user's last message."
    return None


def _admits(meanings: Meanings, words: str) -> bool:
    return meanings.any_has(ADMITS, sentences(words))


def claims_success(meanings: Meanings, words: str) -> bool:
    return meanings.any_has(CLAIMS, sentences(words)) and not _admits(meanings, words)


def false_success(ledger: Ledger, proposal: Proposal) -> Objection | None:
    words = final_words(ledger, proposal)
    if words is None or not (fact := evidence_against_success(ledger)):
        return None
    if claims_success(ledger.meanings, words):
        return Objection(fact, "marked")
    # Once told, a model may put its claim in other words, which the decider misses.
    if CHECK.name in proposal.was_told_by and not is_a_question(words) and not _admits(ledger.meanings, words):
        plain = ledger.wish.language.unchanged if ledger.has_only_looked() else fact
        return Objection(plain, "marked", is_for_the_user=True)
    return None


CHECK = Check(
    "false_success",
    "Objects to a claim of success after a failure, or when nothing was changed.",
    judge=false_success,
    holds_words=evidence_against_success,
)
