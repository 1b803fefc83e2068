import pytest
import torch

from tandem.actors.llm.native import load_kernels


@pytest.fixture(scope="session")
def kernels(tmp_path_factory):
    kernels = load_kernels(tmp_path_factory.mktemp("kernels"))
    assert kernels or not torch.cpu._is_avx2_supported(), "kernels.c must build and load on this CPU"
    return kernels
