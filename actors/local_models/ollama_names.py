"""Ollama's common names, and for each the hub's copy of that model. Tandem downloads from the hub alone."""


def _sizes(name: str, hub_name: str, latest: str, *others: str) -> dict[str, str]:
    tagged = {f"{name}:{size.lower()}": hub_name.format(size) for size in (latest, *others)}
    return tagged | {name: hub_name.format(latest)}


_HUB_NAMES = {
    **_sizes("gemma3", "ggml-org/gemma-3-{}-it-GGUF:Q4_K_M", "4b", "1b", "12b", "27b"),
    **_sizes("gpt-oss", "ggml-org/gpt-oss-{}-GGUF:MXFP4", "20b", "120b"),
    **_sizes("llama3.1", "bartowski/Meta-Llama-3.1-{}-Instruct-GGUF:Q4_K_M", "8B", "70B"),
    **_sizes("llama3.2", "bartowski/Llama-3.2-{}-Instruct-GGUF:Q4_K_M", "3B", "1B"),
    **_sizes("mistral", "bartowski/Mistral-{}-Instruct-v0.3-GGUF:Q4_K_M", "7B"),
    **_sizes("qwen2.5", "bartowski/Qwen2.5-{}-Instruct-GGUF:Q4_K_M", "7B", "0.5B", "1.5B", "3B", "14B", "32B"),
    **_sizes("qwen2.5-coder", "bartowski/Qwen2.5-Coder-{}-Instruct-GGUF:Q4_K_M", "7B", "1.5B", "3B", "14B", "32B"),
    **_sizes("qwen3", "unsloth/Qwen3-{}-GGUF:Q4_K_M", "8B", "0.6B", "1.7B", "4B", "14B", "32B"),
    **_sizes("qwen3-coder", "unsloth/Qwen3-Coder-{}-A3B-Instruct-GGUF:Q4_K_M", "30B"),
    **_sizes("qwen3.5", "unsloth/Qwen3.5-{}-GGUF:Q4_K_M", "9B", "0.8B", "2B", "4B", "27B"),
    **_sizes("smollm2", "HuggingFaceTB/SmolLM2-{}-Instruct", "1.7B", "135M", "360M"),
    "all-minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "mxbai-embed-large": "mixedbread-ai/mxbai-embed-large-v1",
    "phi4-mini": "unsloth/Phi-4-mini-instruct-GGUF:Q4_K_M",
    "qwen3:4b-instruct": "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M",
    "qwen3:30b": "unsloth/Qwen3-30B-A3B-GGUF:Q4_K_M",
}


def on_the_hub(name: str) -> str:
    """Any other name stays as it is, but that `hf.co/REPOSITORY` means a Q4_K_M file, as it does to Ollama."""
    bare = name.removesuffix(":latest")
    repository = bare.removeprefix("hf.co/").removeprefix("huggingface.co/")
    if repository != bare:
        return repository if ":" in repository else f"{repository}:Q4_K_M"
    return _HUB_NAMES.get(bare.lower(), name)
