"""A home's small JSON files, after an edit by hand that has broken them."""

import pytest

from tandem.actors.errors import FailedError, StartupError
from tandem.api.web.created_models import CreatedModel, CreatedModels
from tandem.ops.driver.kept_default import kept_default


def test_a_broken_list_of_created_models_is_named_and_kept(tmp_path):
    file, text = tmp_path / "created-models.json", '{"editor": {"model": "tandem", "temperature": "warm"}}'
    file.write_text(text)
    with pytest.raises(FailedError, match=r"editor\.temperature"):
        CreatedModels(tmp_path).put("other", CreatedModel(model="tandem"))
    assert file.read_text() == text


def test_a_broken_default_is_named_with_its_line(tmp_path):
    (tmp_path / "default-model.json").write_text('{\n"model": "a/b",}')
    with pytest.raises(StartupError, match="trailing comma at line 2"):
        kept_default(tmp_path)
