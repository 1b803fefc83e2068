"""A Laya-format checkpoint, through the vendor's SDK, which does all of the arithmetic."""

from pathlib import Path
from typing import Any

import laya
import numpy as np
import torch
from laya.common import QTYPES, temp_bucket

from tandem.actors.chat.request import Json
from tandem.actors.devices import pause_before
from tandem.actors.errors import UnprocessableError, first_line
from tandem.actors.llm.kernels.library import load_kernels
from tandem.actors.llm.runners.int8 import INT8_LINEARS, best_quantiser, quantise_in_place
from tandem.actors.messages.decider import Answer, Answers, Job, Question, as_string
from tandem.actors.messages.model import ModelInfo
from tandem.actors.settings import Settings

# On a CPU, batching pays only while a forward is short enough to be bound by reading the weights.
_BATCH_CHARS = {"cpu": 1_400}
_BATCH_CHARS_ON_A_GPU = 40_000


def sdk_question(question: Question) -> Json:
    criteria: Any = {option.label: option.meaning for option in question.options}
    if question.type == "score":
        criteria = [option.meaning for option in question.options]
    return {"type": question.type, "instructions": question.instructions, "criteria": criteria}


class UnroundedAgent(laya.Agent):  # type: ignore[misc]
    """The SDK rounds its probabilities to four places. This adds the exact ones, from the same logits."""

    def _decode_answers(
        self,
        logits: Any,
        act: Any,
        items: Any,
        ids: Any,
        internal: Any,
        offset: int,
    ) -> Any:
        answers = super()._decode_answers(logits, act, items, ids, internal, offset)
        for row, (name, item) in enumerate(zip(ids, items, strict=True), start=offset):
            kind = QTYPES[internal[name]["t"]]
            count = len(item["markers"])
            bucket = temp_bucket(kind, count)
            temperature = self.temperature_by_options.get(bucket, self.temperature[kind])
            scaled = logits[row, :count].astype(np.float64) / temperature
            weights = np.exp(scaled - scaled.max())
            probabilities = tuple((weights / weights.sum()).tolist())
            state = item["state_stats"]
            answers[name]["unrounded"] = Answer(
                probabilities,
                tokens=len(item["ids"]),
                act_probability=float(act[row, 0]),
                truncated=state["truncated"],
                text_tokens=state["state_tokens"],
                dropped_tokens=state["state_tokens_dropped"],
            )
        return answers


def _use_bf16(agent: UnroundedAgent) -> None:
    agent.amp_enabled = True
    agent.dtype = torch.bfloat16
    for module in agent.model.encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.bfloat16()  # or autocast would narrow its weights again at each forward


def _question_chars(question: Question) -> int:
    option_chars = sum(len(option.label + option.meaning) for option in question.options)
    return len(question.instructions) + option_chars


class LayaModel:
    def __init__(self, name: str, folder: Path, device: torch.device, settings: Settings) -> None:
        precision = settings.decider_precision
        self._agent = agent = UnroundedAgent(str(folder), device=device.type)
        if precision == "bf16":
            _use_bf16(agent)
        else:  # on a GPU, the SDK would compute in 16 bits
            agent.amp_enabled = False
            agent.dtype = torch.float32
        if precision == "int8":
            if device.type != "cpu":
                raise ValueError("TANDEM_DECIDER_PRECISION=int8 is for CPUs; on a GPU choose bf16")
            kernels = load_kernels(settings.home / "kernels")
            quantise_in_place(agent.model.encoder, best_quantiser(kernels))
        pause_before(agent.model, (torch.nn.Linear, *INT8_LINEARS), device)
        self._batch_chars = _BATCH_CHARS.get(device.type, _BATCH_CHARS_ON_A_GPU)
        text_tokens = agent.cfg.get("max_len", 512) - agent.cfg.get("head_max_len", 192)
        self.info = ModelInfo(name, agent.device.type, precision, text_tokens)

    def decide(self, job: Job) -> Answers:
        question_chars = max(_question_chars(question) for question in job.questions)
        text_chars = max(len(as_string(text)) for text in job.texts)
        max_rows = max(1, self._batch_chars // (question_chars + text_chars + 1))
        answers: list[list[Answer]] = [[] for _ in job.texts]
        # The SDK would put all of a text's questions in one forward.
        for start in range(0, len(job.questions), max_rows):
            batch = job.questions[start : start + max_rows]
            questions = {str(place): sdk_question(question) for place, question in enumerate(batch)}
            batch_size = max(1, max_rows // len(questions))
            try:
                results = self._agent.predict_batch(job.texts, questions, batch_size=batch_size)
            except ValueError as error:
                problem = f"{self.info.name} cannot take this question: {first_line(error)}."
                raise UnprocessableError(problem) from None
            for row, result in zip(answers, results, strict=True):
                row += [result["answers"][name]["unrounded"] for name in questions]
        return tuple(map(tuple, answers))
