"""Packages as the dashboard shows them: with their tokens, their use and their evals."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import Query
from markdown_it import MarkdownIt
from pydantic import BaseModel, Field

from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError, RetryLaterError
from tandem.actors.messages.library import ListSkills, Search
from tandem.actors.messages.llm import CountTokens
from tandem.actors.messages.store import CountPackageUses, ReadEvals, ReadPackageVersions, SaveEval
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.reach import reach
from tandem.api.documents.texts import Text
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.library.skill import Skill
from tandem.packages.note import package_text, text_sha256
from tandem.packages.package import Name, Package, estimate_tokens

router = new_router("/v1/conductor")

MAX_UNLISTED_SHOWN = 100  # of a user's own skills; a search finds the rest

_MAX_HITS = 20
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class Preview(BaseModel):
    text: str = Field(max_length=32_000)
    max_tokens: int = Field(32_000, ge=1, le=32_000)


class Passed(BaseModel, extra="allow"):
    passed: int = Field(ge=0)


class Measured(BaseModel, extra="allow", allow_inf_nan=False):
    package: Name
    model: str = Field(max_length=512)
    text_sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    n: int = Field(ge=1)
    with_: Passed = Field(alias="with")
    without: Passed
    delta: float
    interval: tuple[float, float]
    verdict: Literal["helps", "hurts", "not shown"]


async def _tokens(server: Services, texts: Sequence[str]) -> tuple[list[int], bool]:
    """The counts, and whether they are estimates."""
    with contextlib.suppress(RetryLaterError):
        return await server.peers.ask("llm", CountTokens(tuple(texts))), False
    return list(map(estimate_tokens, texts)), True


def _injected(name: str, text: Text) -> str:
    """As it goes into a note, but with no addresses filled in."""
    return package_text(name, text.package, text.source, {})


def _measured(server: Services, name: str, text: Text, evals: Sequence[SaveEval]) -> Json:
    own = [found for found in evals if found.package == name]
    if not own:
        return {"state": "not measured", "result": None}
    sha256 = text_sha256(_injected(name, text))
    for found in own:
        if found.model == server.settings.model and found.text_sha256 == sha256:
            return {"state": "measured", "result": found.result}
    return {"state": "stale", "result": own[0].result}


async def _rows(server: Services, texts: dict[str, Text]) -> tuple[list[Json], bool]:
    injected = [_injected(name, text) for name, text in texts.items()]
    (counts, estimated), day, week, evals = await asyncio.gather(
        _tokens(server, injected),
        server.peers.ask("store", CountPackageUses(24)),
        server.peers.ask("store", CountPackageUses(7 * 24)),
        server.peers.ask("store", ReadEvals()),
    )
    classes = server.documents.current.router.classes
    ration = await server.conductor.ration()
    rows = []
    for (name, text), tokens in zip(texts.items(), counts, strict=True):
        description = text.package.description
        fits = []
        if text.skill:
            description = description or text.skill.description
            fits = list(text.skill.classes or classes)
        row = {
            **text.package.model_dump(exclude={"text"}),
            "name": name,
            "description": description,
            "tokens": tokens,
            "cut": estimate_tokens(text.source.strip()) > text.package.max_tokens,
            "classes": [key for key in classes if name in classes[key].all_packages],
            "fits": fits,
            "uses_24h": day.get(name, 0),
            "uses_7d": week.get(name, 0),
            "eval": _measured(server, name, text, evals),
            "reach": reach(name, text, server.documents.current, ration),
        }
        rows.append(row)
    return rows, estimated


async def _search(server: Services, query: str, listed: dict[str, Text], skills: Sequence[Skill]) -> list[str]:
    """Matches by name, then the library's hits, then matches by description, then by text."""
    wanted = query.strip().lower()
    hits = await server.peers.ask("library", Search(query, _MAX_HITS))
    names = [name for name in listed if wanted in name.lower()]
    names += [hit.name for hit in hits]
    names += [name for name, text in listed.items() if wanted in text.package.description.lower()]
    names += [skill.name for skill in skills if wanted in f"{skill.name} {skill.description}".lower()][:_MAX_HITS]
    names += [name for name, text in listed.items() if wanted in text.source.lower()]
    return names


