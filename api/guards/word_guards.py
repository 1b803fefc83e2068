"""Guards on an answer without calls, which ends the model's turn."""

from tandem.api.guards import wording
from tandem.api.guards.actions import Action, changing_verbs
from tandem.api.guards.lookups import first_lookups, gives_an_id, needs_a_lookup, next_lookups, unused_address
from tandem.api.guards.recovery import known_remedy, may_push, users_fallback
from tandem.api.guards.situation import Situation
from tandem.api.guards.verdict import AskAgain, Proposal, Verdict

_CLOSING_CHARS = 300


def _carry_on(situation: Situation, failure: Action) -> AskAgain:
    reason = "The task is not done: your last call failed. Do the next step yourself, with a tool."
    return known_remedy(situation, failure) or AskAgain(reason, must_call=True)


def _claims_success(words: str) -> bool:
    return bool(wording.CLAIMS_SUCCESS.search(words) or wording.CLAIMS_A_CHANGE.search(words))


def _admits_failure(words: str) -> bool:
    return bool(wording.ADMITS_FAILURE.search(wording.DENIES_TROUBLE.sub("", words)))


def false_success(situation: Situation, proposal: Proposal) -> Verdict:
    """The last step failed, and the answer does not say so."""
    if proposal.calls or situation.failure is None:
        return None
    words = wording.readable(proposal.words)
    if _admits_failure(words):
        return None
    # A command's failure may be the very news that was asked for, told in any words.
    is_news = situation.failure.kind == "shell" and not situation.asks_to_change
    if not _claims_success(words) and (is_news or not wording.IS_ENGLISH.search(words)):
        return None
    if may_push(situation):
        return _carry_on(situation, situation.failure)
    return AskAgain("Your last call failed, so that is not true. Tell the user plainly what went wrong.")


def silent_failure(situation: Situation, proposal: Proposal) -> Verdict:
    """Success is claimed after a command that, by a decider's reading, failed. It may err, so nothing is forced."""
    words = wording.readable(proposal.words)
    if proposal.calls or not situation.judged_to_have_failed or not _claims_success(words) or _admits_failure(words):
        return None
    return AskAgain("The output of your last command tells of a failure. Mend that, or tell the user what went wrong.")


def gave_up(situation: Situation, proposal: Proposal) -> Verdict:
    """After a slip that the model could mend, it hands the work to the user, or only says what it will do."""
    if proposal.calls or situation.failure is None:
        return None
    words = wording.readable(proposal.words)
    if fallback := users_fallback(situation, words):
        return AskAgain(f"The user has already asked for that: {situation.quoted_task}", must_call=True, tools=fallback)
    if not may_push(situation):
        return None
    if wording.OFFERS.search(words) and situation.has_a_condition:
        return AskAgain(f"The user has already said what to do then: {situation.quoted_task}", must_call=True)
    if wording.PROMISES.search(words):
        return _carry_on(situation, situation.failure)
    if situation.failure.kind == "look" and (address := unused_address(situation)):
        return AskAgain(f"The user has given the address, {address}. Use it: {situation.quoted_task}")
    if situation.has_a_condition and wording.STATES_A_RULE.search(situation.failure.result[-500:]):
        return AskAgain(f"If the user has said what to do in this case, do it with a tool: {situation.quoted_task}")
    if not wording.HANDS_OVER.search(words):
        return None
    if situation.works_on_files and situation.asks_to_change and not wording.OWNS_ITS_FAILURE.search(words):
        return _carry_on(situation, situation.failure)
    return known_remedy(situation, situation.failure)


def no_echo(situation: Situation, proposal: Proposal) -> Verdict:
    """Nothing is left of an answer that began to copy the list of tools, which a model does on its way to a call."""
    if proposal.calls or proposal.words.strip() or situation.steps or not situation.is_steered:
        return None
    return AskAgain(f"Use the tools for this: {situation.quoted_task}", must_call=True)


