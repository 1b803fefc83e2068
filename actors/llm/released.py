"""Released functions and classes that today's code has no use for, on top of what replaced them."""

from collections.abc import Sequence

import torch

from tandem.actors.chat import Tool, ToolCall, joined_calls
from tandem.actors.dialects.base import THINK_TAGS
from tandem.actors.dialects.hermes import CLOSE, OPEN
from tandem.actors.dialects.output import OutputParser
from tandem.actors.llm.decoder import CacheShape
from tandem.actors.llm.kv_states import PagedStates

THINK = THINK_TAGS.opening
END_THINK = THINK_TAGS.closing
MAX_FORCED_CALLS = 8


class KvStates(PagedStates):
    def __init__(self, layers: int, kv_heads: int, head_dim: int, dtype: torch.dtype, device: torch.device) -> None:
        super().__init__([CacheShape(kv_heads, head_dim)] * layers, dtype, device)


def parse_calls(body: str, tools: Sequence[Tool]) -> list[ToolCall] | None:
    delta = OutputParser(tools=tools or [Tool("any")]).feed(OPEN + body, last=True)
    if delta.content:
        return None
    return [ToolCall(call.id, call.name, call.arguments) for call in joined_calls([delta])]


def find_close(body: str) -> int:
    first = end = body.find(CLOSE)
    while end >= 0 and parse_calls(body[:end], ()) is None:
        end = body.find(CLOSE, end + 1)
    return max(first, end)
