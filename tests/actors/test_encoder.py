from tandem.actors.decider.encoder import batches


def test_a_short_text_is_not_padded_to_a_long_ones_length():
    long, middling, short = "a" * 400, "b" * 350, "c" * 30
    assert batches([short, long, middling]) == [[long, middling], [short]]


def test_many_texts_are_split_and_none_is_lost():
    texts = [f"{number:090}" for number in range(50)] + ["x" * 5_000]
    assert [len(batch) for batch in batches(texts)] == [1, 20, 20, 10]
