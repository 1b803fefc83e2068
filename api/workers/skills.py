"""A worker's skills that load when they are relevant."""

from collections.abc import Sequence
from functools import lru_cache

from tandem.actors.chat.request import ChatMessage
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.retrieval import CANDIDATES
from tandem.api.documents.whole import Documents
from tandem.api.reading.words import users_words
from tandem.library.index import Index
from tandem.library.skill import Skill
from tandem.packages.note import note_text
from tandem.packages.package import cut
from tandem.packages.workforce.reader import SkillRecord

MAX_SKILL_TOKENS = 1_000


@lru_cache(maxsize=64)
def _index(skills: tuple[SkillRecord, ...]) -> Index:
    return Index(Skill(skill.name, skill.description, "") for skill in skills)


async def relevant_note(
    skills: tuple[SkillRecord, ...],
    history: Sequence[ChatMessage],
    classifier: Classifier,
    documents: Documents,
) -> str:
    """With no decider to ask, the best match of a name or a description is taken."""
    if not skills or not history or history[-1].role != "user":
        return ""
    live = {message.note for message in history}
    notes = {skill.name: note_text([cut(skill.body, MAX_SKILL_TOKENS)]) for skill in skills}
    unsent = [name for name, note in notes.items() if note not in live]
    words = users_words(history[-1].text)
    found = _index(skills).search(words, len(skills))
    matching = [skill.name for skill, _ in found if skill.name in unsent]
    offered = list(dict.fromkeys([*matching, *unsent]))[:CANDIDATES]
    descriptions = {skill.name: skill.description for skill in skills if skill.name in offered}
    choice = await classifier.pick(words, descriptions, documents)
    pick = choice.label
    if not choice.decided_by:
        pick = next(iter(matching), None)
    if not pick:
        return ""
    return notes[pick]
