"""A worker's skills that load when they are relevant."""

from collections.abc import Sequence
from functools import lru_cache

from tandem.actors.chat import ChatMessage
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.retrieval import CANDIDATES
from tandem.api.conductor.words import users_words
from tandem.api.documents.whole import Documents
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
    skills: tuple[SkillRecord, ...], history: Sequence[ChatMessage], classifier: Classifier, documents: Documents
) -> str:
    """With no decider to put the package question to, the best match of a name or a description is taken."""
    if not skills or not history or history[-1].role != "user":
        return ""
    live = {message.note for message in history}
    notes = {
        skill.name: note for skill in skills if (note := note_text([cut(skill.body, MAX_SKILL_TOKENS)])) not in live
    }
    words = users_words(history[-1].text)
    matching = [skill.name for skill, _ in _index(skills).search(words, len(skills)) if skill.name in notes]
    offered = list(dict.fromkeys([*matching, *notes]))[:CANDIDATES]
    choice = await classifier.pick(words, {s.name: s.description for s in skills if s.name in offered}, documents)
    pick = choice.label if choice.decided_by else next(iter(matching), None)
    return notes[pick] if pick else ""
