"""Packages as the dashboard shows them: with their tokens, their use, and what was measured of them."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import Query
from markdown_it import MarkdownIt
from pydantic import BaseModel, Field

from tandem.actors.chat import Json
from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.library import ListSkills, Search
from tandem.actors.messages.llm import CountTokens
from tandem.actors.messages.store import CountPackageUses, ReadEvals, SaveEval
from tandem.api.documents.texts import Text
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.packages.note import package_text, text_sha256
from tandem.packages.package import Name, Package, estimate_tokens

router = new_router("/v1/conductor")

MAX_UNLISTED_SHOWN = 100  # of a user's own skills; a search finds the rest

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


def _measured(server: Services, name: str, text: Text, evals: Sequence[SaveEval]) -> Json:
    own = [found for found in evals if found.package == name]
    for found in own:
        if (found.model, found.text_sha256) == (
            server.settings.model,
            text_sha256(package_text(name, text.package, text.source, {})),
        ):
            return {"state": "measured", "result": found.result}
    return {"state": "stale", "result": own[0].result} if own else {"state": "not measured", "result": None}


async def _rows(server: Services, texts: dict[str, Text]) -> tuple[list[Json], bool]:
    injected = [package_text(name, text.package, text.source, {}) for name, text in texts.items()]
    (counts, estimated), day, week, evals = await asyncio.gather(
        _tokens(server, injected),
        server.peers.ask("store", CountPackageUses(24)),
        server.peers.ask("store", CountPackageUses(7 * 24)),
        server.peers.ask("store", ReadEvals()),
    )
    classes = server.documents.current.router.classes
    rows = [
        text.package.model_dump(exclude={"text"})
        | {
            "name": name,
            "description": text.package.description or (text.skill.description if text.skill else ""),
            "tokens": tokens,
            "cut": estimate_tokens(text.source.strip()) > text.package.max_tokens,
            "classes": [class_name for class_name, turn_class in classes.items() if name in turn_class.all_packages],
            "fits": list(text.skill.classes or classes) if text.skill else [],
            "uses_24h": day.get(name, 0),
            "uses_7d": week.get(name, 0),
            "eval": _measured(server, name, text, evals),
        }
        for (name, text), tokens in zip(texts.items(), counts, strict=True)
    ]
    return rows, estimated


@router.get("/packages")
async def list_packages(server: Server, q: Annotated[str, Query(max_length=1000)] = "") -> Json:
    listed = server.texts.listed()
    listing = await server.peers.ask("library", ListSkills())
    unlisted = [skill.name for skill in listing.skills if skill.name not in listed]
    names = [*listed, *unlisted[:MAX_UNLISTED_SHOWN]]
    if wanted := q.strip().lower():
        hits = await server.peers.ask("library", Search(q, 20))
        names = [*(n for n in listed if wanted in n.lower()), *(hit.name for hit in hits)]
        names += [name for name, text in listed.items() if wanted in text.package.description.lower()]
    others = [name for name in names if name not in listed]
    texts = listed | dict(zip(others, await asyncio.gather(*map(server.texts.read, others)), strict=True))
    rows, estimated = await _rows(server, {name: texts[name] for name in names})
    problems = list(map(asdict, listing.problems[:MAX_UNLISTED_SHOWN]))
    return {"packages": rows, "total": len(listed) + len(unlisted), "estimated": estimated, "problems": problems}


@router.get("/packages/{name}")
async def read_package(name: str, server: Server) -> Json:
    text = await server.texts.read(name)
    (row,), estimated = await _rows(server, {name: text})
    skill = text.skill
    return row | {
        "estimated": estimated,
        "model": server.settings.model,
        "package": text.package.model_dump(),
        "text": text.source,
        "html": _MARKDOWN.render(text.source),
        "frontmatter": skill.frontmatter if skill else {},
        "reference": skill.reference if skill else "",
        "reference_html": _MARKDOWN.render(skill.reference) if skill else "",
        "folder": skill.folder if skill else None,
    }


@router.post("/preview")
async def preview(body: Preview, server: Server) -> Json:
    (tokens,), estimated = await _tokens(server, [package_text("", Package(max_tokens=body.max_tokens), body.text, {})])
    cut = estimate_tokens(body.text.strip()) > body.max_tokens
    return {"tokens": tokens, "estimated": estimated, "cut": cut, "html": _MARKDOWN.render(body.text)}


@router.post("/evals")
async def save_eval(body: Measured, server: Server) -> Json:
    result = body.model_dump(mode="json", by_alias=True)
    await server.peers.ask("store", SaveEval(body.package, body.text_sha256, body.model, result))
    return result


@router.get("/evals")
async def list_evals(server: Server) -> Json:
    return {"evals": [found.result for found in await server.peers.ask("store", ReadEvals())]}
