"""Memories: a Markdown file each, searched with the library's index."""

import hashlib
import json
import logging
import re
import time
from pathlib import Path

from cachetools import LRUCache

from tandem.actors.errors import NotFoundError, RefusedError
from tandem.actors.messages.store import KeptMemory
from tandem.actors.store.files import write_durably
from tandem.library.index import Index
from tandem.library.skill import Skill
from tandem.packages import frontmatter

log = logging.getLogger(__name__)

MAX_MEMORIES = 5_000
_MAX_INDEXES = 16


def _read_memory(path: Path) -> KeptMemory:
    file = frontmatter.parse(frontmatter.read_text(path))
    return KeptMemory(path.stem, file.text("title"), file.body, path.stat().st_mtime, file.text("account"))


def _spelt_like(query: str, memories: list[KeptMemory]) -> list[str]:
    """The index knows neither the beginning of a word, nor that "Will" and "IT" can be names."""
    as_typed = re.compile(rf"(?<!\w){re.escape(query.strip())}")
    any_case = re.compile(as_typed.pattern, re.IGNORECASE)
    texts = {memory.id: f"{memory.title}\n{memory.text}" for memory in memories}
    found = [memory_id for memory_id, text in texts.items() if any_case.search(text)]
    return sorted(found, key=lambda memory_id: not as_typed.search(texts[memory_id]))


class MemoryFiles:
    def __init__(self, home: Path) -> None:
        self._folder = home / "memory"
        self._memories: dict[str, KeptMemory] = {}
        self._indexes: LRUCache[str | None, Index] = LRUCache(_MAX_INDEXES)  # by account
        for path in self._folder.glob("[!.]*.md"):
            try:
                self._memories[path.stem] = _read_memory(path)
            except frontmatter.FileError as error:
                log.warning("%s is left out: %s", path, error)

    def add(self, title: str, text: str, account: str) -> str:
        """The same words twice are one memory."""
        memory_id = hashlib.sha256((account + text).encode()).hexdigest()[:16]
        if memory_id in self._memories:
            return memory_id
        if len(self._memories) >= MAX_MEMORIES:
            raise RefusedError(f"There are {MAX_MEMORIES} memories. Delete some on the dashboard.")
        heading = f"title: {json.dumps(title, ensure_ascii=False)}\n"
        if account:
            heading += f'account: "{account}"\n'
        write_durably(self._folder / f"{memory_id}.md", f"---\n{heading}---\n\n{text}\n")
        self._memories[memory_id] = KeptMemory(memory_id, title, text, time.time(), account)
        self._indexes.clear()
        return memory_id

    def search(self, query: str | None, k: int, account: str | None) -> list[tuple[KeptMemory, float]]:
        memories = [memory for memory in self._memories.values() if account in (None, memory.account)]
        if query is None:
            newest = sorted(memories, key=lambda memory: -memory.created_at)
            return [(memory, 0.0) for memory in newest[:k]]
        if account not in self._indexes:
            self._indexes[account] = Index(Skill(memory.id, memory.title, memory.text) for memory in memories)
        scores = {found.name: score for found, score in self._indexes[account].search(query, k)}
        if len(scores) < k:
            scores |= {found: 0.0 for found in _spelt_like(query, memories) if found not in scores}
        return [(self._memories[found], score) for found, score in scores.items()][:k]

    def read(self, memory_id: str, account: str | None = None) -> KeptMemory:
        if memory_id not in self._memories or account not in (None, self._memories[memory_id].account):
            raise NotFoundError(f"There is no memory {memory_id[:80]!r}. Find one with /v1/memory/search?q=...")
        return self._memories[memory_id]

    def delete(self, memory_id: str) -> None:
        (self._folder / f"{self.read(memory_id).id}.md").unlink(missing_ok=True)
        del self._memories[memory_id]
        self._indexes.clear()
