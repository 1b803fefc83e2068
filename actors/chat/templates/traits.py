"""What a chat template can do. That is found by trying it, never by the model's name."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from jinja2 import TemplateError

from tandem.actors.chat.dialects.base import THINK_TAGS, Dialect, Reasoning
from tandem.actors.chat.dialects.built_in import BuiltIn
from tandem.actors.chat.dialects.registry import dialect_of_calls, dialect_of_prompt, reasoning_in
from tandem.actors.chat.prefixes import shared_text
from tandem.actors.chat.request import Json
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.errors import StartupError, first_line

TEMPLATE_ERRORS = (TemplateError, TypeError, ValueError, LookupError, AttributeError, RecursionError)

_KEY_SCHEMA = {"type": "string", "description": "A key."}
_PARAMETERS = {"type": "object", "properties": {"key": _KEY_SCHEMA}, "required": ["key"]}
_TOOLS = [{"type": "function", "function": {"name": "probe", "description": "probe-tool", "parameters": _PARAMETERS}}]
_USER = {"role": "user", "content": "probe-user"}
_ANSWER = {"role": "assistant", "content": "probe-answer"}
_SYSTEM = {"role": "system", "content": "probe-system"}


@dataclass(frozen=True, slots=True)
class Renderer:
    source: TemplateSource
    needs_tool_list: bool = False  # even an empty one
    needs_parts: bool = False  # it cannot show content that is a string

    def __call__(
        self,
        messages: list[Json],
        tools: list[Json],
        *,
        answer: bool = True,
        date: datetime | None = None,
        **variables: Any,
    ) -> str:
        if self.needs_parts:
            messages = [message | {"content": _as_parts(message["content"])} for message in messages]
        listed = tools if tools or self.needs_tool_list else None
        return self.source.render(
            messages, listed, date or datetime.now(), variables | {"add_generation_prompt": answer}
        )

    def tried(self, messages: list[Json], tools: list[Json] | None = None, **variables: Any) -> str:
        try:
            return self(messages, tools or [], **variables)
        except TEMPLATE_ERRORS:
            return ""


@dataclass(frozen=True, slots=True)
class TemplateTraits:
    render: Renderer
    dialect: Dialect
    can_think: bool
    thinking_changes_beginning: bool  # so a chat that switches it has its history read again
    thinks_by_instruction: bool  # it has no switch: its own system prompt tells the model to think
    reasons_in_content: bool  # past reasoning stands there, between its markers
    takes_system: bool
    takes_lone_system: bool
    takes_more_systems: bool
    takes_repeated_roles: bool
    takes_assistant_first: bool
    takes_user_after_result: bool
    renders_calls: bool
    renders_parallel_calls: bool
    takes_words_with_calls: bool
    hides_keyword_arguments: bool
    takes_any_default: bool
    marks_results: bool  # otherwise a tool's output looks like the user's words, or is dropped
    image_placeholder: str

    @property
    def has_tools(self) -> bool:
        return not isinstance(self.dialect, BuiltIn)


def thinking_variables(thinking: bool | None) -> Json:
    """Templates know the switch by one of two names."""
    return {} if thinking is None else {"enable_thinking": thinking, "thinking": thinking}


def reasoning_fields(reasoning: str) -> Json:
    """Likewise a message's reasoning."""
    return {"reasoning_content": reasoning, "thinking": reasoning}


def around_a_result(render: Renderer) -> tuple[str, str]:
    """What follows a call's last value: in a chat that ends with the call, and in one that has its result too."""
    called = render.tried([_USER, _calls(1)], _TOOLS, answer=False)
    answered = render.tried([_USER, _calls(1), _result(1)], _TOOLS)
    return called.partition("value-1")[2], answered.partition("value-1")[2]


def probe_template(source: TemplateSource) -> TemplateTraits:
    render = _working_renderer(source)
    one_call = render.tried([_USER, _calls(1), _result(1)], _TOOLS)
    two_calls = render.tried([_USER, _calls(2), _result(1), _result(2)], _TOOLS)
    renders_calls = "value-1" in one_call
    kind = _dialect(render, one_call)
    reasoning = _reasoning(render)
    chat = [_USER, _ANSWER, _USER]
    thinking, not_thinking = (render.tried(chat, **thinking_variables(switch)) for switch in (True, False))
    instructions = thinking.partition("probe-user")[0]
    has_one_turn = _answers_in_one_turn(render, one_call)
    takes_system = _keeps(render, "system", "user")
    if kind is not BuiltIn and one_call:  # Mistral Nemo shows it only while the user has the last word
        takes_system &= "probe-system" in render.tried([_SYSTEM, _USER, _calls(1), _result(1)], _TOOLS)
    as_user = render.tried([_USER, _calls(1), _result(1) | {"role": "user"}], _TOOLS)
    return TemplateTraits(
        render=render,
        dialect=kind(reasoning or THINK_TAGS),
        can_think=reasoning is not None,
        thinking_changes_beginning="probe-answer" not in shared_text(thinking, not_thinking),
        thinks_by_instruction=reasoning is not None and thinking == not_thinking and reasoning.opening in instructions,
        reasons_in_content=_reasons_in_content(render, reasoning or THINK_TAGS),
        takes_system=takes_system,
        takes_lone_system=_keeps(render, "system"),
        takes_more_systems=_keeps(render, "system", "system", "user", "assistant", "system", "user", "system"),
        takes_repeated_roles=_keeps(render, "user", "user", "assistant", "assistant", "user") and not has_one_turn,
        takes_assistant_first=_takes_assistant_first(render),
        takes_user_after_result=bool(render.tried([_USER, _calls(1), _result(1), _USER], _TOOLS)) and not has_one_turn,
        renders_calls=renders_calls and kind is not BuiltIn,
        renders_parallel_calls="value-2" in two_calls,
        takes_words_with_calls=_takes_words_with_calls(render),
        hides_keyword_arguments="probe-key" not in _listing(render, {"description": {"description": "probe-key"}})
        and "probe-key" in _listing(render, {"key": {"description": "probe-key"}}),
        takes_any_default=bool(_listing(render, {"key": {"type": "integer", "enum": [1], "default": 1}})),
        marks_results="probe-result" in one_call and one_call != as_user and kind is not BuiltIn,
        image_placeholder=_image_placeholder(render),
    )


