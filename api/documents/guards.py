"""A profile's switch for each guard and each kind of coaching. A profile that does not name one has its default."""

from typing import Any, Literal

from pydantic import model_validator

from tandem.packages.package import Strict

GuardMode = Literal["on", "shadow", "off"]  # shadow: journaled and counted, but not acted on

# Stored profiles name these. There is nothing left for them to switch.
RETIRED = {
    "after_failure",
    "blind_batch",
    "first_call",
    "gave_up",
    "guessed_path",
    "idle_write",
    "no_call",
    "page_check",
    "silent_failure",
    "unasked_change",
    "unfinished",
    "wrong_date",
    "wrong_tool",
}


class GuardModes(Strict):
    grammar: GuardMode = "on"
    repair: GuardMode = "on"
    against_the_user: GuardMode = "on"
    invalid_call: GuardMode = "on"
    copied_call: GuardMode = "on"
    guessed_value: GuardMode = "on"
    guessed_text: GuardMode = "on"
    unread_overwrite: GuardMode = "on"
    lost_content: GuardMode = "on"
    repeated_call: GuardMode = "on"
    false_success: GuardMode = "on"
    # Coaching, for a model that gets any.
    one_call: GuardMode = "on"
    no_echo: GuardMode = "on"
    look_it_up: GuardMode = "on"
    examples: GuardMode = "on"
    grounding: GuardMode = "on"
    unescape: GuardMode = "on"
    hints: GuardMode = "on"
    survey: GuardMode = "on"
    ask_first: GuardMode = "on"
    only_asked: GuardMode = "on"
    end_loop: GuardMode = "on"
    read_first: GuardMode = "on"
    nothing_done: GuardMode = "on"
    widen: GuardMode = "on"
    reminder: GuardMode = "on"

    @model_validator(mode="before")
    @classmethod
    def _without_retired(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: mode for name, mode in given.items() if name not in RETIRED}
