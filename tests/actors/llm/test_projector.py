"""A GGUF model sees through the projector that lies beside it."""

import gguf
import pytest
import torch
from transformers import AutoConfig, AutoModelForImageTextToText, AutoTokenizer

from tandem.actors.chat.request import ChatMessage, ImagePart, TextPart
from tandem.actors.hub import model_folder
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.vision.images import read_image
from tests.support.engine import answer, load
from tests.support.gguf_files import save_gguf
from tests.support.models import tiny_model, with_exact_weights
from tests.support.seeing import data_url, disc
from tests.support.server import SMALL

TOWER = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2}
TOWER |= {"image_size": 32, "patch_size": 8}
KEYS = {
    "vision.embedding_length": 32,
    "vision.feed_forward_length": 48,
    "vision.block_count": 1,
    "vision.attention.head_count": 2,
    "vision.attention.layer_norm_epsilon": 1e-6,
    "vision.image_size": 32,
    "vision.patch_size": 8,
    "vision.projection_dim": 64,
    "vision.projector.scale_factor": 2,
    "vision.image_mean": [0.5] * 3,
    "vision.image_std": [0.5] * 3,
    "projector_type": "idefics3",
}
TEMPLATE = """{% for m in messages %}<|im_start|>{{ m.role }}
{% if m.content is string %}{{ m.content }}{% else %}{% for part in m.content %}\
{{ part.text if part.type == 'text' else '<image>' }}{% endfor %}{% endif %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""
IMAGE = ImagePart(data_url(disc("red")))


def save_pair(folder, renamed=lambda name: name, **keys):
    """Returns the model's file, and transformers' model with the projector's weights."""
    text = tiny_model("llama")
    tokenizer = AutoTokenizer.from_pretrained(model_folder(SMALL))
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    tokens[3:7] = ["<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>"]
    own = {"tokenizer.ggml.tokens": tokens, "tokenizer.chat_template": TEMPLATE}
    path = save_gguf(text, folder / "tiny-Q8_0.gguf", lambda _: "Q8_0", keys=own)

    config = AutoConfig.for_model("idefics3", text_config=text.config.to_dict(), vision_config=TOWER, pad_token_id=0)
    seeing = with_exact_weights(AutoModelForImageTextToText.from_config(config))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, 1)
    writer = gguf.GGUFWriter(folder / "mmproj-F32.gguf", "clip")
    for key, value in (KEYS | keys).items():
        writer.add_key_value(f"clip.{key}", value, gguf.GGUFValueType.get_type(value))
    for name, weight in seeing.state_dict().items():
        if "vision_model" in name or "connector" in name:
            writer.add_tensor(renamed(names.get_name(name, try_suffixes=(".weight", ".bias"))), weight.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path, seeing


def as_older_files_name_it(name):
    return name.replace("ffn_up", "ffn_down") if "ffn_up" in name else name.replace("ffn_down", "ffn_up")


@pytest.mark.parametrize("renamed", [str, as_older_files_name_it])
def test_an_images_embeddings_are_those_of_transformers(tmp_path, home, renamed):
    path, seeing = save_pair(tmp_path, renamed)
    model = load(path, home, device="cpu")
    vision = model.template._vision
    pixels = vision._processor.image_processor([read_image(IMAGE)], return_tensors="pt")
    expected = seeing.model.get_image_features(**{name: pixels[name] for name in pixels if "pixel" in name})
    assert torch.allclose(vision._encode(IMAGE)[0], torch.cat(list(expected.pooler_output)).reshape(-1, 64), atol=1e-5)
    chat = [ChatMessage("user").with_parts([IMAGE, TextPart("What is it?")])]
    ((tokens, _),) = answer(Engine(model, batch_size=1), model, [chat], 2)
    assert sum(token < 0 for token in tokens) == vision.layout(IMAGE).token_count > 0


@pytest.mark.parametrize(
    ("keys", "said"),
    [({"projector_type": "pixtral"}, "only llama.cpp"), ({"vision.projection_dim": 9}, "another model")],
)
def test_with_a_projector_that_does_not_fit_the_model_reads_text(tmp_path, home, caplog, keys, said):
    assert not load(save_pair(tmp_path, **keys)[0], home, device="cpu").info.sees_images
    assert said in caplog.text
