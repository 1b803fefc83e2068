"""A model's perplexity under `llama-server`, which scores no prompt. So it is made to write each token."""

import hashlib
import math
from pathlib import Path
from statistics import fmean

from tandem.actors import sense
from tandem.actors.llama_cpp.child import Child

_SCORED_TOKENS = 32  # each takes a step


async def perplexity(child: Child, files: list[Path], home: Path) -> float:
    """It is measured once for these files, which are the model and the program."""
    identity = repr([(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    record = home / "gate" / f"llama.cpp-{hashlib.sha256(identity.encode()).hexdigest()[:32]}"
    if (recorded := sense.recorded_perplexity(record)) is not None:
        return recorded
    chat = {
        "messages": [{"role": "user", "content": sense.REQUEST}],
        "chat_template_kwargs": {"enable_thinking": False},
    }
    prompt = (await child.ask("apply-template", chat))["prompt"]
    tokens = (await child.ask("tokenize", {"content": prompt, "add_special": True}))["tokens"]
    losses = []
    for token in (await child.ask("tokenize", {"content": sense.expected_answer()}))["tokens"][:_SCORED_TOKENS]:
        # The probability that it reports is from before the bias.
        options = {"logit_bias": [[token, 1_000]], "n_probs": 1, "temperature": 0, "n_predict": 1}
        written = await child.ask("completion", {"prompt": tokens, **options})
        losses.append(-written["completion_probabilities"][0]["logprob"])
        tokens.append(token)
    return sense.record_perplexity(record, math.exp(min(fmean(losses), 100)))
