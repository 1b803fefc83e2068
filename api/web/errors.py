"""Every error in one shape."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from starlette.responses import JSONResponse

from tandem.actors.chat import Json
from tandem.actors.errors import BadRequestError, RetryLaterError, TandemError, UnprocessableError
from tandem.api.documents.live import FaultsError

_CHAT_ROUTES = ("/v1/chat/completions", "/v1/conductor/explain")
_MAX_PROBLEMS = 5


def error_body(error: TandemError) -> Json:
    body: Json = {"message": error.message, "type": error.type, "param": error.param, "code": error.code}
    return {"error": body | ({"faults": list(map(asdict, error.faults))} if isinstance(error, FaultsError) else {})}


def error_response(error: TandemError) -> JSONResponse:
    headers = {"Retry-After": str(error.retry_after_s)} if isinstance(error, RetryLaterError) else {}
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return JSONResponse(error_body(error), error.status, headers)


def bad_input(path: str, message: str, param: str | None = None) -> BadRequestError:
    return (BadRequestError if path in _CHAT_ROUTES else UnprocessableError)(message, param=param)


def invalid(path: str, problems: Sequence[Mapping[str, Any]]) -> BadRequestError:
    """From pydantic's account of a request."""
    places = [[str(part)[:60] for part in problem["loc"][1:]] for problem in problems[:_MAX_PROBLEMS]]
    said = (
        f"{'.'.join(place) or 'the body'}: {problem['msg'].removeprefix('Value error, ')}"
        for place, problem in zip(places, problems, strict=False)
    )
    return bad_input(path, "; ".join(said) + ".", places[0][0] if places[0] else None)
