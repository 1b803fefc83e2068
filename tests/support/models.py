"""Tiny models with random weights."""

import json

import torch
from laya.common import DecisionModel
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer

from tandem.actors.hub import model_folder
from tests.support.server import SMALL

_SHAPE = {
    "vocab_size": 49152,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
_SHAPE |= {
    "num_key_value_heads": 2,
    "max_position_embeddings": 2048,
    "initializer_range": 0.2,
    "eos_token_id": 2,
    "bos_token_id": 1,
}
ARCHITECTURES = {
    "qwen3": {"head_dim": 32},
    "qwen2": {"hidden_size": 128},
    "qwen3_moe": {"head_dim": 32, "num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32},
    "mistral": {"head_dim": 32, "sliding_window": 24},
    "gemma3_text": {
        "head_dim": 16,
        "sliding_window": 24,
        "layer_types": ["sliding_attention", "full_attention"],
        "tie_word_embeddings": False,
    },
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "qwen3_5_text": {
        "head_dim": 16,
        "layer_types": ["linear_attention", "full_attention"],
        **{
            f"linear_{name}": size
            for name, size in {"key_head_dim": 8, "value_head_dim": 8, "num_key_heads": 2, "num_value_heads": 2}.items()
        },
    },
}


def tiny_model(kind):
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **_SHAPE | ARCHITECTURES[kind]))
    for name, parameter in model.named_parameters():  # as they start, ones and zeros would hide a norm or bias left out
        if "norm" in name or name.endswith("proj.bias"):
            parameter.data += 0.2 * torch.randn_like(parameter)
    return model.eval()


def save_tiny_model(kind, folder, chat_template=None):
    tiny_model(kind).save_pretrained(folder)
    tokenizer = AutoTokenizer.from_pretrained(model_folder(SMALL))
    tokenizer.chat_template = chat_template or tokenizer.chat_template
    tokenizer.save_pretrained(folder)
    return folder


def save_tiny_laya(folder):
    """In Laya's format, over MiniLM's tokenizer. Its answers mean nothing."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(model_folder("sentence-transformers/all-MiniLM-L6-v2"))
    ids = {
        f"{name}_token_id": number
        for name, number in {"pad": 0, "cls": 101, "bos": 101, "sep": 102, "eos": 102}.items()
    }
    shape = {"hidden_size": 64, "num_hidden_layers": 3, "num_attention_heads": 1, "intermediate_size": 96}
    config = AutoConfig.for_model("modernbert", vocab_size=len(tokenizer), **shape, **ids)
    model = DecisionModel(AutoModel.from_config(config), head_layers=1, n_act=2)
    for weight in (weight for weight in model.parameters() if weight.ndim == 2):
        weight.data = torch.randn_like(weight) * 2 / weight.shape[1] ** 0.5
    config.save_pretrained(folder / "encoder")
    tokenizer.save_pretrained(folder / "tokenizer")
    save_file(dict(model.state_dict()), folder / "model.safetensors")
    settings = {
        "encoder": "modernbert",
        "head_layers": 1,
        "max_len": 512,
        "head_max_len": 192,
        "act_costs": {"escalate": 0.1},
    }
    (folder / "rl_agent_config.json").write_text(json.dumps(settings | {"temperature": [1.2, 0.8, 1.5]}))
    return folder
