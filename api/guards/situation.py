"""A chat's history as the guards read it. Each part is worked out when a guard first asks for it."""

from functools import cached_property

from tandem.actors.chat import ChatMessage, ChatRequest, ToolCall
from tandem.api.conductor.abilities import name_words
from tandem.api.conductor.words import users_words
from tandem.api.guards import wording
from tandem.api.guards.actions import Action, Kind, changing_verbs, kind_of

MAX_MESSAGES_READ = 400  # the latest
_QUOTED_TASK_CHARS = 300

_VAGUE = {"get", "set", "add", "write", "create", "make", "list", "find", "send"}
_VAGUE |= {"to", "of", "by", "for", "in", "and", "a"}


def telling_words(tool_name: str) -> set[str]:
    return wording.words_in(" ".join(name_words(tool_name))) - _VAGUE


def _has_own_words(message: ChatMessage) -> bool:
    words = users_words(message.text)
    return bool(words) and not wording.INTERRUPTS.match(words)


class Situation:
    def __init__(self, request: ChatRequest) -> None:
        self.request = request
        self.tools = {tool.name: tool for tool in request.callable_tools}
        self.judged_to_have_failed = False  # a decider's word on the latest step, where rules could not tell
        self.is_steered = False  # the model is local, and the guards have changed its request
        self._messages = request.messages[-MAX_MESSAGES_READ:]
        spoken = [place for place, message in enumerate(self._messages) if message.role == "user"]
        # Clients also send reminders, and images that a tool returned, as the user.
        self._spoken_at = next((place for place in reversed(spoken) if _has_own_words(self._messages[place])), -1)

    @cached_property
    def task(self) -> str:
        """The user's latest words."""
        if self._spoken_at < 0:
            return ""
        return wording.readable(users_words(self._messages[self._spoken_at].text))

    @property
    def quoted_task(self) -> str:
        """Its end, for a retry: a small model acts on what it read last."""
        return self.task[-_QUOTED_TASK_CHARS:]

    @cached_property
    def whole_task(self) -> str:
        """With its middle and the client's reminders, which may forbid things."""
        if self._spoken_at < 0:
            return ""
        said = (message.text for message in self._messages[self._spoken_at :] if message.role == "user")
        return wording.readable("\n".join(map(wording.readable, said)))

    @cached_property
    def orders(self) -> str:
        return wording.orders_in(self.task)

    @property
    def is_question(self) -> bool:
        return self.task.endswith("?") and not self.orders.strip()

    @cached_property
    def asks_to_change(self) -> bool:
        """The user's verb says so, or the model has understood it so."""
        has_tried_to = any(step.kind in ("write", "edit") for step in self.steps) and not self.is_question
        return has_tried_to or wording.ASKS_TO_CHANGE.search(self.orders) is not None

    @cached_property
    def may_ask_to_change(self) -> bool:
        return self.asks_to_change or wording.GIVES_AN_ORDER.search(self.orders) is not None

    @cached_property
    def has_a_condition(self) -> bool:
        return wording.HAS_A_CONDITION.search(self.task) is not None

    @cached_property
    def named_files(self) -> list[str]:
        return wording.FILE_NAME.findall(self.task)

    @cached_property
    def protected_files(self) -> list[str]:
        """Those that the user says to leave as they are."""
        said = (kept or untouched for kept, untouched in wording.PROTECTS.findall(self.whole_task))
        return list(filter(wording.FILE_NAME.fullmatch, said))

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind_of(tool) for name, tool in self.tools.items()}

    def tools_that(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple(name for name, kind in self.kinds.items() if kind in kinds)

    @property
    def works_on_files(self) -> bool:
        return bool(self.tools_that("shell", "write", "edit"))

    def action(self, call: ToolCall, result: str = "") -> Action:
        return Action(call, self.tools.get(call.name), self.kinds.get(call.name, "other"), result)

    @cached_property
    def _placed_actions(self) -> list[tuple[int, Action]]:
        """Each with the place of the answer that made it."""
        placed = []
        open_calls: dict[str, tuple[int, ToolCall]] = {}
        for place, message in enumerate(self._messages):
            open_calls |= {call.id: (place, call) for call in message.tool_calls}
            if message.role == "tool" and message.tool_call_id in open_calls:
                made_at, call = open_calls[message.tool_call_id]
                placed.append((made_at, self.action(call, message.text)))
        return placed

    @cached_property
    def past(self) -> list[Action]:
        return [action for _, action in self._placed_actions]

    @cached_property
    def steps(self) -> list[Action]:
        """Since the user last spoke."""
        return [action for place, action in self._placed_actions if place > self._spoken_at]

    @cached_property
    def failure(self) -> Action | None:
        """Among the calls of the latest answer."""
        if not self.steps:
            return None
        latest = self._placed_actions[-1][0]
        failure = next((action for place, action in self._placed_actions if place == latest and action.failed), None)
        if failure and failure.kind == "shell" and failure.only_looks and self.has_changed_something:
            return None  # such as `ls`, to see that a file is gone
        return failure

    @cached_property
    def wants_words(self) -> bool:
        return wording.ASKS_FOR_WORDS.search(self.task) is not None

    @cached_property
    def wants_confirmation(self) -> bool:
        """The user, or the system prompt, speaks of asking first."""
        systems = (wording.readable(message.text) for message in self.request.messages if message.role == "system")
        return any(wording.ASKS_TO_CONFIRM.search(text) for text in (self.whole_task, *systems))

    @cached_property
    def source_files(self) -> list[str]:
        """As a.txt is in "find the total in a.txt and write it to b.txt"."""
        lists = wording.lists_of_files(self.task)
        if len(lists) != 2 or wording.ASKS_TO_ALTER.search(self.task.replace("add up", "")):
            return []
        (to_source, sources), (to_target, targets) = lists
        if wording.LEADS_TO_A_SOURCE.search(to_source) and wording.LEADS_TO_A_TARGET.search(to_target):
            return [path for path in sources if path not in targets and not wording.ASKS_TO_DELETE.search(self.task)]
        return []

    @cached_property
    def user_refused(self) -> bool:
        if self.wants_words or wording.REFUSES.search(self.task):
            return True
        if wording.PROHIBITS_CHANGES.search(self.whole_task):
            return True
        # Some clients send the user's reason for a refusal as a message of its own.
        return any(action.was_refused for action in self.steps or self.past[-1:])

    @property
    def has_changed_something(self) -> bool:
        return any(not step.only_looks and not step.failed for step in self.steps)

    @property
    def has_open_failure(self) -> bool:
        """The latest step that did more than look has failed."""
        return next((step.failed for step in reversed(self.steps) if not step.only_looks), False)

    @cached_property
    def is_task(self) -> bool:
        """The user asks for something to be done, and the tools look fit for it."""
        if not self.asks_to_change and not wording.ASKS_TO_LOOK.search(self.orders):
            return False
        if self.works_on_files or self.steps:
            return True
        return bool(self.tools_spoken_of)

    @cached_property
    def tools_spoken_of(self) -> list[str]:
        """Those with a telling word of their name in the task."""
        words = wording.words_in(self.task)
        return [name for name in self.tools if words & telling_words(name)]

    @cached_property
    def changes_spoken_of(self) -> list[str]:
        """Tools whose verb is in the task in any form, as in "it should be refunded"."""
        return [name for name in self.tools_that("other") if wording.has_verb(self.task, changing_verbs(name))]

    @property
    def changes_left(self) -> tuple[str, ...]:
        called = {step.call.name for step in self.steps}
        return tuple(name for name in self.changes_spoken_of if name not in called)

    def mentions(self, text: str) -> bool:
        """Whether the model can have it from anywhere but its own head."""
        text = text.casefold()
        sources = (
            message.text + message.note for message in reversed(self.request.messages) if message.role != "assistant"
        )
        return any(text in source.casefold() for source in sources) or text in repr(self.request.tools).casefold()
