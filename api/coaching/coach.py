"""One turn's coaching: what Tandem looks at itself, how it changes the request, and how it asks again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.api.coaching.checks import nothing_done
from tandem.api.coaching.looks import looking_tools, read_first, unguessed, widen
from tandem.api.coaching.steering import STEERING
from tandem.api.coaching.survey import survey
from tandem.api.guards.review import Review
from tandem.api.guards.rules.claims import evidence_against_success
from tandem.api.guards.verdict import Objection, Proposal


@dataclass(frozen=True, slots=True)
class Coach:
    review: Review

    async def own_looks(self) -> tuple[ToolCall, ...]:
        """Calls that go to the client before the model is asked."""
        ledger = self.review.ledger
        return await self._looks("survey", partial(survey, ledger)) or await self._looks(
            "widen", partial(widen, ledger)
        )

    async def looks_in_place_of(self, proposal: Proposal) -> tuple[ToolCall, ...]:
        ledger = self.review.ledger
        reads = await self._looks("read_first", partial(read_first, ledger, proposal))
        return reads or await self._looks("look_it_up", partial(unguessed, ledger, proposal))

    async def _looks(self, name: str, find: Callable[[], tuple[ToolCall, ...]]) -> tuple[ToolCall, ...]:
        if not self._is_choice_free or not self.review.has(name):
            return ()
        calls = await self.review.ledger.settled(find)
        if not calls or not self.review.acts(name):
            return ()
        self.review.report(name, "looked", "", calls)
        return calls

    @property
    def _is_choice_free(self) -> bool:
        request = self.review.ledger.request
        return request.tool_choice == "auto" and not request.allowed_tools and not request.response_schema

    async def steered(self, request: ChatRequest) -> ChatRequest:
        ledger = self.review.ledger
        for name, steer in STEERING.items():
            if self.review.is_on(name) and (changed := await ledger.settled(partial(steer, ledger, request))):
                self.review.report(name, "steered")
                request = changed
        return request

    async def holds_words(self) -> bool:
        """They wait only where they may be taken back."""
        ledger, is_on = self.review.ledger, self.review.is_on
        if is_on("false_success") and await ledger.settled(lambda: bool(evidence_against_success(ledger))):
            return True
        return is_on("nothing_done") and bool(await ledger.settled(partial(nothing_done, ledger, Proposal(""))))

    async def held_to_a_look(self, request: ChatRequest, objection: Objection) -> ChatRequest | None:
        """The same request again, which only a tool that looks may answer."""
        if not objection.held_to or not self._is_choice_free:
            return None
        ledger = self.review.ledger
        harmless = {tool.name for tool in await ledger.settled(partial(looking_tools, ledger))}
        looks = tuple(name for name in objection.held_to if name in harmless)
        return (
            replace(request, tool_choice="required", allowed_tools=looks, parallel_tool_calls=False) if looks else None
        )

    def holds_to_words(self, objection: Objection) -> bool:
        return objection.held_to == () and self._is_choice_free
