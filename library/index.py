"""BM25 over skills, on tantivy (k1 1.2, b 0.75). An index never changes; it is replaced."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import takewhile

import tantivy
from tantivy import Filter, Occur, Query

from tandem.library.skill import Skill

_STOP_WORDS = """a about after all also am an and any are as at be been before being both but by can could did do does
for from get give had has have he her here him his how i if in into is it its just let like me more most my need no not
of on or other our out over please she should so some such than that the their them then there these they this those to
up us very want was we were what when where which while who why will with would you your s t m d ll re ve""".split()  # noqa: SIM905
_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(Filter.remove_long(40))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.custom_stopword(_STOP_WORDS))
    .filter(Filter.stemmer("english"))
    .build()
)
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # CJK: each character is a word
_SYMBOL_NAMES = {"c++": "cpp", "C++": "cpp", "c#": "csharp", "C#": "csharp"}
_WORD_IN_NAME = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_EVERY_CLASS = "*"
_CLAUSES_KEPT = 8192
_TIE = 1e-4  # sums of the same terms in another order differ by less
_MIN_HEAP_BYTES = 15_000_000
_TWO_THREADS_CHARS = 1_000_000
_MAX_HEAP_BYTES = 2**31
_SEGMENTS_MERGED = 8  # tantivy merges once it has this many, and offers no other way to ask


def _plain(text: str) -> str:
    for symbol, word in _SYMBOL_NAMES.items():
        text = text.replace(symbol, word)
    if text.isascii():
        return text
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text))


def terms(text: str) -> list[str]:
    return _ANALYZER.analyze(_plain(text))


def weighted_text(skill: Skill) -> str:
    """The weights multiply term frequencies within one field, which field boosts would not do."""
    name = _WORD_IN_NAME.sub(" ", skill.name)
    return " ".join([name] * 3 + [skill.description] * 2 + [skill.body, skill.keywords]).rstrip()


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="words", index_option="freq")
    builder.add_text_field("class", tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("place", fast=True)
    return builder.build()


def _document(skill: Skill, place: int) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("text", _plain(weighted_text(skill)))
    for turn_class in skill.classes or [_EVERY_CLASS]:
        document.add_text("class", turn_class)
    document.add_unsigned("place", place)
    return document


def _write(index: tantivy.Index, skills: Sequence[Skill]) -> None:
    chars = sum(len(skill.body) + len(skill.keywords) for skill in skills)
    threads = 1
    commit_every = 0
    if chars >= _TWO_THREADS_CHARS:
        threads = 2  # half of a build is stemming
        # Each thread leaves a segment at each commit, and a query is fastest on one.
        commit_every = math.ceil(len(skills) / (_SEGMENTS_MERGED // threads))
    heap_bytes = min(threads * _MIN_HEAP_BYTES + 4 * chars, _MAX_HEAP_BYTES)
    writer = index.writer(heap_size=heap_bytes, num_threads=threads)
    for place, skill in enumerate(skills):
        if commit_every and place and place % commit_every == 0:
            writer.commit()
        writer.add_document(_document(skill, place))
    writer.commit()
    writer.wait_merging_threads()


def _word_clause(schema: tantivy.Schema, word: str) -> tuple[Occur, Query]:
    return Occur.Should, Query.term_query(schema, "text", word, "freq")


class Index:
    def __init__(self, skills: Iterable[Skill]) -> None:
        self._skills = sorted(skills, key=lambda skill: skill.name)
        self._schema = _schema()
        self._clause = lru_cache(_CLAUSES_KEPT)(partial(_word_clause, self._schema))
        index = tantivy.Index(self._schema)
        index.register_tokenizer("words", _ANALYZER)
        index.config_reader(reload_policy="manual")
        _write(index, self._skills)
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: str, k: int, turn_class: str | None = None) -> list[tuple[Skill, float]]:
        """Best first, ties by name."""
        matching = self._matching(query, turn_class)
        hits = self._searcher.search(matching, k + 1, count=False).hits
        if len(hits) > k and hits[k - 1][0] - hits[k][0] < _TIE:
            # A tie for the last place: which of them are in depends on their names.
            hits = self._searcher.search(matching, len(self._skills), count=False).hits
            min_score = hits[k][0] - _TIE
            hits = list(takewhile(lambda hit: hit[0] > min_score, hits))
        places = self._searcher.fast_field_values("place", [address for _, address in hits])
        ranked = []
        for place, (score, _) in zip(places, hits, strict=True):
            ranked.append((-round(score, 4), int(place or 0)))
        ranked.sort()
        return [(self._skills[place], -negated_score) for negated_score, place in ranked[:k]]

    def _matching(self, query: str, turn_class: str | None) -> Query:
        """The query is only ever words: it never meets tantivy's query parser."""
        words = dict.fromkeys(terms(query))
        has_a_word = Query.boolean_query(list(map(self._clause, words)))
        if not turn_class:
            return has_a_word
        in_class = Query.term_set_query(self._schema, "class", [turn_class, _EVERY_CLASS])
        unscored = Query.const_score_query(in_class, 0.0)
        return Query.boolean_query([(Occur.Must, has_a_word), (Occur.Must, unscored)])
