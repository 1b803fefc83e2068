"""What a GGUF file's header says about which engine can load it."""

import re

from tandem.actors.gguf_header import Header, TensorEntry

# ggml's numbers for the types that the gguf package can widen. That package is slow to import, so a test compares them.
READABLE_TYPES = frozenset({0, 1, 2, 3, 6, 7, 8, *range(10, 15), *range(16, 24), 29, 30, 34, 35, 39, 40})

# Ollama keeps a model's eyes, ears and drafter in the same file.
_BUNDLED = re.compile(r"(?:v|a|s|mm|mtp|model)\.")
# Gemma 4 has these two whatever its type. Any other scale belongs to a quantisation, such as NVFP4.
_WEIGHT_SCALE = re.compile(r".*(?<!ffn_gate_inp)(?<!ffn_down_exps)\.scale")


def is_bundled(tensor_name: str) -> bool:
    return bool(_BUNDLED.match(tensor_name))


def is_readable(tensor: TensorEntry) -> bool:
    return tensor.ggml_type in READABLE_TYPES


def own_engines_lack(header: Header) -> str:
    """What the file's tensors need and Tandem's own engine does not have, if anything."""
    for tensor in header.tensors:
        if is_bundled(tensor.name):
            continue
        if not is_readable(tensor):
            return f"the tensor type number {tensor.ggml_type}"
        if _WEIGHT_SCALE.fullmatch(tensor.name):
            return "weights with separate scales"
    return ""


def is_in_ollamas_layout(header: Header) -> bool:
    """Ollama's own converter writes files that only its patched llama.cpp loads."""
    keys = header.keys
    architecture = keys.get("general.architecture")
    return (
        architecture == "gptoss"
        or (architecture == "gemma3" and "gemma3.attention.layer_norm_rms_epsilon" not in keys)
        or (architecture == "gemma4" and keys.get("tokenizer.ggml.model") == "llama")
        or any(key in keys for key in ("gemma3.rope.global.freq_base", "mistral3.rope.scaling_beta"))
        or any(is_bundled(tensor.name) or tensor.name.endswith(".ssm_dt") for tensor in header.tensors)
    )