def _skill_details(skill: Skill | None) -> Json:
    if skill is None:
        return {"frontmatter": {}, "reference": "", "reference_html": "", "folder": None}
    return {
        "frontmatter": skill.frontmatter,
        "reference": skill.reference,
        "reference_html": _MARKDOWN.render(skill.reference),
        "folder": skill.folder,
    }


@router.get("/packages")
async def list_packages(server: Server, q: Annotated[str, Query(max_length=1000)] = "") -> Json:
    listed = server.texts.listed()
    listing = await server.peers.ask("library", ListSkills())
    unlisted = [skill.name for skill in listing.skills if skill.name not in listed]
    if q.strip():
        names = await _search(server, q, listed, listing.skills)
    else:
        names = [*listed, *unlisted[:MAX_UNLISTED_SHOWN]]
    others = [name for name in names if name not in listed]
    other_texts = await asyncio.gather(*map(server.texts.read, others))
    texts = listed | dict(zip(others, other_texts, strict=True))
    rows, estimated = await _rows(server, {name: texts[name] for name in names})
    return {
        "packages": rows,
        "total": len(listed) + len(unlisted),
        "estimated": estimated,
        "problems": [asdict(problem) for problem in listing.problems[:MAX_UNLISTED_SHOWN]],
    }


@router.get("/packages/{name}")
async def read_package(name: str, server: Server) -> Json:
    text = await server.texts.read(name)
    (row,), estimated = await _rows(server, {name: text})
    return row | {
        "estimated": estimated,
        "model": server.settings.model,
        "package": text.package.model_dump(),
        "text": text.source,
        "is_on_disk": bool(server.documents.catalog and name in server.documents.catalog.on_disk),
        "html": _MARKDOWN.render(text.source),
        **_skill_details(text.skill),
    }


@router.get("/packages/{name}/versions")
async def list_package_versions(
    name: str,
    server: Server,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    before: Annotated[int | None, Query(ge=1, lt=2**62)] = None,
) -> Json:
    """Those of the packages document in which it changed. `package` is null where it was deleted."""
    versions = await server.peers.ask("store", ReadPackageVersions(name, limit, before))
    return {
        "versions": [
            {"version": v.version, "note": v.note, "created_at": v.created_at, "package": v.document or None}
            for v in versions
        ]
    }


@router.post("/preview")
async def preview(body: Preview, server: Server) -> Json:
    injected = package_text("", Package(max_tokens=body.max_tokens), body.text, {})
    (tokens,), estimated = await _tokens(server, [injected])
    return {
        "tokens": tokens,
        "estimated": estimated,
        "cut": estimate_tokens(body.text.strip()) > body.max_tokens,
        "html": _MARKDOWN.render(body.text),
    }


@router.post("/evals")
async def save_eval(body: Measured, server: Server) -> Json:
    result = body.model_dump(mode="json", by_alias=True)
    await server.peers.ask("store", SaveEval(body.package, body.text_sha256, body.model, result))
    await server.conductor.evidence.refresh()
    return result


async def _is_stale(server: Services, found: SaveEval) -> bool:
    """Whether its package has changed or gone since."""
    if found.package == COACHING[0]:
        return found.text_sha256 != COACHING[1]
    try:
        return found.text_sha256 != text_sha256(_injected(found.package, await server.texts.read(found.package)))
    except NotFoundError:
        return True


@router.get("/evals")
async def list_evals(server: Server) -> Json:
    evals = await server.peers.ask("store", ReadEvals())
    results = [found.result | {"stale": await _is_stale(server, found)} for found in evals]
    return {"model": server.settings.model, "evals": results}
