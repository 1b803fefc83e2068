"""To any actor that owns weights. It is built empty, says what it needs, and loads once the planner has admitted it."""

from dataclasses import dataclass

from tandem.actors.actor import Message


@dataclass(frozen=True, slots=True)
class ModelInfo:
    name: str
    device: str
    precision: str
    context_tokens: int  # of a decider: how much of a text it reads
    tokenizer_sha256: str = ""
    runner: str = ""
    dialect: str = ""
    sees_images: bool = False
    parameters: int = 0
    activation_bits: int = 0  # on integer kernels
    cache_bits: int = 0
    awaits_gate: bool = False  # its arithmetic has passed only a glance so far
    socket: str = ""  # of the `llama-server` that runs it, if one does


@dataclass(frozen=True, slots=True)
class Memory:
    """In bytes, on the actor's device."""

    device: str
    free: int
    resident: int
    peak: int


@dataclass(frozen=True, slots=True)
class EstimateClaim(Message[int]):
    pass


@dataclass(frozen=True, slots=True)
class ReportMemory(Message[Memory]):
    pass


@dataclass(frozen=True, slots=True)
class Load(Message[ModelInfo]):
    pass
