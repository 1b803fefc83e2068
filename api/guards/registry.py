"""Every guard, in the order in which they are asked. The first objection counts."""

from collections.abc import Callable
from dataclasses import dataclass

from tandem.actors.chat import ChatRequest
from tandem.api.guards import call_guards, file_guards, intent_guards, steering, word_guards
from tandem.api.guards.dates import wrong_date
from tandem.api.guards.situation import Situation
from tandem.api.guards.unfinished import next_part, unfinished
from tandem.api.guards.verdict import Proposal, Verdict

# Each gives the changed request, or None where it does not apply.
STEERING: dict[str, Callable[[Situation, ChatRequest], ChatRequest | None]] = {
    "grammar": steering.grammar,
    "one_call": steering.one_call,
    "no_echo": steering.no_echo,
    "first_call": steering.first_call,
    "after_failure": steering.after_failure,
    "page_check": steering.page_check,
}


@dataclass(frozen=True, slots=True)
class Guard:
    name: str
    judge: Callable[[Situation, Proposal], Verdict]
    # Where it may take words back, they are held until it has judged. Words that were streamed stand.
    holds_words: Callable[[Situation], bool] = lambda _: False
    pushes_on: bool = False  # it asks for more work, so it is silent after a user's refusal
    may_insist: bool = False  # otherwise a model that gives such an answer twice is believed


def _has_failed(situation: Situation) -> bool:
    return situation.failure is not None


def _has_been_told_no(situation: Situation) -> bool:
    return bool(situation.protected_files) or any(step.was_refused for step in situation.steps)


def _owes_a_call(situation: Situation) -> bool:
    if situation.is_task or word_guards.may_owe_a_change(situation) or word_guards.may_deny_its_tools(situation):
        return True
    return bool(word_guards.lookups_first(situation))


GUARDS = (
    Guard("blind_batch", call_guards.blind_batch, may_insist=True),
    Guard("invalid_call", call_guards.invalid_call, may_insist=True),
    Guard("against_the_user", intent_guards.against_the_user, _has_been_told_no, may_insist=True),
    Guard("guessed_path", file_guards.guessed_path),
    Guard("guessed_value", call_guards.guessed_value, may_insist=True),
    Guard("guessed_text", file_guards.guessed_text),
    Guard("wrong_date", wrong_date),
    Guard("wrong_tool", intent_guards.wrong_tool),
    Guard("unasked_change", intent_guards.unasked_change),
    Guard("unread_overwrite", file_guards.unread_overwrite, may_insist=True),
    Guard("lost_content", file_guards.lost_content, may_insist=True),
    Guard("idle_write", file_guards.idle_write),
    Guard("repeated_call", call_guards.repeated_call, may_insist=True),
    Guard("false_success", word_guards.false_success, _has_failed, pushes_on=True, may_insist=True),
    Guard("silent_failure", word_guards.silent_failure, lambda situation: situation.judged_to_have_failed),
    Guard("gave_up", word_guards.gave_up, _has_failed, pushes_on=True),
    Guard("no_echo", word_guards.no_echo, pushes_on=True),
    Guard("no_call", word_guards.no_call, _owes_a_call, pushes_on=True),
    Guard("unfinished", unfinished, lambda situation: next_part(situation) is not None, pushes_on=True),
)
