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
    "guards.guessed_change",
    "guards.guessed_text",
    "guards.unread_overwrite",
    "guards.lost_content",
    "guards.repeated_call",
    "guards.false_success",
    "small.one_call",
    "small.no_echo",
    "small.unescape",
    "small.written_calls",
    "small.read_first",
    "small.stated_form",
    "small.take_back",
    "small.look_it_up",
    "small.list_first",
    "small.grounding",
    "small.broken_syntax",
    "small.end_loop",
    "coaching.widen",
    "coaching.needs_source",
    "coaching.resume",
    "small.stray_change",
    "small.led_change",
    "small.reaches_out",
    "small.nothing_changed",
    "small.clean_words",
    "coaching.worked_out",
    "coaching.reminder",
    "coaching.ask_first",
    "coaching.greedy",
    "jobs.unchecked_edit",
    "jobs.show_little",
    "jobs.small_jobs",  # from here on, a message's place in the request is no longer the ledger's
    "coaching.examples",
)
_CHECKS: list[Check] = [import_module(f"{__package__}.{module}").CHECK for module in _MODULES]
CHECKS = {check.name: check for check in _CHECKS}
