"""Every refusal that Tandem makes. The message is one sentence for the user, and says what to change."""

_MAX_CLAUSE_CHARS = 300


class TandemError(Exception):
    """Crosses actors intact, and becomes an OpenAI-shaped error at the edge."""

    status = 500
    type = "server_error"

    def __init__(self, message: str, *, param: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.param = param
        self.code = code


class StartupError(TandemError):
    """The server, or one of its actors, cannot start."""


class BadRequestError(TandemError):
    status = 400
    type = "invalid_request_error"


class ContextLengthError(BadRequestError):
    prompt_tokens = context_tokens = 0  # where they are known

    @classmethod
    def of(cls, prompt_tokens: int, context_tokens: int) -> "ContextLengthError":
        # Clients decide to compact by this code, and some by the words "maximum context length".
        error = cls(
            f"This model's maximum context length is {context_tokens} tokens, but the messages take "
            f"{prompt_tokens}. Reduce the length of the messages.",
            param="messages",
            code="context_length_exceeded",
        )
        error.prompt_tokens = prompt_tokens
        error.context_tokens = context_tokens
        return error


class UnauthorizedError(TandemError):
    status = 401
    type = "authentication_error"


class ForbiddenError(TandemError):
    status = 403
    type = "permission_error"


class NotFoundError(TandemError):
    status = 404
    type = "not_found_error"


class ConflictError(TandemError):
    status = 409
    type = "conflict_error"


class TooLargeError(BadRequestError):
    status = 413


class UnprocessableError(BadRequestError):
    status = 422


class BackendError(TandemError):
    status = 502
    type = "backend_error"


class RetryLaterError(TandemError):
    """Answered with a Retry-After header."""

    status = 503
    retry_after_s = 1


class RateLimitError(RetryLaterError):
    status = 429
    type = "rate_limit_error"


class BusyError(RetryLaterError):
    type = "busy"


class LoadingError(RetryLaterError):
    type = "loading"
    retry_after_s = 5


class RefusedError(RetryLaterError):
    type = "refused"
    retry_after_s = 30


class FailedError(RetryLaterError):
    type = "failed"
    retry_after_s = 5


class ActorLostError(FailedError):
    """The receiver's process ended before it replied."""


class ActorLateError(ActorLostError):
    """The receiver lives, but has not replied by the deadline. It may yet do what it was asked."""


def first_line(error: BaseException) -> str:
    """Another library's error, as a clause for one of ours."""
    text = str(error).strip() or type(error).__name__
    line = text.splitlines()[0].rstrip(".")
    return line[:_MAX_CLAUSE_CHARS]
