"""What an actor is, apart from Ray: a plain object that answers typed messages, and an address to send them to."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

Reply = TypeVar("Reply")
Receiver = TypeVar("Receiver", bound="Actor")


class Message(Generic[Reply]):
    """Answered once."""


class Subscription(Generic[Reply]):
    """Answered with a stream."""


class Address(Protocol):
    """Each call raises the receiver's TandemError, or ActorLostError if its process has ended or is too late."""

    async def ask(self, message: Message[Reply]) -> Reply: ...

    def tell(self, message: Message[Any]) -> None:
        """Sends without waiting. Messages may overtake each other."""

    def stream(self, message: Subscription[Reply]) -> AsyncGenerator[Reply, None]: ...


Handler = Callable[[Receiver, Any], Awaitable[Reply] | AsyncGenerator[Reply, None]]


def handles(
    kind: type[Message[Reply]] | type[Subscription[Reply]],
) -> Callable[[Handler[Receiver, Reply]], Handler[Receiver, Reply]]:
    def mark(handler: Handler[Receiver, Reply]) -> Handler[Receiver, Reply]:
        handler.__dict__["handles"] = kind
        return handler

    return mark


@dataclass(frozen=True, slots=True)
class Pulse:
    step_s: float = 0.0  # how long the piece of work in hand has taken so far
    problem: str = ""  # something that it goes on in spite of
    is_broken: bool = False  # its mailbox answers, but it can do no more work


class Actor:
    _handlers: ClassVar[dict[type, Callable[..., Any]]] = {}

    def pulse(self) -> Pulse:
        return Pulse()

    def __init_subclass__(cls) -> None:
        members = vars(cls).values()
        own = {member.handles: member for member in members if hasattr(member, "handles")}
        cls._handlers = cls._handlers | own

    def receive(self, message: Message[Any] | Subscription[Any]) -> Any:
        if type(message) not in self._handlers:
            raise TypeError(f"{type(self).__name__} does not take {type(message).__name__}")
        return self._handlers[type(message)](self, message)


_background: set[asyncio.Task[Any]] = set()


def in_background(work: Coroutine[Any, Any, Reply]) -> asyncio.Task[Reply]:
    """The event loop holds tasks only weakly, so one that nobody awaits needs a home."""
    task = asyncio.create_task(work)
    _background.add(task)
    task.add_done_callback(_background.discard)
    return task
