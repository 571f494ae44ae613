"""Every command and flag of version 0.1.0 gives the status, JSON and text files that it gave.

New keys may appear. Run as a script, this prints what test_commands.jsonl holds, for $APSP.
"""

import json
import math
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = os.path.abspath(os.environ.get("APSP", HERE / "../../build/apsp"))

INPUTS = {
    "pairs": "a,g\ng,a\n",
    "depots": "d\na\n",
    "cycle": "1 2 1\n2 1 -2\n",
    "matrix": "0 1 0\n-1 0 2\n4 0 0\n",
    "zeros": "\0" * 7 * 8 * 4,
}
# Later commands read what earlier ones wrote. No two paths of roads.csv are equally long.
COMMANDS = """
roads.csv --out d.bin --labels rows.txt --column-labels columns.txt --predecessors before.npy
solve roads.csv --device cpu --method dense --type i64 --threads 2 --memory 1024G --verbose
roads.csv --method sparse --device-memory 1G --scratch . --type f32 -o floats.bin -v
roads.csv --method search --from @depots --to g,c,e --cutoff 100 --out part.tsv --quiet
roads.csv --format edges --directed --source to --target 1 --weight minutes --out back.csv -q
roads.csv --undirected --zones b,d --from zones --out zones.txt --out-format csv --long
roads.csv --zones b,d --through-zones --to zones --out through.csv --long --reachable-only
roads.csv --unweighted --largest-component --out hops.bin --resume --checkpoint-every 5
matrix --format matrix --zeros missing --no-path -1 --out matrix.csv
d.bin --from b --to a,g --cutoff 20 --out saved.csv
stats roads.csv --out figures.csv --histogram histogram.csv
stats d.bin --from a,b
stats roads.csv --weight minutes --undirected
centrality roads.csv --measure closeness,harmonic,eccentricity --direction in --top 3
centrality roads.csv -m betweenness --samples 3 --seed 7 --out sampled.csv
centrality roads.csv --measure edge-betweenness --undirected
centrality d.bin --measure betweenness,eccentricity --min-weight 15 --out raised.csv
path roads.csv e a
path d.bin g a
path roads.csv --pairs pairs --out routes.csv
path roads.csv --from a,e --to b,g
verify roads.csv
verify roads.csv d.bin --all --tolerance 0.001 --absolute-tolerance 0.5
verify d.bin --rows 3 --seed 5
verify roads.csv --repeat 2 --method dense
verify roads.csv zeros --raw i32 --pitch 8 --list 2 --tile 4
diff d.bin floats.bin
diff d.bin hops.bin --list 1 --tile 2 --tolerance 0.1 --absolute-tolerance 0.5
diff d.bin zeros --raw i32 --pitch 8 --no-path 0 --list 1
heatmap roads.csv --out map.png --size 2 --order file --labels drawn.txt --column-labels across.txt
heatmap d.bin --out means --out-format npy --order cluster
report roads.csv --out page.html --size 4 --order file
convert roads.csv --out roads.gr --labels names.txt
convert d.bin --out weights --out-format npy --type f64
weights --format npy --out weights.csv
generate grid 2x2 --symmetric --seed 3 --min-weight 5 --max-weight 9 --out grid.gr
generate random 4 --degree 2 --out random.gr
generate complete 3 --out complete --out-format npy --type i32
devices
cycle
nowhere.gr
roads.csv --from nowhere
roads.csv --memory 1K
d.bin --undirected
""".strip().splitlines()

# Words for people and figures of the machine, of which only the type is promised.
FREE = {"error", "warnings", "notes", "weights", "patterns", "findings", "cpu", "gpus", "cycle"}


def fixed(value, command, key=None):
    """The value, with a type's name in place of what may differ between runs or versions."""
    planned = key in ("method", "device") and f"--{key} " not in command
    if key == "why_no_gpu":
        return "any"
    if key in ("seconds", "cpu"):
        return {name: "any" for name in value if name not in ("start", "transfer", "kernels")}
    if key in FREE or planned:
        return type(value).__name__
    if isinstance(value, dict):
        return {name: fixed(item, command, name) for name, item in value.items()}
    return [fixed(item, command) for item in value] if isinstance(value, list) else value


def outcomes(folder, inputs=INPUTS, commands=COMMANDS):
    shutil.copy(HERE / "roads.csv", folder)
    for name, text in inputs.items():
        (folder / name).write_text(text)
    for command in commands:
        before = set(folder.iterdir())
        arguments = [PROGRAM, *command.split(), "--json"]
        done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, timeout=120)
        files = {
            path.name: path.read_text() if path.suffix in (".csv", ".tsv", ".txt", ".gr") else None
            for path in sorted(set(folder.iterdir()) - before)
        }
        answer = fixed(json.loads(done.stdout), command)
        yield {"command": command, "status": done.returncode, "json": answer, "files": files}


def cells(text):
    """The words and numbers of a file, so that a float's last bits may differ."""
    for cell in text.replace("\n", ",\n,").split(","):
        try:
            yield float(cell) if "." in cell else cell
        except ValueError:
            yield cell


def check(then, now, where):
    if isinstance(then, str) and isinstance(now, str) and "\n" in then:
        then, now = list(cells(then)), list(cells(now))
        assert len(then) == len(now), where
        for old, new in zip(then, now, strict=True):
            assert old == new or math.isclose(float(old), float(new), rel_tol=1e-12), where
    elif isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where}: {key} is gone"
            check(value, now[key], f"{where}: {key}")
    elif isinstance(then, list):
        assert len(then) == len(now), where
        for old, new in zip(then, now, strict=True):
            check(old, new, where)
    elif isinstance(then, float):
        assert math.isclose(then, now, rel_tol=1e-12), where
    else:
        assert (then, type(then)) == (now, type(now)), where


def test_each_command_answers_as_it_did(tmp_path):
    recorded = map(json.loads, (HERE / "test_commands.jsonl").read_text().splitlines())
    for then, now in zip(recorded, outcomes(tmp_path), strict=True):
        check(then, now, then["command"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for outcome in outcomes(Path(scratch)):
            print(json.dumps(outcome))
