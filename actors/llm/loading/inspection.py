"""What can be told of a model from its configuration, its tokenizer and its template."""

from pathlib import Path

from tandem.actors.devices import report_memory
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.loading.memory_plan import trained_context
from tandem.actors.model_report import ModelReport
from tandem.actors.settings import GIB, Settings


def report_on(name: str, folder: Path, settings: Settings) -> ModelReport:
    """Reads no weights. Raises StartupError for a model that cannot run with any amount of memory."""
    checkpoint = Checkpoint(name, folder, settings)
    config = checkpoint.weights.config
    plan = checkpoint.plan
    memory = report_memory(checkpoint.device)
    # This process stands for the LLM actor, so what it has taken is part of the claim.
    room = memory.free + memory.resident - int(settings.memory_floor_gib * GIB)
    return ModelReport(
        model=name,
        family=config.model_type,
        device=checkpoint.device.type,
        precision=checkpoint.precision,
        runner=checkpoint.choice.kind,
        dialect=checkpoint.traits.dialect.name,
        tools="native" if checkpoint.traits.has_tools else "built-in",
        thinks=checkpoint.traits.can_think,
        images=checkpoint.sees_images,
        context=plan.context_tokens,
        trained_context=trained_context(config, checkpoint.choice),
        weights_gib=_gib(plan.weight_bytes),
        cache_gib=_gib(plan.cache_bytes),
        memory_gib=_gib(plan.claim_bytes),
        free_gib=_gib(max(0, room)),
        fits=plan.claim_bytes <= room,
    )


def _gib(size_bytes: int) -> float:
    return round(size_bytes / GIB, 2)