def _as_parts(content: Any) -> Any:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _working_renderer(source: TemplateSource) -> Renderer:
    if not source.text:
        raise StartupError("This model has no chat template; choose an instruction-tuned one.")
    plain = Renderer(source)
    for render in (plain, Renderer(source, needs_tool_list=True), Renderer(source, needs_parts=True)):
        if "probe-user" in render.tried([_USER]):
            return render
    try:
        plain([_USER], [])
    except TEMPLATE_ERRORS as error:
        raise StartupError(f"This model's chat template fails on a plain message: {first_line(error)}.") from None
    raise StartupError("This model's chat template leaves the user's message out; choose another model.")


def _keeps(render: Renderer, *roles: str) -> bool:
    messages = [{"role": role, "content": f"probe-{place}"} for place, role in enumerate(roles)]
    texts = [render.tried(messages)]
    if render.tried([_USER], _TOOLS):  # with tools a template takes other ways, or is another one
        texts.append(render.tried(messages, _TOOLS))
    return all(message["content"] in text for message in messages for text in texts)


def _takes_assistant_first(render: Renderer) -> bool:
    """Qwen3.5's needs a user somewhere. With tools, Llama's shows any first message as the user's."""
    as_users = render.tried([_ANSWER | {"role": "user"}, _USER], _TOOLS)
    if as_users and as_users == render.tried([_ANSWER, _USER], _TOOLS):
        return False
    return _keeps(render, "assistant", "user") and _keeps(render, "assistant")


def _answers_in_one_turn(render: Renderer, one_call: str) -> bool:
    """Gemma 4's calls, results and answer are one turn, which only an answer closes."""
    opens_answers = render.tried([_USER]) != render.tried([_USER], answer=False)
    unopened = render.tried([_USER, _calls(1), _result(1)], _TOOLS, answer=False)
    return opens_answers and bool(one_call) and one_call == unopened


def _listing(render: Renderer, properties: Json) -> str:
    function = {"name": "probe", "description": "", "parameters": {"type": "object", "properties": properties}}
    return render.tried([_USER], [{"type": "function", "function": function}])


def _calls(count: int) -> Json:
    calls = []
    for number in range(1, count + 1):
        function = {"name": "probe", "arguments": {"key": f"value-{number}"}}
        calls.append({"id": f"probecal{number}", "type": "function", "function": function})
    return {"role": "assistant", "content": "", "tool_calls": calls}


def _result(number: int) -> Json:
    return {"role": "tool", "content": "probe-result", "tool_call_id": f"probecal{number}", "name": "probe"}


def _dialect(render: Renderer, one_call: str) -> type[Dialect]:
    """A template whose calls could not be read back is held back: it gets the built-in prompt."""
    with_tools = render.tried([_USER], _TOOLS)
    if "probe-tool" not in with_tools:
        return BuiltIn
    if "value-1" in one_call:
        return dialect_of_calls(one_call.partition("probe-user")[2])
    return dialect_of_prompt(with_tools)


def _reasoning(render: Renderer) -> Reasoning | None:
    thought = _ANSWER | reasoning_fields("probe")
    renders = [render.tried([_USER], **thinking_variables(switch)) for switch in (True, False)]
    renders.append(render.tried([_USER, thought], answer=False))
    # A template may name its markers only to take them out of past answers.
    return reasoning_in("".join(renders)) or reasoning_in(render.source.text + render.source.text_for_tools)


def _reasons_in_content(render: Renderer, markers: Reasoning) -> bool:
    parts = [{"type": "thinking", "thinking": "probe-thought"}]
    return f"{markers.opening}probe-thought" in render.tried([_USER, _ANSWER | {"content": parts}, _USER])


def _takes_words_with_calls(render: Renderer) -> bool:
    """Harmony's refuses them beside reasoning. Gemma 4's puts them after the results, and ends the turn there."""
    text = render.tried([_USER, _calls(1) | _ANSWER | reasoning_fields("probe-thought"), _result(1)], _TOOLS)
    return bool(text) and "probe-answer" not in text.partition("probe-result")[2]


def _image_placeholder(render: Renderer) -> str:
    parts = [{"type": "text", "text": "probe-before"}, {"type": "image"}, {"type": "text", "text": "probe-after"}]
    text = render.tried([{"role": "user", "content": parts}])
    between = text.partition("probe-before")[2].partition("probe-after")[0].strip()
    return "" if "type" in between else between  # a template without images prints the list itself
