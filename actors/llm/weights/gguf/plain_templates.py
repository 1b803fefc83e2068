"""A chat template for a file that has none in Jinja, as many of Ollama's do. Its tokens show how turns are marked."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass

_GO_ACTION = re.compile(r"\{\{-?\s*(?:\.[A-Z]|(?:if|range|with)\s+[.$(]|end\s*-?\}\})")


@dataclass(frozen=True, slots=True)
class _Marks:
    telltale: str  # a token that only this kind of model has
    opening: str  # with the role for {}
    closing: str
    assistant: str = "assistant"
    system: str = "system"
    has_bos: bool = True


_MARKS = (
    _Marks("<|im_start|>", "<|im_start|>{}\n", "<|im_end|>\n", has_bos=False),
    _Marks("<|start_header_id|>", "<|start_header_id|>{}<|end_header_id|>\n\n", "<|eot_id|>"),
    _Marks("<|turn>", "<|turn>{}\n", "<turn|>\n", assistant="model"),
    _Marks("<start_of_turn>", "<start_of_turn>{}\n", "<end_of_turn>\n", assistant="model", system="user"),
    _Marks("<|start_of_role|>", "<|start_of_role|>{}<|end_of_role|>", "<|end_of_text|>\n", has_bos=False),
    _Marks("<|assistant|>", "<|{}|>\n", "<|end|>\n", has_bos=False),
)


def is_in_gos_syntax(template: str) -> bool:
    return bool(_GO_ACTION.search(template))


def _template(openings: dict[str, str], closings: dict[str, str], *, has_bos: bool) -> str:
    """It lists no tools, so the model gets Tandem's built-in prompt for them."""
    turn = f"{json.dumps(openings)}[message.role] + message.content + {json.dumps(closings)}[message.role]"
    return (
        ("{{ bos_token }}" if has_bos else "")
        + f"{{% for message in messages %}}{{{{ {turn} }}}}{{% endfor %}}"
        + f"{{% if add_generation_prompt %}}{{{{ {json.dumps(openings['assistant'])} }}}}{{% endif %}}"
    )


def plain_template(tokens: Collection[str]) -> str | None:
    for marks in _MARKS:
        if marks.telltale in tokens:
            roles = {"system": marks.system, "user": "user", "assistant": marks.assistant}
            openings = {role: marks.opening.format(name) for role, name in roles.items()}
            return _template(openings, dict.fromkeys(roles, marks.closing), has_bos=marks.has_bos)
    if "[SYSTEM_PROMPT]" in tokens:
        openings = {"system": "[SYSTEM_PROMPT]", "user": "[INST]", "assistant": ""}
        return _template(openings, {"system": "[/SYSTEM_PROMPT]", "user": "[/INST]", "assistant": "</s>"}, has_bos=True)
    return None
