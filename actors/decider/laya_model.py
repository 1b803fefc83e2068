"""A Laya-format checkpoint, through the vendor's SDK, which does all of the arithmetic."""

from pathlib import Path
from typing import Any

import laya
import numpy as np
import torch
from laya.common import QTYPES, temp_bucket

from tandem.actors.chat import Json
from tandem.actors.devices import pause_before
from tandem.actors.errors import UnprocessableError, first_line
from tandem.actors.llm.int8 import INT8_LINEARS, best_quantiser, quantise_in_place
from tandem.actors.llm.native import load_kernels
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

    def _decode_answers(self, logits: Any, act: Any, items: Any, ids: Any, internal: Any, offset: int) -> Any:
        answers = super()._decode_answers(logits, act, items, ids, internal, offset)
        for row, (name, item) in enumerate(zip(ids, items, strict=True), start=offset):
            kind, count = QTYPES[internal[name]["t"]], len(item["markers"])
            temperature = self.temperature_by_options.get(temp_bucket(kind, count), self.temperature[kind])
            scaled = logits[row, :count].astype(np.float64) / temperature
            weights = np.exp(scaled - scaled.max())
            probabilities = tuple((weights / weights.sum()).tolist())
            answers[name]["unrounded"] = Answer(probabilities, len(item["ids"]), float(act[row, 0]))
        return answers


class LayaModel:
    def __init__(self, name: str, folder: Path, device: torch.device, settings: Settings) -> None:
        precision = settings.decider_precision
        self._agent = agent = UnroundedAgent(str(folder), device=device.type)
        if precision == "bf16":
            agent.amp_enabled, agent.dtype = True, torch.bfloat16
            for module in agent.model.encoder.modules():  # or autocast would narrow them again at each forward
                if isinstance(module, torch.nn.Linear):
                    module.bfloat16()
        if precision == "int8":
            if device.type != "cpu":
                raise ValueError("TANDEM_DECIDER_PRECISION=int8 is for CPUs; on a GPU choose bf16")
            quantise_in_place(agent.model.encoder, best_quantiser(load_kernels(settings.home / "kernels")))
        pause_before(agent.model, (torch.nn.Linear, *INT8_LINEARS), device)
        self._batch_chars = _BATCH_CHARS.get(device.type, _BATCH_CHARS_ON_A_GPU)
        text_tokens = agent.cfg.get("max_len", 512) - agent.cfg.get("head_max_len", 192)
        used = {torch.bfloat16: "bf16", torch.float16: "fp16"}.get(agent.dtype, precision)
        self.info = ModelInfo(name, agent.device.type, used, text_tokens)

    def decide(self, job: Job) -> Answers:
        head = max(len(q.instructions) + sum(len(o.label + o.meaning) for o in q.options) for q in job.questions)
        rows = max(1, self._batch_chars // (head + max(len(as_string(text)) for text in job.texts) + 1))
        answers: list[list[Answer]] = [[] for _ in job.texts]
        for start in range(0, len(job.questions), rows):  # the SDK would put all of a text's questions in one forward
            questions = {
                str(n): sdk_question(question) for n, question in enumerate(job.questions[start : start + rows])
            }
            try:
                results = self._agent.predict_batch(job.texts, questions, batch_size=max(1, rows // len(questions)))
            except ValueError as error:
                raise UnprocessableError(f"{self.info.name} cannot take this question: {first_line(error)}.") from None
            for row, result in zip(answers, results, strict=True):
                row += [result["answers"][name]["unrounded"] for name in questions]
        return tuple(map(tuple, answers))
