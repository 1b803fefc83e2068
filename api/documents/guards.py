"""A profile's switch for each guard. A stored profile that does not name one has its default."""

from typing import Literal

from tandem.packages.package import Strict

GuardMode = Literal["on", "shadow", "off"]  # shadow: journaled and counted, but not acted on


class GuardModes(Strict):
    grammar: GuardMode = "on"
    one_call: GuardMode = "on"
    no_echo: GuardMode = "on"
    first_call: GuardMode = "on"
    after_failure: GuardMode = "on"
    page_check: GuardMode = "on"
    repair: GuardMode = "on"
    blind_batch: GuardMode = "on"
    invalid_call: GuardMode = "on"
    against_the_user: GuardMode = "on"
    guessed_path: GuardMode = "on"
    guessed_value: GuardMode = "on"
    guessed_text: GuardMode = "on"
    wrong_date: GuardMode = "on"
    wrong_tool: GuardMode = "on"
    unasked_change: GuardMode = "on"
    unread_overwrite: GuardMode = "on"
    lost_content: GuardMode = "on"
    idle_write: GuardMode = "on"
    repeated_call: GuardMode = "on"
    false_success: GuardMode = "on"
    silent_failure: GuardMode = "on"
    gave_up: GuardMode = "on"
    no_call: GuardMode = "on"
    unfinished: GuardMode = "on"
