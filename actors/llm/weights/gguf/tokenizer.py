"""The tokenizer, the chat template and the sampling defaults that a file's metadata holds."""

from typing import Any

from gguf import TokenType
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import GenerationConfig, PreTrainedTokenizerFast
from transformers.integrations.gguf.gguf_tokenizer_mapping import GGUF_PRE_TOKENIZER_SPLITS, convert_gguf_tokenizer

from tandem.actors.chat.request import Json
from tandem.actors.llm.weights.gguf.plain_templates import is_in_gos_syntax, plain_template

_PREFIX = "tokenizer.ggml."
# By the name of a pre-tokenizer, where transformers' table of patterns does not tell all.
_SPLIT_AS_GPT2 = ("default", "gpt-2", "granite-docling")
_SPLIT_AT_DIGITS = ("smollm", "refact", "starcoder")
_WHOLE_WORDS_FIRST = ("llama3", "llama-v3", "llama-bpe", "smaug-bpe", "falcon3", "tekken", "pixtral")
_COMPOSED = ("qwen2", "qwen35", "deepseek-r1-qwen")
# A file has one end of sequence. A chat model's turn may end with another token, which llama.cpp knows by name.
_TURN_ENDINGS = {"<|im_end|>", "<|eot_id|>", "<|eom_id|>", "<end_of_turn>", "<|end|>", "<|endoftext|>"}
_TURN_ENDINGS |= {"<|end_of_text|>", "</s>", "<eos>", "<turn|>", "<|return|>", "<|call|>", "<end_of_utterance>"}
_SPACE = "\u2581"
_KEEPING_SPACES_IN_PHI = ("<unk>", "<s>", "<|endoftext|>")
_SAMPLING = {
    "temp": "temperature",
    "top_p": "top_p",
    "top_k": "top_k",
    "min_p": "min_p",
    "penalty_repeat": "repetition_penalty",
}
# From the model's card, for a file that states none. Qwen's presence penalty is left out, since a call repeats words.
_RECOMMENDED = {"qwen35": {"temperature": 0.7, "top_p": 0.8, "top_k": 20}}


def _keys(metadata: Json) -> Json:
    return {key.removeprefix(_PREFIX): value for key, value in metadata.items() if key.startswith(_PREFIX)}


def _pre_tokenizer(name: str) -> Any:
    if name in GGUF_PRE_TOKENIZER_SPLITS:
        split = pre_tokenizers.Split(Regex(GGUF_PRE_TOKENIZER_SPLITS[name]), "isolated")
        return pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)])
    as_gpt2 = pre_tokenizers.ByteLevel(add_prefix_space=False)
    if name in _SPLIT_AT_DIGITS:
        return pre_tokenizers.Sequence([pre_tokenizers.Digits(individual_digits=True), as_gpt2])
    if name in _SPLIT_AS_GPT2:
        return as_gpt2
    raise ValueError(f"its pre-tokenizer {name!r} is unknown")


def _byte_level(keys: Json) -> Any:
    """transformers' own would split digits wrongly for some, and drop control tokens that are not ASCII."""
    name = keys.get("pre", "default")
    vocabulary = {token: number for number, token in enumerate(keys["tokens"])}
    merges = [tuple(merge.split(" ")) for merge in keys["merges"]]
    encoder = Tokenizer(models.BPE(vocabulary, merges, ignore_merges=name in _WHOLE_WORDS_FIRST))
    if name in _COMPOSED:
        encoder.normalizer = normalizers.NFC()
    encoder.pre_tokenizer = _pre_tokenizer(name)
    encoder.decoder = decoders.ByteLevel()
    added = []
    for token, kind in zip(keys["tokens"], keys["token_type"], strict=True):
        if kind in (TokenType.CONTROL, TokenType.USER_DEFINED):
            added.append(AddedToken(token, normalized=False, special=kind == TokenType.CONTROL))
    encoder.add_tokens(added)
    return encoder


def _sentencepiece(keys: Json, architecture: str) -> Any:
    encoder, _ = convert_gguf_tokenizer(architecture, keys | {"tokenizer_type": keys["model"]})
    if keys["model"] != "llama" or architecture == "gemma3":
        return encoder
    # llama.cpp puts a space before the text and after each control token, even if one stands there already.
    opening = [normalizers.Prepend(_SPACE)] if keys.get("add_space_prefix", True) else []
    encoder.normalizer = normalizers.Sequence([*opening, normalizers.Replace(" ", _SPACE)])
    encoder.pre_tokenizer = None
    if architecture == "phi3":
        added = encoder.get_added_tokens_decoder().values()
        markers = [token for token in added if token.content not in _KEEPING_SPACES_IN_PHI]
        encoder.add_tokens([AddedToken(t.content, rstrip=True, normalized=False, special=t.special) for t in markers])
    return encoder


def _templates(metadata: Json) -> str | dict[str, str] | None:
    default: str | None = metadata.get("tokenizer.chat_template")
    if not default or is_in_gos_syntax(default):
        return plain_template(metadata[f"{_PREFIX}tokens"])
    if for_tools := metadata.get("tokenizer.chat_template.tool_use"):
        return {"default": default, "tool_use": for_tools}
    return default


def tokenizer_of(metadata: Json) -> Any:
    keys = _keys(metadata)
    if keys["model"] == "gpt2":
        encoder = _byte_level(keys)
    else:
        encoder = _sentencepiece(keys, metadata["general.architecture"])
    named = {
        f"{end}_token": keys["tokens"][keys[f"{end}_token_id"]] for end in ("bos", "eos") if f"{end}_token_id" in keys
    }
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=encoder, chat_template=_templates(metadata), **named)
    if keys.get("add_bos_token", keys["model"] == "llama") and tokenizer.bos_token:
        opening = [("opening", tokenizer.bos_token_id)]
        tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing("opening $A", special_tokens=opening)
    return tokenizer


def generation_config_of(metadata: Json) -> Any:
    keys = _keys(metadata)
    endings = {keys.get(f"{end}_token_id") for end in ("eos", "eot", "eom")} - {None}
    for number, (token, kind) in enumerate(zip(keys["tokens"], keys["token_type"], strict=True)):
        if kind == TokenType.CONTROL and token in _TURN_ENDINGS:
            endings.add(number)
    endings.update(map(int, keys.get("eos_token_ids", ())))
    if "<|channel|>" in keys["tokens"]:  # in Harmony it parts the messages of one turn
        endings -= {number for number in endings if keys["tokens"][number] == "<|end|>"}
    sampling = {field: metadata.get(f"general.sampling.{key}") for key, field in _SAMPLING.items()}
    if all(value is None for value in sampling.values()):
        sampling |= _RECOMMENDED.get(metadata["general.architecture"], {})
    return GenerationConfig(eos_token_id=list(endings), do_sample=True, **sampling)
