"""The index beside bm25s in its default set-up, on the same weighted texts."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tandem.actors.errors import TandemError
from tandem.library.index import Index
from tandem.library.shelf import SHIPPED, Shelf
from tandem.library.skill import Skill
from tandem.ops.measure.figures import CASES, Figure, Options, alternating, json_lines, medians, seconds

Searcher = Callable[[str], list[str]]


def _ours(skills: Sequence[Skill]) -> Searcher:
    index = Index(skills)
    return lambda query: [skill.name for skill, _ in index.search(query, 5)]


def _theirs(skills: Sequence[Skill]) -> Searcher:
    try:
        import bm25s
    except ImportError:
        raise TandemError("This suite's peer is missing: pip install bm25s") from None
    texts = [" ".join([skill.name] * 3 + [skill.description] * 2 + [skill.body]) for skill in skills]
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)

    def search(query: str) -> list[str]:
        tokens = bm25s.tokenize(query, return_ids=False, show_progress=False)
        found, _ = index.retrieve(tokens, k=5, show_progress=False)
        return [skills[place].name for place in found[0]]

    return search


_BUILDERS = {"tandem": _ours, "bm25s": _theirs}


def _timing(skills: Sequence[Skill], queries: list[str], rounds: int) -> Iterator[Figure]:
    def each_us(search: Searcher) -> float:
        return seconds(lambda: list(map(search, queries))) / len(queries) * 1e6

    def build_ms(build: Callable[[Sequence[Skill]], Searcher]) -> float:
        return seconds(lambda: build(skills)) * 1000

    searchers = {name: partial(each_us, build(skills)) for name, build in _BUILDERS.items()}
    query_times = alternating(searchers, rounds * 3)
    yield from medians(f"900-character query, {len(skills)} skills", query_times, "µs")
    builders = {name: partial(build_ms, build) for name, build in _BUILDERS.items()}
    yield from medians(f"build, {len(skills)} skills", alternating(builders, rounds * 2), "ms")


def _hits(title: str, skills: Sequence[Skill], cases: Sequence[tuple[str, str]]) -> Iterator[Figure]:
    for name, build in _BUILDERS.items():
        search = build(skills)
        for k in (1, 5):
            hits = sum(right in search(query)[:k] for query, right in cases)
            yield Figure(f"hit@{k}, {title}", name, hits / len(cases))


def _made_up_skills(shipped: Sequence[Skill], count: int, chance: random.Random) -> list[Skill]:
    lines = [line for skill in shipped for line in f"{skill.body}\n{skill.reference}".splitlines()]
    skills = []
    for number in range(count):
        template = chance.choice(shipped)
        body = "\n".join(chance.sample(lines, 40))
        skills.append(replace(template, name=f"skill-{number}", body=body))
    return skills


def measure(options: Options) -> Iterator[Figure]:
    chance = random.Random(0)
    shelf = Shelf([SHIPPED])
    shelf.read()
    shipped = list(shelf.skills.values())
    tasks = [(case["query"], case["skill"]) for case in json_lines(CASES / "skill-queries.jsonl")]
    queries = [" ".join(query for query, _ in chance.sample(tasks, 30))[:900] for _ in range(50)]
    many = _made_up_skills(shipped, 3000, chance)
    for skills in (shipped[:44], many):
        yield from _timing(skills, queries, options.rounds)
    yield from _hits(f"{len(tasks)} tasks over the shipped skills", shipped, tasks)
    if options.data:
        path = options.data / "retrieval-metatool.json"
        public: Any = json.loads(path.read_text(encoding="utf-8"))
        tools = [Skill(name, description, "") for name, description in public["tools"].items()]
        cases = [(case["query"], case["tool"]) for case in public["queries"]]
        yield from _hits("MetaTool", tools, cases)
