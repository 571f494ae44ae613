#!/usr/bin/env python3
"""Uses apsp as other projects do, from outside the checkout.

    tests/package/use_package.py BUILD_FOLDER [installed] [examples] [fetched]

The build folder must hold the command and the library. With no step named, all run. "fetched"
builds the library again, which is quick only through ccache, as .ci/run sets it up.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# A block of C++, and the block of text that shows its output, if one comes next.
EXAMPLE = re.compile(r"^```cpp\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE)


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


def build(source: Path, folder: Path, *settings: str) -> None:
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *settings)
    run("cmake", "--build", folder, "--parallel", str(len(os.sched_getaffinity(0))))


def unpack(built: Path, work: Path) -> Path:
    """CPack's archive, which is what `cmake --install` makes, in a place it has never seen."""
    run("cpack", "--config", built / "CPackConfig.cmake", "-B", work / "packed", cwd=work)
    (archive,) = (work / "packed").glob("*.tar.gz")
    prefix = work / "moved here"
    prefix.mkdir()
    run("tar", "-xf", archive, "-C", prefix, "--strip-components=1")
    shutil.rmtree(work / "packed")
    return prefix


def check_consumer(folder: Path, *settings: str) -> None:
    source = shutil.copytree(HERE / "consumer", folder / "source")
    build(source, folder, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *settings)
    said = run(folder / "consumer", cwd=folder)
    expect(re.fullmatch(r"apsp [0-9.]+: 5, a cycle of 2\n", said), f"the consumer said {said!r}")
    expect("Total Tests: 1\n" in run("ctest", "-N", cwd=folder), "the consumer has our tests")
    entries = json.loads((folder / "compile_commands.json").read_text())
    (command,) = (entry["command"] for entry in entries if entry["file"] == str(source / "main.cc"))
    leaked = re.findall(r" (-W\S+|-f\S+|-O\S+|-DAPSP\S+|\S*/rooms/\S*)", command)
    expect(not leaked, f"the consumer is compiled with {leaked}")


def check_installed(prefix: Path, work: Path) -> None:
    for file in [*prefix.glob("lib*/**/*.cmake"), *prefix.glob("include/**/*.h")]:
        text = file.read_text()
        expect(str(ROOT) not in text, f"{file} names the checkout")
        private = re.findall(r'#include (?:"|<fmt/|<hwy/|<cuda|<omp).*', text)
        expect(not private, f"{file} needs {private}")
    expect(os.listdir(prefix / "include") == ["apsp"], "private headers are installed")
    (library,) = prefix.glob("lib*/**/libapsp.so")
    exported = set(re.findall(r"apsp::(\w+)", run("nm", "-DC", "--defined-only", library)))
    headers = "".join(file.read_text() for file in prefix.glob("include/apsp/*.h"))
    leaked = exported - set(re.findall(r"\w+", headers))
    expect(exported and not leaked, f"the library exports {leaked}")
    summary = json.loads(run(prefix / "bin/apsp", ROOT / "datasets/town.gr", "--json"))
    expect(summary["reachable_pairs"] > 0, "the installed command solves nothing")
    check_consumer(work / "installed", f"-DCMAKE_PREFIX_PATH={prefix}")
    linked = run("ninja", "-t", "commands", "consumer", cwd=work / "installed").splitlines()[-1]
    others = re.findall(r" -l\S+|/lib(?!apsp)\w+\.(?:so|a)\b", linked)
    expect(not others, f"the consumer has to link {others}")


def as_program(example: str) -> str:
    """Statements with no main() are given one."""
    if "int main(" in example:
        return example
    includes = [f"#include <{name}>\n" for name in ("apsp/apsp.h", "fstream", "iostream")]
    includes += re.findall(r"^#include.*\n", example, re.MULTILINE)
    statements = re.sub(r"^#include.*\n", "", example, flags=re.MULTILINE)
    return f"{''.join(includes)}int main() {{\n{statements}}}\n"


def check_examples(prefix: Path, work: Path) -> None:
    source = shutil.copytree(HERE / "examples", work / "examples")
    outputs = {}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for number, (example, output) in enumerate(EXAMPLE.findall(page.read_text()), 1):
            name = f"{page.stem}-{number}"
            (source / f"{name}.cc").write_text(as_program(example))
            outputs[name] = output
    expect(outputs, "the manual has no examples")
    build(source, source / "build", f"-DCMAKE_PREFIX_PATH={prefix}")

    # The files that the README's first commands leave.
    shutil.copytree(ROOT / "datasets", work / "datasets")
    run(prefix / "bin/apsp", "datasets/town.gr", "--out", "dist.bin", cwd=work)
    for name, output in outputs.items():
        if not (source / "build" / name).exists():
            print(f"{name} is skipped: it needs the CUDA Toolkit")
            continue
        said = run(source / "build" / name, cwd=work)
        expect(output in ("", said), f"{name} printed\n{said}and not\n{output}")


def check_fetched(built: Path, work: Path) -> None:
    # A repository of the files as they are now, committed or not.
    origin = work / "origin"
    files = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in files.split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    run("git", "init", "--initial-branch=main", cwd=origin)
    run("git", "add", "--all", cwd=origin)
    identity = ("-c", "user.name=apsp", "-c", "user.email=apsp@localhost")
    run("git", *identity, "commit", "--no-gpg-sign", "--message=Snapshot", cwd=origin)

    clone = work / "clone"
    cache = (built / "CMakeCache.txt").read_text()
    shared = r"^(?:APSP_(?:CUDA|WERROR)|CMAKE_(?:CUDA_ARCHITECTURES|(?:CXX|CUDA)_COMPILER)):.*"
    check_consumer(
        work / "fetched",
        f"-DAPSP_URL=file://{origin}",
        # Cloning empties the source folder, so the build folder within it is made again.
        f"-DAPSP_FETCH=SOURCE_DIR;{clone};BINARY_DIR;{clone}/build;PATCH_COMMAND;mkdir;-p;build",
        f"-DCMAKE_PROJECT_apsp_INCLUDE={HERE}/as_checkout.cmake",
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_CXX_FLAGS_RELEASE=",
        *(f"-D{setting}" for setting in re.findall(shared, cache, re.MULTILINE)),
    )
    targets = run("ninja", "-t", "targets", "all", cwd=work / "fetched")
    expect(not re.search(r"_tests|apsp_cli|bench_", targets), "more than the library is built")


def main() -> None:
    known = ["installed", "examples", "fetched"]
    steps = sys.argv[2:] or known
    expect(len(sys.argv) > 1 and set(steps) <= set(known), __doc__)
    with tempfile.TemporaryDirectory() as folder:
        built, work = Path(sys.argv[1]).resolve(), Path(folder).resolve()
        prefix = work if steps == ["fetched"] else unpack(built, work)
        for step in steps:
            start = time.monotonic()
            if step == "installed":
                check_installed(prefix, work)
            elif step == "examples":
                check_examples(prefix, work)
            else:
                check_fetched(built, work)
            print(f"{step}: passed in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
