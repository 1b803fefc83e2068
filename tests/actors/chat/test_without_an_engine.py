"""A prompt, a grammar and an answer's events need a template's text and nothing else."""

import subprocess
import sys
from datetime import datetime

import pytest
from jinja2 import TemplateError

from tandem.actors.chat.templates.source import TemplateSource
from tests.support.templates import TEMPLATES

PROGRAM = """
import sys
from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.grammars import answer_grammar
from tandem.actors.chat.prompt import PromptWriter
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool
from tandem.actors.chat.templates.heads import ChatHeads
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.chat.templates.traits import probe_template

traits = probe_template(TemplateSource(sys.stdin.read()))
request = ChatRequest((ChatMessage("user", "What time is it?"),), (Tool("now"),), "required")
assert "What time is it?" in PromptWriter(traits, str, ChatHeads()).write(request).text
assert "now" in answer_grammar(request, traits.dialect, {}, after_reasoning=False)
delta = OutputParser(traits.dialect, tools=request.tools).feed('<tool_call>{"name": "now"}</tool_call>', last=True)
assert delta.tool_calls[0].name == "now"
assert not {"torch", "transformers"} & sys.modules.keys()
"""


def test_a_request_becomes_a_prompt_and_a_grammar_and_text_becomes_events_without_torch():
    subprocess.run([sys.executable, "-c", PROGRAM], input=TEMPLATES["hermes"], text=True, check=True)


@pytest.mark.parametrize(
    "text",
    [
        "{{ strftime_now.__globals__.keys() }}",
        "{{ messages.append(1) }}",
        "{{ dict.mro() }}",
        "{{ namespace(__html__=strftime_now) }}",
        "{% set own = namespace() %}{% set own.__html__ = 1 %}",
    ],
)
def test_a_template_stays_in_its_sandbox(text):
    with pytest.raises(TemplateError):
        TemplateSource(text).render([], None, datetime.now(), {})
