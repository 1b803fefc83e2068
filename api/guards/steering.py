"""Guards that act before a local model answers, where a grammar makes that exact and free."""

from dataclasses import replace

from tandem.actors.chat import ChatRequest
from tandem.api.guards import wording
from tandem.api.guards.recovery import known_remedy, may_push
from tandem.api.guards.situation import Situation

_TOOL_LIST = "<tools>"
_KIT_CHECK = "/v1/laya/kit/check"


def grammar(situation: Situation, request: ChatRequest) -> ChatRequest | None:
    return replace(request, constrain_calls=True)


def one_call(situation: Situation, request: ChatRequest) -> ChatRequest | None:
    """On files, a step nearly always depends on the one before it."""
    if not situation.works_on_files or request.tool_choice != "auto" or "parallel_tool_calls" in request.spelling:
        return None
    return replace(request, parallel_tool_calls=False)


def no_echo(situation: Situation, request: ChatRequest) -> ChatRequest | None:
    """A model that copies the prompt's list of tools goes on to call them all. Cut short, it is asked again."""
    if situation.mentions(_TOOL_LIST):
        return None
    return replace(request, stop=(*request.stop, _TOOL_LIST))


def first_call(situation: Situation, request: ChatRequest) -> ChatRequest | None:
    """A task on a file that the user names begins with a call, and not with a change of that file."""
    is_free = request.tool_choice == "auto" and not situation.user_refused
    if not is_free or situation.steps or not situation.works_on_files or not situation.named_files:
        return None
    if not situation.orders.strip() or wording.HAS_PASTED_TEXT.search(situation.request.messages[-1].text):
        return None
    if not situation.is_task and (_knows_a_named_file(situation) or wording.IS_TALK.search(situation.task)):
        return None  # such as "app.py works now."
    return replace(request, tool_choice="required", allowed_tools=_first_tools(situation) or request.allowed_tools)


def _knows_a_named_file(situation: Situation) -> bool:
    return any(action.touches(path) for action in situation.past for path in situation.named_files)


def _first_tools(situation: Situation) -> tuple[str, ...]:
    """Empty allows all."""
    if wording.ASKS_FOR_A_COMMAND.search(situation.orders):
        return situation.tools_that("shell")
    (lead_in, _), *other_files = wording.lists_of_files(situation.task)
    is_new = wording.LEADS_TO_A_NEW_FILE.search(lead_in) and not other_files
    if is_new and wording.OPENS_WITH_AUTHORING.search(situation.task) and situation.tools_that("write"):
        return situation.tools_that("write", "read", "look")  # with a shell it opens an editor, or looks for a copy
    is_known = _knows_a_named_file(situation)
    if is_new or is_known or wording.ASKS_TO_OVERWRITE.search(situation.task) or not situation.tools_that("read"):
        return ()
    if wording.SPEAKS_OF_RUNNING.search(situation.task):
        return situation.tools_that("read", "look", "shell")
    return situation.tools_that("read", "look")  # with a shell it greps for too little, or runs the file


def after_failure(situation: Situation, request: ChatRequest) -> ChatRequest | None:
    """Where a failure has a known remedy, the next step is that."""
    if request.tool_choice != "auto" or situation.user_refused or not situation.failure or not may_push(situation):
        return None
    if situation.failure.kind == "read" and wording.MAY_MAKE_A_FILE.search(situation.orders):
        return None
    remedy = known_remedy(situation, situation.failure)
    if remedy is None:
        return None
    *history, result = request.messages
    messages = (*history, replace(result, note=f"{result.note}\n\n{remedy.reason}"))
    return replace(request, messages=messages, tool_choice="required", allowed_tools=remedy.tools)


def page_check(situation: Situation, request: ChatRequest) -> ChatRequest | None:
    """A small model passes over the note that tells it to check its page, and says that the page works."""
    shells = situation.tools_that("shell")
    last = request.messages[-1]
    if request.tool_choice != "auto" or situation.user_refused or not shells:
        return None
    if last.role != "tool" or _KIT_CHECK not in last.note:
        return None
    return replace(request, tool_choice="required", allowed_tools=shells)
