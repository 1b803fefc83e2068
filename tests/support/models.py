"""Tiny models with random weights."""

import json
from copy import deepcopy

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
    "num_key_value_heads": 2,
    "head_dim": 32,
    "max_position_embeddings": 2048,
    "initializer_range": 0.2,
    "tie_word_embeddings": False,  # tied at random, a model mostly repeats its input
    "eos_token_id": 2,
    "bos_token_id": 1,
    "pad_token_id": 0,
}
# Windows and original lengths are short, so that a test's chats pass them.
_SLIDING = {"sliding_window": 24, "layer_types": ["sliding_attention", "full_attention"]}
_GEMMA_4 = _SLIDING | {"global_head_dim": 64, "hidden_size_per_layer_input": 0, "final_logit_softcapping": 30.0}
_GRANITE = {"embedding_multiplier": 4.0, "residual_multiplier": 0.5, "attention_multiplier": 0.25, "logits_scaling": 2}
_EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32}
_QWEN_3_5 = {
    "layer_types": ["linear_attention", "full_attention"],
    "linear_key_head_dim": 16,
    "linear_value_head_dim": 16,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 2,
}
_LONG_ROPE = {
    "rope_type": "longrope",
    "rope_theta": 10000.0,
    "partial_rotary_factor": 0.75,
    "short_factor": [1.0] * 12,
    "long_factor": [1.0 + n for n in range(12)],
}
_YARN = {"rope_type": "yarn", "rope_theta": 10000.0, "factor": 64.0, "original_max_position_embeddings": 32}

# A name is a `model_type`, and after a comma what sets this one apart.
ARCHITECTURES = {
    "llama": {"attention_bias": True, "tie_word_embeddings": True},
    "smollm3": {"no_rope_layer_interval": 2},
    "qwen2": {"hidden_size": 128},
    "qwen3": {},
    "qwen3, with YaRN": {"rope_parameters": _YARN},
    "qwen3_moe": _EXPERTS,
    "qwen3_5_text": _QWEN_3_5,
    "qwen3_5_moe_text": _QWEN_3_5 | _EXPERTS | {"shared_expert_intermediate_size": 32},
    "mistral": {"sliding_window": 24},
    "ministral": _SLIDING,
    "ministral3": {"rope_parameters": _YARN | {"llama_4_scaling_beta": 0.5, "mscale": 1.0, "mscale_all_dim": 1.0}},
    "gemma3_text": _SLIDING | {"query_pre_attn_scalar": 20},
    "gemma4_text": _GEMMA_4 | {"attention_k_eq_v": True, "num_global_key_value_heads": 1},
    "gemma4_text, with shared caches": _GEMMA_4
    | {
        "num_hidden_layers": 4,
        "layer_types": _SLIDING["layer_types"] * 2,
        "num_kv_shared_layers": 2,
        "use_double_wide_mlp": True,
        "hidden_size_per_layer_input": 32,
        "vocab_size_per_layer_input": 49152,
    },
    "gemma4_text, with experts": _GEMMA_4 | _EXPERTS | {"enable_moe_block": True, "top_k_experts": 2},
    "phi3": {"hidden_size": 128, "sliding_window": 24},
    "phi3, with LongRoPE": {"hidden_size": 128, "rope_parameters": _LONG_ROPE, "original_max_position_embeddings": 66},
    "granite": _GRANITE,
    "granitemoehybrid": _GRANITE
    | {
        "layer_types": ["attention", "attention"],
        "num_local_experts": 0,
        "shared_intermediate_size": 96,
        "position_embedding_type": "rope",
        "mamba_n_heads": 4,
    },
    "gpt_oss": {"num_local_experts": 4, "num_experts_per_tok": 2, "sliding_window": 24, "swiglu_limit": 1.0},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
}


def tiny_config(name, **fields):
    return AutoConfig.for_model(name.partition(",")[0], **deepcopy(_SHAPE | ARCHITECTURES[name] | fields))


def tiny_model(name, **fields):
    torch.manual_seed(0)
    return with_exact_weights(AutoModelForCausalLM.from_config(tiny_config(name, **fields)))


def _make_exact(weight):
    weight.copy_((weight * 128).round().clamp(-127, 127) / 512)
    weight[torch.arange(len(weight)), torch.randint(weight.shape[1], (len(weight),))] = 127 / 512


def with_exact_weights(model):
    """Weights that bf16 and int8 hold exactly, so that only the arithmetic differs between runners."""
    model.eval().requires_grad_(False)
    for name, weight in model.state_dict().items():
        # As they start, ones and zeros would hide a norm, a bias or a scale that is left out.
        if "norm" in name or name.endswith(("proj.bias", "proj_bias", "layer_scalar", "scale")):
            weight += 0.2 * torch.randn_like(weight)
        if weight.ndim == 2:
            _make_exact(weight)
        elif ".experts." in name:
            for expert in weight.mT if model.config.model_type == "gpt_oss" else weight:
                _make_exact(expert)
        weight.copy_(weight.bfloat16())
    return model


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
