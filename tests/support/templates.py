"""Small chat templates, one for each dialect, and tokenizers that have the dialects' markers as tokens."""

import json
import re
from functools import cache

import numpy as np
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from tandem.actors.chat.events import Delta, joined_calls
from tandem.actors.chat.request import ChatRequest, Sampling
from tandem.actors.chat.templates.traits import probe_template
from tandem.actors.hub import model_folder
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.prompt import ChatTemplate
from tandem.actors.llm.sampling.vocabulary import Vocabulary, template_of
from tandem.actors.messages.model import ModelInfo
from tests.support.engine import advance
from tests.support.server import SMALL

_FRAME = """{% if tools %}<|im_start|>system
LISTING{{ tools | tojson }}<|im_end|>{% endif %}{% for m in messages %}CHECK<|im_start|>{{ m.role }}
{{ m.content }}{% if m.tool_calls %}BEFORE{% for c in m.tool_calls %}{% set f = c.function %}CALL{% endfor %}AFTER\
{% endif %}<|im_end|>{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""
_TEXT = "{{ v if v is string else v | tojson }}"
_EACH = "{% for k, v in f.arguments.items() %}"
_END = "{% endfor %}"
_ARGUMENTS = "{{ f.arguments | tojson }}"
_COMMA = "{{ ', ' if not loop.last }}"
_GEMMA_VALUE = """{% macro value(v) %}{% if v is string %}<|"|>{{ v }}<|"|>{% elif v is mapping %}{{ '{' }}\
{% for k, w in v | dictsort %}{{ k }}:{{ value(w) }}{{ ',' if not loop.last }}{% endfor %}}\
{% elif v is sequence %}[{% for w in v %}{{ value(w) }}{{ ',' if not loop.last }}{% endfor %}]\
{% else %}{{ v }}{% endif %}{% endmacro %}"""
_NINE = "{% if c.id | length != 9 %}{{ raise_exception('ids have nine characters') }}{% endif %}"
_ONE_CALL = "{% if m.tool_calls | length > 1 %}{{ raise_exception('one call') }}{% endif %}"


def _template(call="", listing="", before="", after="", check=""):
    parts = {"LISTING": listing, "CHECK": check, "BEFORE": before, "CALL": call, "AFTER": after}
    return re.sub("|".join(parts), lambda found: parts[found[0]], _FRAME)


def _glm(gap):
    pair = f"<arg_key>{{{{ k }}}}</arg_key>{gap}<arg_value>{_TEXT}</arg_value>{gap}"
    return _template("<tool_call>{{ f.name }}" + gap + _EACH + pair + _END + "</tool_call>")


_PARAMETER = "<parameter={{ k }}>\n" + _TEXT + "\n</parameter>\n"
TEMPLATES = {
    "hermes": _template("<tool_call>\n{{ f | tojson }}\n</tool_call>"),
    "hermes, dropping calls": _template(listing='Reply <tool_call>{"name": ..., "arguments": ...}</tool_call>'),
    "qwen-xml": _template(
        "<tool_call>\n<function={{ f.name }}>\n" + _EACH + _PARAMETER + _END + "</function>\n</tool_call>"
    ),
    "glm": _glm(""),
    "glm, spaced": _glm("\n"),
    "llama": _template('{"name": "{{ f.name }}", "parameters": ' + _ARGUMENTS + "}", check=_ONE_CALL),
    "mistral": _template("[TOOL_CALLS]{{ f.name }}[ARGS]" + _ARGUMENTS) + "{# [THINK] #}",
    "mistral, with ids": _template(_NINE + "[TOOL_CALLS]{{ f.name }}[CALL_ID]{{ c.id }}[ARGS]" + _ARGUMENTS),
    "mistral, as a list": _template(_NINE + "{{ f | tojson }}" + _COMMA, before="[TOOL_CALLS][", after="]"),
    "gemma": _GEMMA_VALUE
    + _template("<|tool_call>call:{{ f.name }}{{ value(f.arguments) }}<tool_call|>")
    + "{# <|channel>thought #}",
    "harmony": _template(
        " to=functions.{{ f.name }}<|channel|>commentary json<|message|>" + _ARGUMENTS, check=_ONE_CALL
    )
    + "{# <|channel|>analysis<|message|> #}",
    "lfm": _template(listing="List of tools: "),
    "granite": _template(listing="Reply with <|tool_call|> and a JSON list of calls. "),
    "built-in": _template("<invoke {{ f.name }}>" + _ARGUMENTS + "</invoke>"),
}
_MARKERS = r"</?(?:tool_call|arg_key|arg_value)>|<\|[\w\"]+\|?>|<\w+\|>|\[/?[A-Z_]{4,}\]"


_FEW_TOKENS = 3000


@cache
def _few_tokens():
    """The small model's commonest tokens, over which a vocabulary takes a twentieth of the time to build."""
    whole = json.loads((model_folder(SMALL) / "tokenizer.json").read_text())
    kept = {text: number for text, number in whole["model"]["vocab"].items() if number < _FEW_TOKENS}
    merges = [merge.split(" ") if isinstance(merge, str) else merge for merge in whole["model"]["merges"]]
    whole["model"] |= {"vocab": kept, "merges": [merge for merge in merges if "".join(merge) in kept]}
    return json.dumps(whole)


def model_over(tokenizer, markers=""):
    traits = probe_template(template_of(tokenizer))
    if markers:
        tokenizer.add_tokens(sorted(set(re.findall(markers, traits.dialect.markup))), special_tokens=True)
    vocabulary = Vocabulary(tokenizer, len(tokenizer), {tokenizer.eos_token_id}, traits.dialect)
    template = ChatTemplate(traits, vocabulary, 65536)
    return Model(ModelInfo("m", "cpu", "fp32", 65536), None, vocabulary, template, Sampling(0.0), 0), tokenizer


@cache
def model_with(chat_template=None):
    """A model with no runner, and its tokenizer, which is the small model's."""
    tokenizer = AutoTokenizer.from_pretrained(model_folder(SMALL))
    tokenizer.chat_template = chat_template or tokenizer.chat_template
    return model_over(tokenizer)


@cache
def quick_model_with(chat_template, *, marker_tokens=False, tool_use=None, words=()):
    """Likewise, with few tokens. `tool_use` is a second template by that name."""
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_few_tokens()), bos_token="<|endoftext|>", eos_token="<|im_end|>"
    )
    tokenizer.chat_template = {"default": chat_template, "tool_use": tool_use} if tool_use else chat_template
    tokenizer.add_tokens(list(words))
    return model_over(tokenizer, _MARKERS if marker_tokens else "")


def prompt_of(chat_template, messages, tools=(), **fields):
    model, tokenizer = quick_model_with(chat_template)
    return tokenizer.decode(model.template.render(ChatRequest(tuple(messages), tools, **fields)).tokens)


def spoken(model, request, text):
    """The deltas of a model that is set on saying `text`."""
    generation = Generation("g", request, model)
    wanted = [*model.vocabulary.encode(text), min(model.vocabulary.end_tokens)]
    events = []
    while not generation.finished:
        logits = np.zeros(model.vocabulary.size, np.float32)
        logits[wanted[len(generation.sequence.tokens) - generation.prompt_length]] = 9
        events += advance(generation, logits)
    return [event for event in events if isinstance(event, Delta)]


def joined(deltas):
    """The reasoning, the content and the calls."""
    calls = [(call.name, json.loads(call.arguments)) for call in joined_calls(deltas)]
    return "".join(d.reasoning for d in deltas), "".join(d.content for d in deltas), calls
