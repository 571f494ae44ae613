"""The build's check of which room may include which."""

import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "cmake/CheckRooms.cmake"


@pytest.mark.parametrize(
    ("file", "included", "allowed"),
    [
        ("engine/upper/a.cc", "engine/lower/b.h", True),
        ("engine/lower/gpu/a.cc", "kernels/cuda/b.h", True),
        ("io/formats/a.cc", "engine/api/b.h", True),
        ("engine/lower/a.h", "engine/upper/b.h", False),
        ("engine/lower/a.h", "../upper/b.h", False),
        ("engine/loose.cc", "engine/lower/b.h", False),
        ("engine/include/apsp/a.h", "engine/lower/b.h", False),
        ("io/a.cc", "engine/lower/b.h", False),
        ("apps/cli/a.cc", "kernels/b.h", False),
    ],
)
def test_includes_point_one_way(tmp_path, file, included, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "{included}"\n')
    check = ["cmake", "-DROOMS=lower;upper;api", f"-DROOT={tmp_path}", "-P", SCRIPT]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == (0 if allowed else 1)
    assert allowed or file in done.stderr
