#!/usr/bin/env python3
"""Uses what scripts/release built as its users do, from outside the checkout.

    tests/package/use_release.py FOLDER [--every-gpu]

With --every-gpu, the wheel must hold code for each generation of cards that the manual names.
"""

import ast
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from use_package import HERE, ROOT, expect, run

WHEEL_LIMIT_BYTES = 100_000_000  # PyPI's
EVERY_GPU = {"sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_90"}
# Any Linux has the C and C++ runtimes and zlib. All else must come from the wheel.
EVERYWHERE = re.compile(r"lib(c|m|z|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so")


def only(folder: Path, pattern: str) -> Path:
    found = list(folder.glob(pattern))
    expect(len(found) == 1, f"{folder} has {len(found)} files like {pattern}")
    return found[0]


def check_source(archive: Path) -> None:
    with tarfile.open(archive) as members:
        held = {name.partition("/")[2] for name in members.getnames()} - {"PKG-INFO"}
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    ours = {name for name in listed.split("\0") if (ROOT / name).is_file()}
    expect(held == ours, f"the source distribution and the checkout differ in {held ^ ours}")


def check_solves(*command: str | Path) -> None:
    Path("dist.bin").unlink(missing_ok=True)
    run(*command, "graph.gr", "--out", "dist.bin")
    said = run("python", "-c", "import numpy; print(numpy.load('dist.bin').tolist())")
    distances = ast.literal_eval(said)
    expect(distances == [[0, 4, 9], [6, 0, 5], [1, 5, 0]], f"{command} saved {distances}")


def gpu_code(library: bytes) -> set[str]:
    """The architectures that all of a library's fat binaries hold: sm_N, or compute_N for PTX."""
    held = []
    for header in re.finditer(rb"\x50\xed\x55\xba\x01\x00\x10\x00(.{8})", library, re.DOTALL):
        at, names = header.end(), set()
        while at < header.end() + int.from_bytes(header[1], "little"):
            kind, header_bytes, code_bytes, number = struct.unpack_from("<H2xIQ12xI", library, at)
            names.add(f"{'compute' if kind == 1 else 'sm'}_{number}")
            at += header_bytes + code_bytes
        held.append(names)
    return set.intersection(*held) if held else set()


def check_wheel_contents(wheel: Path, gpus: set[str]) -> None:
    expect(wheel.stat().st_size < WHEEL_LIMIT_BYTES, f"{wheel} is too large")
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    # A message of the engine's.
    holders = [name for name in files if b"a cycle of negative weight lea" in files[name]]
    expect(len(holders) == 1, f"the engine is in {holders}")
    held = gpu_code(files[holders[0]])
    print("GPU code:", " ".join(sorted(held, key=lambda name: (len(name), name))) or "none")
    expect(gpus <= held, f"the wheel has no code for {sorted(gpus - held)}")
    (notices,) = (files[name] for name in files if name.endswith("/NOTICES.txt"))
    expect(b"= graphviz " in notices, "the wheel lacks its libraries' licences")


def install(wheel: Path, environment: Path) -> None:
    """From here on, the PATH holds only the new environment, and so no compiler."""
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "NETWORKX_BACKEND_PRIORITY"):
        os.environ.pop(name, None)
    os.environ["PATH"] = str(environment / "bin")
    pip = (sys.executable, "-m", "pip", "--python", environment / "bin/python")
    pins = ROOT / "tests/python/requirements.txt"
    run(*pip, "install", "--no-compile", "--only-binary=:all:", "-c", pins, wheel, "networkx")


def check_omx() -> None:
    """libhdf5 is loaded by name, and so could be the system's with no sign of it."""
    run("apsp", "graph.gr", "--out", "skim.omx")
    code = "import apsp; apsp.read('skim.omx'); print(open('/proc/self/maps').read())"
    loaded = set(re.findall(r"[^/]*/libhdf5", run("python", "-c", code)))
    expect(loaded == {"apsp.libs/libhdf5"}, f"the wheel loads {loaded}")


def check_libraries(package: Path, ldd: str) -> None:
    for file in [*package.glob("*.so"), package / "bin/apsp"]:
        needed = re.findall(r"(\S+) => (.*)", run(ldd, file))
        foreign = [
            name
            for name, place in needed
            if not (EVERYWHERE.match(name) or place.startswith(str(package.parent)))
        ]
        expect(not foreign, f"the wheel lacks {foreign}")


def endings(program: str | Path) -> list[tuple[int, bytes, bytes]]:
    """How the program ends on bad input, a closed pipe and signals."""

    def start(*arguments: str | bytes) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        return subprocess.Popen([program, *arguments], stdin=pipe, stdout=pipe, stderr=pipe)

    def end(process: subprocess.Popen[bytes]) -> tuple[int, bytes, bytes]:
        said, complained = process.communicate(timeout=60)
        return process.returncode, said, complained

    ends = [end(start("--version")), end(start(b"missing \xff.gr", "--json"))]
    for number in (None, signal.SIGINT, signal.SIGTERM):
        writer = start("generate", "grid", "500x500", "--quiet")
        assert writer.stdout
        writer.stdout.read(1)  # It now waits on a full pipe.
        if number:
            writer.send_signal(number)
            writer.wait(timeout=60)
        writer.stdout.close()
        writer.stdout = None
        ends.append(end(writer))
    return ends


def check_networkx() -> None:
    script = ["python", shutil.copy(HERE / "networkx_script.py", ".")]
    with_ours = os.environ | {"NETWORKX_BACKEND_PRIORITY": "apsp"}
    done = subprocess.run(script, env=with_ours, capture_output=True, text=True, check=False)
    expect(done.returncode == 0, done.stderr)
    expect(done.stdout == run(*script), "NetworkX prints something else with the back end")
    ran = set(re.findall(r"Using backend 'apsp' for call to '(\w+)'", done.stderr))
    expect({"betweenness_centrality", "closeness_centrality"} <= ran, f"the back end ran {ran}")


def main() -> None:
    expect(len(sys.argv) > 1 and sys.argv[2:] in ([], ["--every-gpu"]), __doc__)
    dist = Path(sys.argv[1]).resolve()
    wheel = only(dist, "apsp-*-abi3-manylinux*.whl")
    version = wheel.name.split("-")[1]
    check_source(dist / f"apsp-{version}.tar.gz")
    check_wheel_contents(wheel, EVERY_GPU if sys.argv[2:] else set())
    with tempfile.TemporaryDirectory(prefix="with a space ") as folder:
        work = Path(folder).resolve()
        os.chdir(work)
        Path("graph.gr").write_text("p sp 3 3\na 1 2 4\na 2 3 5\na 3 1 1\n")
        deb = only(dist, "apsp_*.deb")
        expect("libc6" in run("dpkg-deb", "--field", deb, "Depends"), "the .deb depends on nothing")
        run("dpkg-deb", "--extract", deb, "deb")
        run("tar", "-xf", only(dist, f"apsp-{version}-*.tar.gz"), "--one-top-level=archive")
        native = only(work, "archive/*/bin/apsp")
        ldd = shutil.which("ldd") or "ldd"

        install(wheel, work / "environment")
        for program in ("apsp", native, work / "deb/usr/bin/apsp"):
            check_solves(program)
        check_libraries(only(work, "environment/lib/*/site-packages/apsp"), ldd)
        check_omx()
        ours, theirs = endings("apsp"), endings(native)
        expect(ours == theirs, f"the wheel's command ends with\n{ours}\nand not\n{theirs}")
        check_networkx()
    print("the release works")


if __name__ == "__main__":
    main()
