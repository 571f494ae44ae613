"""Whether the build is for the GPU, with a mock in the place of nvcc."""

import shutil
import subprocess
from pathlib import Path

import pytest

MODULE = Path(__file__).resolve().parents[2] / "cmake/Nvcc.cmake"
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(mock NONE)
option(APSP_CUDA "" ON)
include("{MODULE}")
apsp_choose_cuda()
if(APSP_HAS_CUDA)
  message(STATUS "With ${{CMAKE_CUDA_COMPILER}} for [${{CMAKE_CUDA_ARCHITECTURES}}]")
endif()
"""
REFUSAL = "unsupported GNU version! gcc versions later than 12 are not supported!"


@pytest.fixture
def nvcc(tmp_path):
    """Puts one on the PATH. With `host`, it takes only that host compiler."""

    def install(version, codes=(75, 80, 90), host="", folder="bin"):
        program = tmp_path / folder / "nvcc"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"""#!/bin/sh
case "$*" in
*--version*) echo "Cuda compilation tools, release {version}, V{version}.89" ;;
*--list-gpu-code*) printf 'sm_%s\\n' {" ".join(map(str, codes))} ;;
*{host and f"-ccbin={host}"}*) ;;
*) echo "{REFUSAL}" >&2; exit 1 ;;
esac
""")
        program.chmod(0o755)
        return program

    return install


@pytest.fixture
def configure(tmp_path):
    """Configures the same folder each time, and gives what CMake said, on one line."""
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    cmake = [shutil.which("cmake"), "-GNinja", f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}"]

    def run(*settings, status=0, **variables):
        done = subprocess.run(
            [*cmake, "-S", tmp_path, "-B", tmp_path / "build", *settings],
            env={"PATH": str(tmp_path / "bin"), **variables},
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return " ".join((done.stdout + done.stderr).split())

    return run


def test_an_nvcc_that_is_installed_later_is_found(configure, nvcc):
    assert "Building for the CPU alone: no nvcc was found" in configure()
    assert f"With {nvcc('12.4')}" in configure()
    assert "With" in configure(PATH="")  # as when Ninja configures again


def test_a_failure_that_an_earlier_version_cached_is_ignored(configure, nvcc):
    assert f"With {nvcc('12.4')}" in configure("-DCMAKE_CUDA_COMPILER:FILEPATH=NOTFOUND")


def test_cuda_11_builds_for_the_cpu_and_says_so(configure, nvcc):
    old = nvcc("11.8")
    for settings in ([], [f"-DCMAKE_CUDA_COMPILER={old}"]):
        said = configure(*settings)
        assert f"CPU alone: {old} is from CUDA 11.8, and apsp needs CUDA 12" in said
        assert "With" not in said
    assert f"With {nvcc('13.0', folder='new')}" in configure(
        f"-DCMAKE_CUDA_COMPILER={old.parents[1]}/new/nvcc"
    )


def test_a_rejected_host_compiler_is_named_as_the_cause(configure, nvcc):
    nvcc("12.0", host="g++-12")
    said = configure()
    assert "CPU alone" in said and REFUSAL in said and "no nvcc" not in said
    assert "With" in configure(CUDAHOSTCXX="g++-12")
    assert "With" in configure(CUDAFLAGS="-ccbin=g++-12")
    assert "With" in configure("-DCMAKE_CUDA_HOST_COMPILER=g++-12")


def test_cudacxx_comes_before_the_path(configure, nvcc):
    nvcc("11.8")
    assert "CPU alone: /no/nvcc does not run" in configure(CUDACXX="/no/nvcc")
    new = nvcc("12.0", host="g++-12", folder="new")
    assert f"With {new}" in configure(CUDACXX=f"{new} -ccbin=g++-12")


def test_blackwell_gets_machine_code_where_nvcc_has_it(configure, nvcc):
    nvcc("12.6")
    assert "for [75-real;80-real;90]" in configure()
    nvcc("12.8", codes=(75, 80, 90, 100, 101, 120))
    assert "for [75-real;80-real;90;100-real;120-real]" in configure()
    assert "for []" in configure(CUDAARCHS="86")  # which enable_language reads
    assert "for [90-real]" in configure("-DCMAKE_CUDA_ARCHITECTURES=90-real")


def test_the_gpu_can_be_required_or_left_out(configure, nvcc):
    assert "for the GPU: no nvcc was found" in configure("-DAPSP_CUDA=REQUIRED", status=1)
    nvcc("13.0")
    assert "With" in configure()
    assert "With" not in configure("-DAPSP_CUDA=OFF")
