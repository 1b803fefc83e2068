"""Tiny models that see, with random weights, and pictures to show them."""

import base64
import io
import json

import torch
from PIL import Image, ImageDraw
from transformers import AutoConfig, AutoModelForImageTextToText, AutoTokenizer

from tandem.actors.hub import model_folder
from tests.support.models import tiny_config, with_exact_weights
from tests.support.server import SMALL

SEEING = "HuggingFaceTB/SmolVLM-256M-Instruct"

_FIRST_ID = 49152  # of the added tokens, in the order below
_TOKENS = {
    "image_token": "<image>",
    "boi_token": "<|vision_start|>",
    "eoi_token": "<|vision_end|>",
    "video_token": "<|video|>",
    "break_token": "[IMG_BREAK]",
    "end_token": "[IMG_END]",
    "audio_token": "<|audio|>",
    "boa_token": "<|audio_start|>",
    "eoa_token": "<|audio_end|>",
}
_IMAGE, _START, _END, _VIDEO = range(_FIRST_ID, _FIRST_ID + 4)
_TEMPLATE = """{% for m in messages %}<|im_start|>{{ m.role }}
{% if m.content is string %}{{ m.content }}{% else %}{% for part in m.content %}\
{{ part.text if part.type == 'text' else 'PLACEHOLDER' }}{% endfor %}{% endif %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""

_TOWER = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
_GRID_ROPE = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [6, 5, 5], "mrope_interleaved": True}
_QWEN_TOWER = {"depth": 2, "hidden_size": 32, "intermediate_size": 32, "num_heads": 2, "out_hidden_size": 64}
_QWEN = {
    "placeholder": "<|vision_start|><image><|vision_end|>",
    "images": {
        "image_processor_type": "Qwen2VLImageProcessor",
        "patch_size": 16,
        "size": {"shortest_edge": 1024, "longest_edge": 32768},
    },
    "processor": {},
}
_QWEN_IDS = {
    "image_token_id": _IMAGE,
    "video_token_id": _VIDEO,
    "vision_start_token_id": _START,
    "vision_end_token_id": _END,
}
SEEING_ARCHITECTURES = {
    "gemma3": {
        "text": ("gemma3_text", {}),
        "config": {
            "vision_config": _TOWER | {"image_size": 32, "patch_size": 4},
            "mm_tokens_per_image": 16,
            "image_token_index": _IMAGE,
        },
        "placeholder": "<|vision_start|>",
        "images": {"image_processor_type": "Gemma3ImageProcessor", "size": {"height": 32, "width": 32}},
        "processor": {"image_seq_length": 16},
    },
    "gemma4": {
        "text": ("gemma4_text, with shared caches", {"use_bidirectional_attention": "vision"}),
        "config": {
            "vision_config": _TOWER | {"num_key_value_heads": 2, "head_dim": 16, "position_embedding_size": 64},
            "image_token_id": _IMAGE,
        },
        "placeholder": "<image>",
        "images": {"image_processor_type": "Gemma4ImageProcessor", "max_soft_tokens": 70},
        "processor": {},
    },
    "mistral3": {
        "text": ("ministral3", {}),
        "config": {
            "vision_config": _TOWER | {"model_type": "pixtral", "head_dim": 16, "image_size": 64, "patch_size": 8},
            "image_token_index": _IMAGE,
        },
        "placeholder": "<image>",
        "images": {"image_processor_type": "PixtralImageProcessor", "size": {"longest_edge": 64}, "patch_size": 8},
        "processor": {"patch_size": 8, "spatial_merge_size": 2, "image_token": "<image>"},
    },
    "qwen3_vl": _QWEN
    | {
        "text": ("qwen3", {"model_type": "qwen3_vl_text", "rope_parameters": _GRID_ROPE}),
        "config": _QWEN_IDS | {"vision_config": _QWEN_TOWER | {"deepstack_visual_indexes": [0]}},
    },
    "qwen3_vl_moe": _QWEN
    | {
        "text": ("qwen3_moe", {"model_type": "qwen3_vl_moe_text", "rope_parameters": _GRID_ROPE}),
        "config": _QWEN_IDS | {"vision_config": _QWEN_TOWER | {"deepstack_visual_indexes": [0]}},
    },
    "qwen3_5": _QWEN
    | {
        "text": ("qwen3_5_text", {"rope_parameters": _GRID_ROPE | {"partial_rotary_factor": 1.0}}),
        "config": _QWEN_IDS | {"vision_config": _QWEN_TOWER},
    },
}


def save_seeing_model(kind, folder):
    parts = SEEING_ARCHITECTURES[kind]
    name, changes = parts["text"]
    size = _FIRST_ID + 32
    text = tiny_config(name).to_dict() | changes | {"vocab_size": size, "vocab_size_per_layer_input": size}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, text_config=text, tie_word_embeddings=False, **parts["config"])
    with_exact_weights(AutoModelForImageTextToText.from_config(config)).save_pretrained(folder)

    tokenizer = AutoTokenizer.from_pretrained(model_folder(SMALL))
    tokenizer.add_tokens(list(_TOKENS.values()), special_tokens=True)
    tokenizer.chat_template = _TEMPLATE.replace("PLACEHOLDER", parts["placeholder"])
    tokenizer.save_pretrained(folder)
    settings = folder / "tokenizer_config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | _TOKENS))
    (folder / "preprocessor_config.json").write_text(json.dumps(parts["images"]))
    (folder / "processor_config.json").write_text(json.dumps(parts["processor"]))
    return folder


def quick_smolvlm(folder):
    """It takes an image as one tile, not as seventeen."""
    folder.mkdir()
    for file in model_folder(SEEING).iterdir():
        if file.name == "preprocessor_config.json":
            changes = {"do_image_splitting": False, "size": {"longest_edge": 512}}
            (folder / file.name).write_text(json.dumps(json.loads(file.read_text()) | changes))
        else:
            (folder / file.name).symlink_to(file)
    return folder


def disc(colour, size=(192, 128)):
    picture = Image.new("RGB", size, "white")
    ImageDraw.Draw(picture).ellipse((20, 14, 120, 114), fill=colour)
    return picture


def data_url(picture, kind="png", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
