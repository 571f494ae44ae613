"""Runs the program named by $APSP (by default build/apsp) in a scratch folder."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Apsp:
    program = os.path.abspath(os.environ.get("APSP", ROOT / "build/apsp"))

    def command(self, *arguments):
        return [self.program, *map(str, arguments)]

    def __call__(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(self.command(*arguments), timeout=120, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=2, **options):
        """The message of a run that fails. It must be both in the JSON and on standard error."""
        done = self(*arguments, "--json", status=status, **options)
        message = json.loads(done.stdout)["error"]
        assert message in done.stderr
        return message


@pytest.fixture
def apsp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Apsp()


@pytest.fixture
def limited(apsp):
    if re.search(b"__[at]san_init|exec 'qemu-", Path(apsp.program).read_bytes()):
        pytest.skip("the sanitizer's or emulator's own memory counts against the limit")


@pytest.fixture
def on_nfs(apsp):
    """The words before a command that put it on a host of its own, behind nfs_mock.cc."""
    mock = Path(apsp.program).parent / "tests/cli/libnfs_mock.so"
    if not mock.exists():
        pytest.skip("the mock of NFS was not built")
    return ["env", f"LD_PRELOAD={mock}", "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"]


@pytest.fixture
def datasets():
    return ROOT / "datasets"


@pytest.fixture
def town(datasets):
    return datasets / "town.gr"


@pytest.fixture
def chain(apsp):
    """a -> b -> c, and a longer way from a to c."""
    path = Path("chain.csv")
    path.write_text("from,to,weight\na,b,1\nb,c,2\na,c,7\n")
    return path
