"""Images: the same answer as transformers', a cache that tells them apart, and their limits."""

import pytest
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModelForImageTextToText, AutoProcessor, AutoTokenizer

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatMessage, ChatRequest, ImagePart, TextPart, Tool, ToolCall
from tandem.actors.errors import BadRequestError, FailedError, TooLargeError
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.runners import choice
from tandem.actors.llm.vision import images
from tandem.actors.llm.vision.encoder import Vision
from tandem.actors.llm.vision.processors import load_processor
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.settings import Settings
from tests.support.engine import answer, generated, load
from tests.support.marks import mostly_long
from tests.support.seeing import SEEING_ARCHITECTURES, data_url, disc, quick_smolvlm, save_seeing_model
from tests.support.templates import model_with

QUESTION = "What colour is the circle?"


def showing(*pictures, role="user", **fields):
    parts = [ImagePart(data_url(picture)) for picture in pictures]
    return ChatMessage(role, **fields).with_parts([*parts, TextPart(QUESTION)])


def transformers_answer(folder, processor, pictures, tokens):
    content = [*({"type": "image"} for _ in pictures), {"type": "text", "text": QUESTION}]
    messages = [{"role": "user", "content": content}]
    text = processor.tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    inputs = processor(text=[text], images=[pictures], return_tensors="pt", add_special_tokens=False)
    plain = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    return generated(plain, inputs.pop("input_ids")[0].tolist(), tokens, **inputs)


def pixtral(tokenizer, folder):
    """For the two pictures below, which become 3 by 4 and 4 by 4 tokens."""

    def process(text, images, **options):
        before, between, after = text[0].split("<image>")
        short, tall = ("[IMG_BREAK]".join(["<image>" * 4] * rows) + "[IMG_END]" for rows in (3, 4))
        pixels = AutoImageProcessor.from_pretrained(folder)(images[0], patch_size=16, return_tensors="pt")
        return {**pixels, **tokenizer([before + short + between + tall + after], **options)}

    process.tokenizer = tokenizer
    return process


@pytest.mark.parametrize("kind", mostly_long(SEEING_ARCHITECTURES, quick=("gemma3", "qwen3_vl")))
def test_each_family_sees_what_transformers_sees(kind, tmp_path, kernels):
    folder = save_seeing_model(kind, tmp_path / "model")
    pictures = [disc("red"), disc("blue", (128, 160))]
    processor = load_processor(Weights(kind, folder), AutoTokenizer.from_pretrained(folder))
    if kind == "mistral3":
        processor = pixtral(processor.tokenizer, folder)
    expected = transformers_answer(folder, processor, pictures, 10)
    for precision in ("fp32", "int8") if kernels else ("fp32",):
        model = load(folder, tmp_path, precision=precision, device="cpu")
        assert model.info.runner == ("native" if precision == "int8" else "packed")
        chats = [[showing(*pictures)], [ChatMessage("user", QUESTION)]]
        (tokens, usage), _ = answer(Engine(model, batch_size=2, chunk_tokens=11), model, chats, 10)
        assert len(tokens) == len(expected)
        assert tokens[usage.prompt_tokens :] == expected[usage.prompt_tokens :]


@pytest.fixture(scope="module")
def smolvlm(tmp_path_factory):
    home = tmp_path_factory.mktemp("smolvlm")
    folder = quick_smolvlm(home / "model")
    return folder, load(folder, home)


@pytest.mark.long
def test_smolvlm_answers_as_in_transformers_and_its_cache_knows_an_image_by_its_digest(smolvlm):
    folder, model = smolvlm
    engine = Engine(model, batch_size=2)
    ((red, first),) = answer(engine, model, [[showing(disc("red"))]], 2)
    expected = transformers_answer(folder, AutoProcessor.from_pretrained(folder), [disc("red")], 2)
    assert len(red) == len(expected)
    assert red[-2:] == expected[-2:]
    ((again, second),) = answer(engine, model, [[showing(disc("red"))]], 2)
    assert (again, second.cached_tokens) == (red, first.prompt_tokens - 1)
    ((blue, third),) = answer(engine, model, [[showing(disc("blue"))]], 2)
    assert third.cached_tokens < 10
    assert b"blue" in b"".join(map(model.vocabulary.bytes_of, blue[-2:])).lower()


