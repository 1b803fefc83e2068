"""A request's messages and tools as a chat template takes them, making up for what that template cannot do."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.dialects.built_in import BuiltIn
from tandem.actors.chat.markers import IMAGE_MARK
from tandem.actors.chat.request import ChatMessage, ChatRequest, ImagePart, Json, Tool, ToolCall
from tandem.actors.chat.templates.schemas import with_defaults_as_text, with_keywords_disguised
from tandem.actors.chat.templates.traits import TemplateTraits, reasoning_fields

# For templates that insist on the user and the assistant taking turns.
_OPENING_WORDS = "Hello."
ACKNOWLEDGEMENT = "Noted."
_IMAGE = re.compile(f"{IMAGE_MARK}(\\w+){IMAGE_MARK}")


class Conversation:
    def __init__(
        self, request: ChatRequest, traits: TemplateTraits, escape: Callable[[str], str], *, sees_images: bool
    ) -> None:
        self._request = request
        self._traits = traits
        self._dialect = traits.dialect
        self._escape = escape
        self._sees_images = sees_images
        self._images: dict[str, ImagePart] = {}  # by digest
        self._called: dict[str, str] = {}  # the tool of each call that a result may now answer, by its id

        self.tools: list[Json] = []
        if request.tool_choice != "none":
            self.tools = [self._function(tool) for tool in request.tools if tool.is_listed]
        messages = [self._message(message) for message in request.messages]
        if self.tools and isinstance(self._dialect, BuiltIn):
            messages = _with_system_text(messages, self._dialect.write_prompt(self.tools))
            self.tools = []
        messages = self._fitted(messages)
        marks = (digest for message in messages for digest in _IMAGE.findall(message["content"]))
        self.images = [self._images[digest] for digest in marks]  # in the prompt's order
        self.messages = [self._with_images(message) for message in messages]

    def _function(self, tool: Tool) -> Json:
        parameters = self._escaped(tool.parameters)
        if self._traits.has_tools and self._traits.hides_keyword_arguments:
            parameters = with_keywords_disguised(parameters)
        if self._traits.has_tools and not self._traits.takes_any_default:
            parameters = with_defaults_as_text(parameters)
        function = {"name": self._escape(tool.name), "description": self._escape(tool.description)}
        return {"type": "function", "function": function | {"parameters": parameters}}

    def _escaped(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._escape(key): self._escaped(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._escaped(item) for item in value]
        return self._escape(value) if isinstance(value, str) else value

    def _text(self, message: ChatMessage) -> str:
        if not (self._sees_images and message.images and message.role in ("user", "tool")):
            return self._escape(message.text)
        text = ""
        for part in message.parts:
            if isinstance(part, ImagePart):
                self._images[part.digest] = part
                text += IMAGE_MARK + part.digest + IMAGE_MARK
            elif text and not text.endswith(IMAGE_MARK):
                text += "\n" + self._escape(part.text)
            else:
                text += self._escape(part.text)
        return text

    def _message(self, message: ChatMessage) -> Json:
        text = self._text(message)
        note = self._escape(message.note)
        if message.role == "tool":
            return self._result(message.tool_call_id, text, note)
        self._called = {}
        if message.role == "assistant":
            return self._answer(message, text + note)
        would_bury_it = self._request.tools and not self._traits.has_tools and len(message.text) < len(note)
        if message.role == "user" and would_bury_it:  # a small model acts on whatever it read last
            return {"role": "user", "content": f"{note}\n\nMy request: {text}"}
        return {"role": message.role, "content": text + note}

    def _answer(self, message: ChatMessage, text: str) -> Json:
        reasoning = self._escape(message.reasoning)
        calls = [self._call(call) for call in message.tool_calls]
        if calls and self._traits.renders_calls and not self._traits.takes_words_with_calls:
            reasoning = "\n\n".join(filter(None, [reasoning, text]))
            text = ""
        answer = self._words(text, reasoning)
        if calls and self._traits.renders_calls:
            answer["tool_calls"] = [
                {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
                for call in calls
            ]
        elif calls:
            answer["content"] = "\n".join(filter(None, [answer["content"], self._dialect.write_calls(calls)]))
        return answer

    def _words(self, text: str, reasoning: str) -> Json:
        answer = {"role": "assistant", "content": text}
        if not reasoning or not self._traits.has_tools:
            return answer
        if self._traits.reasons_in_content:
            markers = self._dialect.reasoning
            return answer | {"content": markers.opening + reasoning + markers.closing + text}
        return answer | reasoning_fields(reasoning)

    def _call(self, call: ToolCall) -> Call:
        """Clients reorder arguments. The schema's order is stable, and is mostly the one that the model wrote."""
        arguments = _sorted_keys(call.parsed_arguments())
        known = next((tool.properties for tool in self._request.tools if tool.name == call.name), {})
        ordered = {key: arguments[key] for key in known if key in arguments} | arguments
        name = self._called[call.id] = self._escape(call.name)
        return Call(name, self._escaped(ordered), self._call_id(call.id))

    def _call_id(self, given: str) -> str:
        return self._escape(self._dialect.call_id(given))

    def _result(self, call_id: str, output: str, note: str) -> Json:
        """One whose call is gone, as after a compaction, is refused or dropped by several templates."""
        if not self._traits.marks_results or not self._called:
            return {"role": "user", "content": self._dialect.write_result(output) + note}
        name = self._called.get(call_id) or next(reversed(self._called.values()))
        return {"role": "tool", "content": output + note, "tool_call_id": self._call_id(call_id), "name": name}

    def _fitted(self, messages: list[Json]) -> list[Json]:
        traits = self._traits
        if not traits.takes_more_systems or not traits.takes_system:
            messages = _merged(messages, {"system"})
            kept = 1 if traits.takes_system else 0
            messages[kept:] = map(_as_users_if_system, messages[kept:])
        spoken = [message for message in messages if message["role"] != "system"]
        if not spoken and not traits.takes_lone_system:
            messages = list(map(_as_users_if_system, messages))
        if spoken and spoken[0]["role"] == "assistant" and not traits.takes_assistant_first:
            messages.insert(messages.index(spoken[0]), {"role": "user", "content": _OPENING_WORDS})
        if not traits.renders_parallel_calls:
            messages = _one_call_at_a_time(messages)
        if not traits.takes_repeated_roles:
            messages = _merged(messages, {"user", "assistant"})
        if traits.renders_calls and not traits.takes_user_after_result:
            messages = _taking_turns(messages)
        return messages

    def _with_images(self, message: Json) -> Json:
        """A user's go to the template as parts. Few templates take those in a tool's result."""
        pieces = _IMAGE.split(message["content"])  # text, digest, text, ...
        if len(pieces) == 1:
            return message
        if message["role"] != "user":
            return message | {"content": self._traits.image_placeholder.join(pieces[::2])}
        parts = []
        for text in pieces[::2]:
            if text:
                parts.append({"type": "text", "text": text})
            parts.append({"type": "image"})
        return message | {"content": parts[:-1]}


