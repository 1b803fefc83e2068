"""A call whose form has a slip with only one meaning."""

from dataclasses import replace

from tandem.api.checks.check import Check, Proposal
from tandem.api.checks.repair.mend_calls import mended_call
from tandem.api.checks.repair.quotations import quotes_a_call
from tandem.api.checks.repair.stray_calls import calls_in, markup_start
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ORDERS, TALKS


def _is_only_shown(ledger: Ledger, found: Proposal, text: str) -> bool:
    """It is a quotation; or a change, in a code block, for a user who has only asked something."""
    if quotes_a_call(text, ledger):
        return True
    if not text.lstrip().startswith("```") or all(map(ledger.only_looks, map(ledger.action, found.calls))):
        return False
    return ledger.task_has(TALKS) and not ledger.task_has(ORDERS)


def repair(ledger: Ledger, proposal: Proposal) -> Proposal:
    """Of reasoning, a call counts only if nothing follows it."""
    text = proposal.words
    if not text.strip() and (start := markup_start(proposal.reasoning)) is not None:
        text = proposal.reasoning[start:]
    found = None if proposal.calls or ledger.request.response_schema else calls_in(text, ledger.tools)
    if found and not _is_only_shown(ledger, found, text):
        proposal = found
    return replace(proposal, calls=tuple(mended_call(call, ledger.tools) for call in proposal.calls))


CHECK = Check("repair", "Mends a call whose form has a slip with only one meaning.", mend=repair)
