"""Every check but the owner's rules, in the order of running. Switches and the dashboard's list come from here."""

from importlib import import_module

from tandem.api.checks.check import Check

_MODULES = (
    "guards.grammar",
    "guards.repair",
    "guards.against_the_user",
    "guards.invalid_call",
    "guards.copied_call",
    "guards.guessed_value",
    "guards.guessed_text",
    "guards.unread_overwrite",
    "guards.lost_content",
    "guards.repeated_call",
    "guards.false_success",
    "coaching.one_call",
    "coaching.no_echo",
    "coaching.unescape",
    "coaching.read_first",
    "coaching.look_it_up",
    "coaching.hints",
    "coaching.reminder",
    "coaching.grounding",
    "coaching.ask_first",
    "coaching.end_loop",
    "coaching.only_asked",
    "coaching.nothing_done",
    "coaching.survey",  # from here on, a message's place in the request is no longer the ledger's
    "coaching.widen",
    "coaching.examples",
)
_CHECKS: list[Check] = [import_module(f"{__package__}.{module}").CHECK for module in _MODULES]
CHECKS = {check.name: check for check in _CHECKS}
