import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from tandem.actors.decider.encoder import Encoder, batches
from tandem.actors.hub import decider_folder, multilingual_folder
from tandem.actors.settings import Settings

TEXTS = [
    "Fix it.",
    "",
    "Größe  ändern,\tbitte 🙂",
    "ファイルを消して\n\n\U0001d54f \ue000\ue001 x",
    "a long text, and more of it " * 40,
]


def test_a_batch_stays_small_enough_for_a_slice():
    texts = [f"{number:090}" for number in range(50)] + ["x" * 5_000]
    assert [len(batch) for batch in batches(texts)] == [20, 20, 10, 1]


@pytest.mark.parametrize("folder_of", [lambda settings: decider_folder("minilm", settings), multilingual_folder])
def test_vectors_and_counts_are_those_of_transformers(folder_of, tmp_path):
    folder = folder_of(Settings(home=tmp_path))
    inputs = AutoTokenizer.from_pretrained(folder)(
        TEXTS, padding=True, truncation=True, max_length=128, return_tensors="pt"
    )
    mask = inputs["attention_mask"]
    with torch.inference_mode():
        summed = (AutoModel.from_pretrained(folder)(**inputs).last_hidden_state * mask[..., None]).sum(1)
    vectors, counts = Encoder(folder, 128).embed(TEXTS)
    assert counts == mask.sum(1).tolist()
    assert np.allclose(vectors, torch.nn.functional.normalize(summed).numpy(), atol=1e-5)
