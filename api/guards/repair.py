"""Mends the slips in an answer that have one meaning. The guards ask again about the rest."""

from collections.abc import Mapping

from tandem.actors.chat import Tool
from tandem.api.guards.mend_calls import mended_calls
from tandem.api.guards.stray_calls import OPENINGS, calls_in, markup_start
from tandem.api.guards.verdict import Proposal


def repaired(proposal: Proposal, reasoning: str, tools: Mapping[str, Tool], *, wants_words: bool = False) -> Proposal:
    """Not for an answer that was cut. Of reasoning, a call counts only if nothing follows it."""
    if not proposal.calls and not (wants_words and not proposal.words.lstrip().startswith(OPENINGS)):
        text = proposal.words
        if not text.strip() and (start := markup_start(reasoning)) is not None:
            text = reasoning[start:]
        proposal = calls_in(text, tools) or proposal
    return Proposal(proposal.words, mended_calls(proposal.calls, tools))
