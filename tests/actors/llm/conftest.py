import platform

import pytest
import torch

from tandem.actors.llm.kernels.library import load_kernels
from tests.support.homes import KERNELS, with_kernels


@pytest.fixture(scope="session")
def kernels():
    kernels = load_kernels(KERNELS)
    should_load = torch.cpu._is_avx2_supported() or platform.machine() == "aarch64"
    assert kernels or not should_load, "kernels.c must build and load on this CPU"
    return kernels


@pytest.fixture
def home(tmp_path):
    return with_kernels(tmp_path / "home")
