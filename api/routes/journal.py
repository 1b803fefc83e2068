"""The journal, and the reports that are read off it."""

from typing import Annotated

from fastapi import Query

from tandem.actors.chat.request import Json
from tandem.actors.errors import UnprocessableError
from tandem.actors.messages.store import ReadJournal
from tandem.api.helpers.judge_report import ROWS_READ, judge_report
from tandem.api.routes.common import Server, new_router

router = new_router("/v1/conductor")

Filter = Annotated[str, Query(max_length=200)]
Moment = Annotated[float | None, Query(ge=0, le=2**40)]  # in seconds since 1970


@router.get("/journal")
async def read_journal(
    server: Server,
    kind: Filter = "",
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
    before: Annotated[int | None, Query(ge=1, lt=2**62)] = None,
    package: Filter = "",
    session: Filter = "",
    profile: Filter = "",
    guard: Filter = "",
    turn_class: Annotated[str, Query(alias="class", max_length=200)] = "",
    loosely: bool = False,
    since: Moment = None,
    until: Moment = None,
) -> Json:
    filters = {"package": package, "session": session, "class": turn_class, "profile": profile, "guard": guard}
    tags = [f"{key}:{value}" for key, value in filters.items() if value]
    if len(tags) > 1:
        raise UnprocessableError("Filter by one of `package`, `session`, `class`, `profile` and `guard` at a time.")
    tag = tags[0] if tags else None
    rows = await server.peers.ask("store", ReadJournal(kind or None, limit, before, tag, loosely, since, until))
    return {"rows": rows}


@router.get("/judge-report")
async def read_judge_report(server: Server) -> Json:
    return judge_report(await server.peers.ask("store", ReadJournal("judge", ROWS_READ)))