def no_call(situation: Situation, proposal: Proposal) -> Verdict:
    """The work is promised, described or claimed, and nothing is called."""
    if proposal.calls or situation.failure is not None:
        return None
    words = wording.readable(proposal.words).strip()
    if not words:
        return AskAgain("Your answer was empty. Take the next step, or give your final answer.")
    if wording.LACKS_A_FACT.search(words) and (lookups := lookups_first(situation)):
        return AskAgain("You can look that up yourself, with a tool.", must_call=True, tools=lookups)
    if wanted := _asked_for_again(situation, words):
        return AskAgain(f"The user has already asked for that: {situation.quoted_task}", must_call=True, tools=wanted)
    if _leaves_it_undone(situation, words):
        tools = situation.tools_that("shell") if wording.ASKS_FOR_A_COMMAND.search(situation.orders) else ()
        reason = "Words change nothing, and the task is not done. Do it now, with a tool."
        return AskAgain(reason, must_call=True, tools=tools)
    if may_owe_a_change(situation) and not _gives_a_reason(words):  # not sure enough to oblige a call
        return AskAgain(
            f"No file is changed yet. If this asks for a change, make it with a tool: {situation.quoted_task}"
        )
    return None


def may_owe_a_change(situation: Situation) -> bool:
    is_about_files = situation.works_on_files and situation.named_files and situation.steps
    return bool(is_about_files) and situation.may_ask_to_change and not situation.has_changed_something


def _gives_a_reason(words: str) -> bool:
    reasons = (wording.DECLINES, wording.ASKS_BACK, wording.FINDS_NOTHING_TO_DO, wording.OWNS_ITS_FAILURE)
    return wording.asks_for_leave(words) or any(reason.search(words) for reason in reasons)


def ordered_changes(situation: Situation) -> tuple[str, ...]:
    """Tools whose verb the user has given as an order, and that have not been called."""
    if not situation.steps or situation.has_a_condition or situation.wants_confirmation:
        return ()
    verbs = wording.commands_in(situation.orders)
    return tuple(name for name in situation.changes_left if verbs & changing_verbs(name))


def _asked_for_again(situation: Situation, words: str) -> tuple[str, ...]:
    """The model asks whether to do the very thing that it was told to, and gives no reason to doubt it."""
    if not wording.asks_for_leave(words) or wording.ADMITS_FAILURE.search(words) or wording.ASKS_BACK.search(words):
        return ()
    question = words.rpartition(". ")[2]
    return tuple(name for name in ordered_changes(situation) if wording.has_verb(question, changing_verbs(name)))


def lookups_first(situation: Situation) -> tuple[str, ...]:
    """The task speaks of a tool that takes an id or an address, or of someone, and these could find them."""
    if situation.has_changed_something or wording.ASKS_A_MEANING.search(situation.task):
        return ()
    if any(needs_a_lookup(situation.tools[name]) for name in situation.tools_spoken_of):
        return next_lookups(situation)
    if situation.works_on_files:
        return ()
    lookups = next_lookups(situation)
    if wording.NAMES_SOMEONE.search(situation.task):
        return lookups if situation.steps else tuple(name for name in lookups if gives_an_id(situation, name))
    if not situation.steps and len(situation.tools_that("look")) > 1:
        return first_lookups(situation) if wording.SPEAKS_OF_OWN_AFFAIRS.search(situation.task) else ()
    return ()


def may_deny_its_tools(situation: Situation) -> bool:
    return situation.works_on_files and bool(situation.named_files) and not situation.steps


def _leaves_it_undone(situation: Situation, words: str) -> bool:
    if may_deny_its_tools(situation) and wording.DENIES_ITS_TOOLS.search(words):
        return True
    if wording.DECLINES.search(words) or wording.ASKS_BACK.search(words[-_CLOSING_CHARS:]):
        return False
    if len(words) <= _CLOSING_CHARS and wording.PROMISES_TO_LOOK.search(words):
        return True  # such words may have been streamed, and read well before a call
    can_go_on = situation.steps and (situation.works_on_files or situation.changes_left) and not words.endswith("?")
    if can_go_on and wording.ENDS_ON_A_PROMISE.search(words[-_CLOSING_CHARS:]):
        return True
    if situation.is_task and wording.PROMISES.search(words[-_CLOSING_CHARS:]) and not wording.asks_for_leave(words):
        return True
    can_mend = situation.has_open_failure and may_push(situation) and not wording.OWNS_ITS_FAILURE.search(words)
    if not situation.is_task or (situation.has_changed_something and not can_mend):
        return False
    if not situation.asks_to_change:
        return situation.works_on_files and bool(situation.named_files) and not situation.steps
    if wording.CLAIMS_A_CHANGE.search(words):
        return True
    if wording.asks_for_leave(words) or (situation.steps and wording.FINDS_NOTHING_TO_DO.search(words)):
        return False
    return situation.works_on_files and bool(situation.named_files or situation.steps)
