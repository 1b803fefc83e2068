"""Errors as responses, in the shape of the route's wire format."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from starlette.responses import JSONResponse

from tandem.actors.chat.request import Json
from tandem.actors.errors import BadRequestError, RetryLaterError, TandemError, UnprocessableError
from tandem.api.documents.live import FaultsError
from tandem.api.documents.plain import plain_reason
from tandem.api.wire.formats import OLLAMAS_ROUTES, chat_format_of, format_of

_REFUSE_AS_CHATS_DO = ("/v1/conductor/explain", "/v1/embeddings", "/v1/rerank")
_MAX_PROBLEMS = 5


def error_body(error: TandemError, path: str = "") -> Json:
    body = format_of(path).error_body(error)
    if isinstance(error, FaultsError):
        body["error"]["faults"] = list(map(asdict, error.faults))
    return body


def error_response(error: TandemError, path: str = "") -> JSONResponse:
    headers = {}
    if isinstance(error, RetryLaterError):
        headers["Retry-After"] = str(error.retry_after_s)
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return JSONResponse(error_body(error, path), error.status, headers)


def bad_input(path: str, message: str, param: str | None = None) -> BadRequestError:
    if chat_format_of(path) or path in _REFUSE_AS_CHATS_DO or path.startswith(OLLAMAS_ROUTES):
        return BadRequestError(message, param=param)
    return UnprocessableError(message, param=param)


def _place(problem: Mapping[str, Any]) -> list[str]:
    return [str(part)[:60] for part in problem["loc"][1:]]


def _described(problem: Mapping[str, Any]) -> str:
    place = ".".join(_place(problem)) or "the body"
    return f"{place}: {plain_reason(problem)}"


def invalid(path: str, problems: Sequence[Mapping[str, Any]]) -> BadRequestError:
    """From pydantic's account of a request."""
    message = "; ".join(map(_described, problems[:_MAX_PROBLEMS])) + "."
    param = next(iter(_place(problems[0])), None)
    return bad_input(path, message, param)
