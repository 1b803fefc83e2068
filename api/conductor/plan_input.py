"""All that is known of a turn once its session has been found."""

from dataclasses import dataclass

from tandem.actors.chat.request import ChatRequest
from tandem.actors.messages.store import Session
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.history import History
from tandem.api.conductor.lean import Ration, lean_policy
from tandem.api.conductor.sessions import Fallbacks
from tandem.api.documents.profiles import Profile
from tandem.api.documents.router import TurnClass
from tandem.api.documents.whole import Documents


@dataclass(frozen=True, slots=True)
class PlanInput:
    request: ChatRequest
    caller: Caller
    documents: Documents
    profile: Profile
    history: History
    session: Session
    fingerprint: str
    is_planned: bool  # the session was saved for this very history
    has_new_words: bool  # the user has spoken since the session was last saved
    words: tuple[str, ...]  # the user's latest few messages, oldest first
    keep: bool
    ration: Ration
    context_tokens: int | None
    is_opening: bool  # no answer has been given yet
    fallbacks: Fallbacks  # filled as the turn is planned

    @property
    def last_place(self) -> int:
        return len(self.history.chain) - 1

    @property
    def last_role(self) -> str:
        return self.request.messages[self.history.indexes[-1]].role

    def turn_class(self, name: str) -> TurnClass | None:
        found = self.documents.router.classes.get(name)
        if found and self.ration.lean:
            policy = lean_policy(name, found.policy, has_tools=bool(self.request.tools))
            return found.model_copy(update={"policy": policy})
        return found
