"""The guard on an answer that says the work is done."""

from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import ADMITS, CLAIMS, FAILS, MAY_ORDER, Meanings
from tandem.api.facts.results import Step
from tandem.api.facts.runs import read_run, text_to_judge
from tandem.api.facts.sentences import sentences
from tandem.api.guards.verdict import Objection, Proposal


def _has_failed(ledger: Ledger, step: Step) -> bool:
    """A decider reads the output of a command whose client gives no exit code."""
    if step.failed or step.kind != "shell" or step.exit_code is not None or read_run(step.result.text).certain:
        return step.failed
    return bool(step.result.text.strip()) and ledger.meanings.any_has(FAILS, [text_to_judge(step.result.text)])


def evidence_against_success(ledger: Ledger) -> str | None:
    attempts = (step for step in reversed(ledger.steps) if step.command.runs_tests or not ledger.only_looks(step))
    if (last := next(attempts, None)) and _has_failed(ledger, last):
        return f"The last call of `{last.call.name[:80]}` failed."
    is_about_a_paste = "```" in ledger.task  # the answer itself may be the change
    if is_about_a_paste or not ledger.task_has(MAY_ORDER):
        return None
    if all(step.failed or ledger.only_looks(step) for step in reversed(ledger.steps)):
        return "No call has changed anything since the user's last message."
    return None


def claims_success(meanings: Meanings, words: str) -> bool:
    said = sentences(words)
    return meanings.any_has(CLAIMS, said) and not meanings.any_has(ADMITS, said)


def false_success(ledger: Ledger, proposal: Proposal) -> Objection | None:
    if proposal.calls or not (fact := evidence_against_success(ledger)):
        return None
    return Objection(fact, "marked") if claims_success(ledger.meanings, proposal.words) else None
