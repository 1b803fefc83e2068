import pytest

from tandem.api.wire.json_text import MAX_MENDED_ESCAPES, read_json


def test_halves_of_pairs_are_mended_up_to_a_limit():
    def halves(count):
        return b'"%s"' % (rb"\ud83d" * count)

    assert read_json(halves(MAX_MENDED_ESCAPES)) == "\ufffd" * MAX_MENDED_ESCAPES
    with pytest.raises(ValueError, match="more than 100000 escaped surrogates"):
        read_json(halves(MAX_MENDED_ESCAPES + 1))
