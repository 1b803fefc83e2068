"""The library, as a model's scripts read it."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Query

from tandem.actors.chat import Json
from tandem.actors.errors import NotFoundError, UnprocessableError
from tandem.actors.messages.library import ListSkills, ReadSkill, Search
from tandem.api.journal import digest
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.library.skill import Skill

router = new_router("/v1/library")

Words = Annotated[str, Query(min_length=1, max_length=1000, pattern=r"\S")]
HitCount = Annotated[int, Query(ge=1, le=20)]


def _count(server: Services, call: str) -> None:
    server.library_rate.take()
    server.metrics.library_calls.labels(call).inc()


def _summary(server: Services, skill: Skill) -> Json:
    classes = server.documents.current.router.classes if skill.classes is None else skill.classes
    return {"name": skill.name, "description": skill.description, "classes": list(classes)}


@router.get("")
async def list_skills(server: Server) -> Json:
    _count(server, "list")
    listing = await server.peers.ask("library", ListSkills())
    server.journal.write("library", call="list")
    skills = [_summary(server, skill) for skill in listing.skills]
    return {
        "object": "library",
        "count": len(skills),
        "skills": skills,
        "problems": list(map(asdict, listing.problems)),
    }


@router.get("/search")
async def search_skills(
    server: Server, q: Words, k: HitCount = 5, turn_class: Annotated[str, Query(alias="class")] = ""
) -> list[Json]:
    if turn_class and turn_class not in (classes := server.documents.current.router.classes):
        raise UnprocessableError(
            f"There is no class {turn_class[:80]!r}; there are {', '.join(classes)}.", param="class"
        )
    _count(server, "search")
    hits = await server.peers.ask("library", Search(q, k, turn_class or None))
    server.journal.write(
        "library", call="search", query_hash=digest(q), query_chars=len(q), hits=[h.name for h in hits]
    )
    return list(map(asdict, hits))


@router.get("/{name}")
async def read_skill(name: str, server: Server) -> Json:
    _count(server, "read")
    try:
        skill = await server.peers.ask("library", ReadSkill(name))
    except NotFoundError:
        server.journal.write("library", call="read", query_hash=digest(name), query_chars=len(name))
        raise
    server.journal.write("library", call="read", packages=[skill.name])
    return _summary(server, skill) | {"body": skill.body, "reference": skill.reference}
