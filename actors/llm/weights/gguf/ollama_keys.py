"""Ollama's own converter names some keys otherwise than llama.cpp's, and leaves some out."""

from tandem.actors.chat.request import Json

_RENAMED = {
    "gemma3.rope.global.freq_base": "gemma3.rope.freq_base",
    "gemma3.rope.local.freq_base": "gemma3.rope.freq_base_swa",
    "mistral3.rope.scaling.beta_fast": "mistral3.rope.scaling.yarn_beta_fast",
    "mistral3.rope.scaling.beta_slow": "mistral3.rope.scaling.yarn_beta_slow",
    "mistral3.rope.scaling.mscale_all_dim": "mistral3.rope.scaling.yarn_log_multiplier",
    "mistral3.rope.scaling_beta": "mistral3.attention.temperature_scale",
}
_PRE = "tokenizer.ggml.pre"
_PRE_TOKENIZERS = {"mistral3": "tekken", "gpt-oss": "gpt-4o", "qwen2": "qwen2", "qwen3": "qwen2", "qwen3moe": "qwen2"}
_GEMMA_3_SCALED_CONTEXT = 131_072  # only its smallest models have a shorter one, and no scaling


def in_llama_cpps_keys(stated: Json) -> Json:
    keys = {_RENAMED.get(key, key).replace("gptoss.", "gpt-oss."): value for key, value in stated.items()}
    if keys["general.architecture"] == "gptoss":
        keys = {"gpt-oss.rope.scaling.type": "yarn"} | keys | {"general.architecture": "gpt-oss"}
    architecture = keys["general.architecture"]
    if architecture == "gemma3":
        keys = _gemma3_defaults(keys) | keys
    if architecture == "gemma4" and keys.get("tokenizer.ggml.model") == "llama":
        keys["tokenizer.ggml.model"] = "gemma4"
    if keys.get(_PRE, "default") in ("", "default"):
        is_llama_3 = "<|start_header_id|>" in keys.get("tokenizer.ggml.tokens", ())
        if known := "llama-bpe" if is_llama_3 else _PRE_TOKENIZERS.get(architecture):
            keys[_PRE] = known
    return keys


def _gemma3_defaults(keys: Json) -> Json:
    defaults: Json = {"gemma3.attention.layer_norm_rms_epsilon": 1e-6, "gemma3.rope.freq_base": 1e6}
    if keys.get("gemma3.context_length", 0) >= _GEMMA_3_SCALED_CONTEXT:
        defaults |= {"gemma3.rope.scaling.type": "linear", "gemma3.rope.scaling.factor": 8.0}
    return defaults
