"""The shipped skills. A `python` or `sh` snippet is run, unless its fence says `no-run`; the rest are parsed."""

import ast
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from tokenizers import Tokenizer

from tandem.actors.hub import model_folder
from tandem.api.documents.whole import shipped_documents
from tandem.library.shelf import SHIPPED, Shelf
from tandem.packages.package import SKILL_TOKENS, estimate_tokens
from tests.support.server import SMALL

SHELF = Shelf([SHIPPED])
SHELF.read()
PARSERS = {"python": ast.parse, "json": json.loads, "yaml": yaml.safe_load, "toml": tomllib.loads}
RUNNERS = {"python": [sys.executable], "sh": ["bash", "-e"], "sh no-run": ["bash", "-n"]}


def test_they_are_short_listed_and_have_references():
    tokenizer = Tokenizer.from_file(str(model_folder(SMALL) / "tokenizer.json"))
    assert (len(SHELF.skills) >= 44, SHELF.problems) == (True, ())
    for name, skill in SHELF.skills.items():
        assert max(estimate_tokens(skill.body), len(tokenizer.encode(skill.body))) <= SKILL_TOKENS, name
        assert skill.reference, name
        assert set(skill.classes) <= set(shipped_documents()["router"]["classes"]), name


@pytest.mark.parametrize("name", SHELF.skills)
def test_snippets(name, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for number, fence in enumerate(
        token for token in MarkdownIt().parse(SHELF.skills[name].reference) if token.type == "fence"
    ):
        assert fence.info, "a fence names its language"
        PARSERS.get(fence.info.split()[0], str)(fence.content)
        if fence.info in RUNNERS:
            (folder := tmp_path / str(number)).mkdir()
            (script := folder / "snippet.py").write_text(fence.content)
            done = subprocess.run(
                [*RUNNERS[fence.info], script], cwd=folder, env=environment, capture_output=True, timeout=120, input=b""
            )
            assert done.returncode == 0, done.stderr.decode()
