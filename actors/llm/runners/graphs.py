"""CUDA graphs for the batched runner. On an NVIDIA card, a short step is bound by launching kernels.

So all that lies between two attentions is replayed as one CUDA graph. Attention itself stays outside, since its
lengths and addresses change at every step. A recording therefore suits any sequences with that many rows together.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from tandem.actors.llm.runners.rotary import Angles
from tandem.actors.llm.runners.torch_blocks import Step, Sublayer
from tandem.actors.llm.weights.decoder import Attention, Decoder, FeedForward

MAX_GRAPHED_ROWS = 18  # as many as a step with drafts has
GRAPH_BYTES = MAX_GRAPHED_ROWS * 12 * 2**20  # each count of rows has a recording on the card


def can_be_graphed(decoder: Decoder, device: torch.device) -> bool:
    """Experts and recurrent layers decide on the host what to launch."""
    return device.type == "cuda" and all(
        isinstance(layer.mixer, Attention) and isinstance(layer.mlp, FeedForward) for layer in decoder.layers
    )


def _inputs(step: Step) -> list[Tensor]:
    angles = [part for kind in sorted(step.angles) for part in (step.angles[kind].cos, step.angles[kind].sin)]
    return [tensor for tensor in (step.x, step.query_scales, step.layer_inputs, *angles) if tensor is not None]


def _with_own_inputs(step: Step) -> Step:
    return replace(
        step,
        x=step.x.clone(),
        angles={kind: Angles(angles.cos.clone(), angles.sin.clone()) for kind, angles in step.angles.items()},
        query_scales=None if step.query_scales is None else step.query_scales.clone(),
        layer_inputs=None if step.layer_inputs is None else step.layer_inputs.clone(),
    )


class _Recording:
    def __init__(self, sublayers: Sequence[Sublayer], example: Step, pool: Any) -> None:
        """Captures on the current stream, and computes nothing."""
        self._pool = pool
        self._graphs: list[torch.cuda.CUDAGraph] = []
        self._between: list[Sublayer] = []
        step = replace(_with_own_inputs(example), on_caches=self._interrupt)
        self._inputs = _inputs(step)
        self._begin_graph()
        try:
            for sublayer in sublayers:
                sublayer(step)
        finally:
            self._graphs[-1].capture_end()

    def replay(self, step: Step) -> None:
        for own, given in zip(self._inputs, _inputs(step), strict=True):
            own.copy_(given)
        self._graphs[0].replay()
        for work, graph in zip(self._between, self._graphs[1:], strict=True):
            work(step)
            graph.replay()
        step.x.copy_(self._inputs[0])

    def _begin_graph(self) -> None:
        self._graphs.append(torch.cuda.CUDAGraph())
        self._graphs[-1].capture_begin(self._pool, capture_error_mode="thread_local")

    def _interrupt(self, work: Sublayer, _: Step) -> None:
        self._graphs[-1].capture_end()
        self._between.append(work)
        self._begin_graph()


class Graphs:
    def __init__(self, sublayers: Sequence[Sublayer]) -> None:
        self._sublayers = sublayers
        self._recordings: dict[int, _Recording] = {}  # by rows
        self._pool = torch.cuda.graph_pool_handle()  # shared, since no two are replayed at once
        self._capture_stream = torch.cuda.Stream()

    def can_run(self, step: Step) -> bool:
        return len(step.x) <= MAX_GRAPHED_ROWS and not step.batch.images

    def run(self, step: Step) -> None:
        if recording := self._recordings.get(len(step.x)):
            recording.replay(step)
        else:
            self._run_and_record(step)

    def _run_and_record(self, step: Step) -> None:
        """cuBLAS sets itself up in the first run on a stream, which it must not do during a capture."""
        torch.cuda.synchronize()
        with torch.cuda.stream(self._capture_stream):
            for sublayer in self._sublayers:
                sublayer(step)
            self._recordings[len(step.x)] = _Recording(self._sublayers, step, self._pool)
        torch.cuda.synchronize()