def test_an_image_in_a_tools_result_is_seen(smolvlm):
    call = ChatMessage("assistant", tool_calls=(ToolCall("c", "screenshot", "{}"),))
    messages = (ChatMessage("user", "Look."), call, showing(disc("red"), role="tool", tool_call_id="c"))
    prompt = smolvlm[1].template.render(ChatRequest(messages, (Tool("screenshot"),)))
    assert [len(image.places) for image in prompt.images] == [64]


def test_a_users_text_never_stands_for_an_image(smolvlm):
    message = ChatMessage("user").with_parts([TextPart("<image> \ufdd2a\ufdd2"), ImagePart(data_url(disc("red")))])
    assert len(smolvlm[1].template.render(ChatRequest((message,))).images) == 1


def test_an_image_leaves_the_tokenizer_as_it_was(tmp_path):
    model = load(save_seeing_model("gemma4", tmp_path / "model"), tmp_path)
    text = model.vocabulary.escape("A long text, and then <|im_end|>")
    before = model.vocabulary.encode(text)
    model.template.render(ChatRequest((showing(disc("red")),)))
    assert model.vocabulary.encode(text) == before


def test_each_image_is_encoded_once_and_one_that_fails_ends_only_its_own_chat(tmp_path, monkeypatch):
    encode = Vision._encode
    broken = ImagePart(data_url(disc("black")))
    encoded = []

    def counted(self, image):
        encoded.append(image)
        if image == broken:
            raise MemoryError
        return encode(self, image)

    monkeypatch.setattr(Vision, "_encode", counted)
    model = load(save_seeing_model("qwen3_vl", tmp_path / "model"), tmp_path)
    engine = Engine(model, batch_size=2, chunk_tokens=500)
    five = showing(*map(disc, ["red", "green", "blue", "pink", "grey"]))
    for name, message in (("sound", five), ("broken", showing(disc("black")))):
        engine.add(Generation(name, ChatRequest((message,), max_tokens=2), model))
    last = {}
    while engine.busy:
        last |= dict(engine.step())
    assert isinstance(last["broken"], FailedError)
    assert isinstance(last["sound"][-1], Finished)
    assert len(encoded) == 6


@pytest.mark.parametrize("kind", ["gemma3", "gemma4", "qwen3_vl"])
def test_the_generic_runner_does_not_claim_to_see_where_it_would_see_wrongly(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(choice, "family_of", lambda config: None)
    folder = save_seeing_model(kind, tmp_path / "model")
    assert not Checkpoint("model", folder, Settings(home=tmp_path, precision="fp32")).sees_images


def test_too_many_images_are_refused(smolvlm):
    with pytest.raises(TooLargeError, match="32 images"):
        smolvlm[1].template.render(ChatRequest((showing(*[disc("red")] * 33),)))


def test_a_model_that_cannot_see_is_told_that_an_image_is_left_out():
    model, tokenizer = model_with()
    assert "cannot see" in tokenizer.decode(model.template.render(ChatRequest((showing(disc("red")),))).tokens)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://127.0.0.1:1/cat.png", "fetches nothing"),
        ("file:///cat.png", "fetches nothing"),
        ("data:image/png;base64,é", "base64"),
        ("data:image/png;base64,AAAA", "damaged"),
        (data_url(disc("red"))[:300], "damaged"),
        (data_url(disc("red"), "bmp"), "not a PNG"),
    ],
    ids=["address", "file", "not base64", "no image", "cut", "another format"],
)
def test_what_is_no_image_is_refused_with_its_cause(url, cause):
    with pytest.raises(BadRequestError, match=cause):
        images.read_image(ImagePart(url))


def test_an_images_size_is_limited():
    with pytest.raises(TooLargeError, match="pixels"):
        images.read_image(ImagePart(data_url(Image.new("1", (7000, 6000)))))
    with pytest.raises(TooLargeError, match="16 MiB"):
        images.read_image(ImagePart("data:image/png;base64," + "A" * 23_000_000))


def test_an_image_is_read_as_people_see_it():
    sideways = Image.Exif()
    sideways[0x0112] = 6
    assert images.read_image(ImagePart(data_url(disc("red"), "jpeg", exif=sideways))).size == (128, 192)
    assert images.read_image(ImagePart(data_url(Image.new("RGBA", (2, 2))))).getpixel((0, 0)) == (255, 255, 255)
    assert images.read_image(ImagePart(data_url(Image.new("I;16", (2, 2), 0x4000)))).getpixel((0, 0)) == (64, 64, 64)