def _sorted_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted_keys(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_sorted_keys(item) for item in value]
    return value


def _with_system_text(messages: list[Json], text: str) -> list[Json]:
    if messages[0]["role"] != "system":
        return [{"role": "system", "content": text}, *messages]
    return [{"role": "system", "content": f"{messages[0]['content']}\n\n{text}"}, *messages[1:]]


def _as_users_if_system(message: Json) -> Json:
    return message | {"role": "user"} if message["role"] == "system" else message


def _merged(messages: Sequence[Json], roles: set[str]) -> list[Json]:
    """Joins neighbours of the same role."""
    merged: list[Json] = []
    for message in messages:
        repeats = merged and merged[-1]["role"] == message["role"] and "tool_calls" not in merged[-1]
        if repeats and message["role"] in roles:
            message = message | {"content": merged.pop()["content"] + "\n\n" + message["content"]}
        merged.append(message)
    return merged


def _one_call_at_a_time(messages: Sequence[Json]) -> list[Json]:
    """Parallel calls become a call and its result, then the next. If none has a result, the first is kept."""
    parted: list[Json] = []
    waiting: list[Json] = []  # calls whose results are still to come
    for message in messages:
        if message["role"] == "tool" and waiting:
            call = next((call for call in waiting if call["id"] == message["tool_call_id"]), waiting[0])
            waiting.remove(call)
            answer = {"role": "assistant", "content": ""}
            if "tool_calls" in parted[-1]:
                answer = parted.pop()
            parted += [answer | {"tool_calls": [call]}, message]
        elif "tool_calls" in message:
            waiting = list(message["tool_calls"])
            parted.append(message | {"tool_calls": waiting[:1]})
        else:
            waiting = []
            parted.append(message)
    return parted


def _taking_turns(messages: Sequence[Json]) -> list[Json]:
    """Mistral's templates count neither calls nor results as turns, and refuse an answer without words."""
    filled: list[Json] = []
    for message in messages:
        is_mid_turn = filled and (filled[-1]["role"] == "tool" or "tool_calls" in filled[-1])
        if is_mid_turn and message["role"] in ("user", "system"):
            filled.append({"role": "assistant", "content": ACKNOWLEDGEMENT})
        if message["role"] == "assistant" and not (message["content"] or "tool_calls" in message):
            message = message | {"content": ACKNOWLEDGEMENT}
        filled.append(message)
    return filled
