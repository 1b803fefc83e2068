"""The library, as a model's scripts read it."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError, UnprocessableError
from tandem.actors.messages.library import ListSkills, ReadSkill, ReadSkillFile, Search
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
    classes = skill.classes
    if classes is None:
        classes = tuple(server.documents.current.router.classes)
    return {"name": skill.name, "description": skill.description, "classes": list(classes)}


@router.get("")
async def list_skills(server: Server) -> Json:
    _count(server, "list")
    listing = await server.peers.ask("library", ListSkills())
    server.journal.write("library", call="list")
    skills = [_summary(server, skill) for skill in listing.skills if not skill.manual]
    return {
        "object": "library",
        "count": len(skills),
        "skills": skills,
        "problems": list(map(asdict, listing.problems)),
    }


def _check_class(server: Services, name: str) -> None:
    classes = server.documents.current.router.classes
    if name not in classes:
        message = f"There is no class {name[:80]!r}; there are {', '.join(classes)}."
        raise UnprocessableError(message, param="class")


@router.get("/search")
async def search_skills(
    server: Server, q: Words, k: HitCount = 5, turn_class: Annotated[str, Query(alias="class")] = ""
) -> list[Json]:
    if turn_class:
        _check_class(server, turn_class)
    _count(server, "search")
    hits = await server.peers.ask("library", Search(q, k, turn_class or None))
    names = [hit.name for hit in hits]
    server.journal.write("library", call="search", query_hash=digest(q), query_chars=len(q), hits=names)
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
    return _summary(server, skill) | {"body": skill.body, "reference": skill.reference, "files": list(skill.files)}


@router.get("/{name}/files/{path:path}")
async def read_skill_file(name: str, path: str, server: Server) -> Response:
    """Never as a page: a skill's HTML would run with the dashboard's origin."""
    _count(server, "file")
    content = await server.peers.ask("library", ReadSkillFile(name, path))
    server.journal.write("library", call="file", packages=[name])
    headers = {"X-Content-Type-Options": "nosniff", "Content-Disposition": "attachment"}
    return Response(content, media_type="application/octet-stream", headers=headers)
