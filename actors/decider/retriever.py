"""An embedding model or a reranker, as sentence-transformers runs it. No code that comes with a model is run."""

from typing import Any

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers.modeling_layers import GradientCheckpointingLayer

from tandem.actors.devices import pause_before
from tandem.actors.local_models.model import LocalModel
from tandem.actors.messages.decider import Answer, Answers, Job
from tandem.actors.messages.model import ModelInfo

_BATCH_SIZE = 8
_MAX_TOKENS = 2**20  # static embeddings have no limit


class Retriever:
    def __init__(self, source: LocalModel, device: torch.device) -> None:
        self._reranks = source.use == "reranking"
        kind = CrossEncoder if self._reranks else SentenceTransformer
        loading = {"dtype": torch.float32, "use_kernels": False}  # kernels would be code from the hub
        options = {"device": device.type, "local_files_only": True, "model_kwargs": loading}
        self._model: Any = kind(str(source.path), **options).eval()
        pause_before(self._model, GradientCheckpointingLayer, device)  # the base class of every encoder layer
        self.info = ModelInfo(source.name, device.type, "fp32", int(min(self._model.max_seq_length, _MAX_TOKENS)))

    def decide(self, job: Job) -> Answers:
        options = {"batch_size": _BATCH_SIZE, "show_progress_bar": False}
        if self._reranks:
            vectors = self._model.predict(list(job.texts), activation_fn=torch.nn.Sigmoid(), **options).reshape(
                len(job.texts), -1
            )
        else:
            vectors = self._model.encode(list(job.texts), **options)
        answers = []
        for text, vector in zip(job.texts, vectors.tolist(), strict=True):
            tokens = self._count_tokens(*(text if self._reranks else [text]))
            answers.append((Answer((), tokens, truncated=tokens > self.info.context_tokens, vector=tuple(vector)),))
        return tuple(answers)

    def _count_tokens(self, *texts: Any) -> int:
        tokenizer = self._model.tokenizer
        if callable(tokenizer):
            return len(tokenizer(*texts, verbose=False)["input_ids"])
        return len(tokenizer.encode(*texts).ids)
