"""What every module of routes begins with."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request

from tandem.api.services import Services
from tandem.api.web.bodies import JsonRoute


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Server = Annotated[Services, Depends(_services)]


def new_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=JsonRoute)
