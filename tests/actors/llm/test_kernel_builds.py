"""The kernels give the very same floats on every instruction set."""

import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tandem.actors.llm.kernels.library import FLAGS, SOURCE

pytestmark = [pytest.mark.long, pytest.mark.skipif(platform.machine() != "x86_64", reason="it cross-compiles from x86")]

PROGRAM = Path(__file__).with_name("run_kernels.c")
ON_ARM = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
# The compiler, its target, and the flag that this CPU needs or the emulator.
BUILDS = {
    "NEON with dot products": ("aarch64-linux-gnu-gcc", "-march=armv8.2-a+dotprod", ON_ARM),
    "NEON": ("aarch64-linux-gnu-gcc", "-march=armv8-a", ON_ARM),
    "AVX-512": ("gcc", "-march=skylake-avx512", "avx512bw"),
    "AVX-512 with VNNI": ("gcc", "-march=cascadelake", "avx512_vnni"),
    "AVX2 with VNNI": ("gcc", "-march=alderlake", "avx_vnni"),
}


def output_of(folder, compiler, target, emulator=()):
    program = folder / "run_kernels"
    subprocess.run(
        [compiler, target, *FLAGS, "-fopenmp", "-I", SOURCE.parent, PROGRAM, "-o", program, "-lm"], check=True
    )
    return np.frombuffer(subprocess.run([*emulator, program], capture_output=True, check=True).stdout, np.float32)


@pytest.fixture(scope="module")
def on_avx2(tmp_path_factory):
    floats = output_of(tmp_path_factory.mktemp("avx2"), "gcc", "-march=haswell")
    assert np.isfinite(floats).all()
    assert floats.std() > 1
    return floats


@pytest.mark.parametrize("name", BUILDS)
def test_results_equal_those_of_avx2(name, on_avx2, tmp_path):
    compiler, target, needs = BUILDS[name]
    if isinstance(needs, str) and needs not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this CPU has no {needs}")
    emulator = needs if isinstance(needs, list) else ()
    assert np.array_equal(output_of(tmp_path, compiler, target, emulator), on_avx2)
