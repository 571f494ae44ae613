"""The same as test_commands.py, for the commands, flags and keys that version 0.2.0 added.

Run as a script, this prints what test_commands_0_2.jsonl holds, for $APSP.
"""

import contextlib
import json
import shutil
import sqlite3
import tempfile
from pathlib import Path

from test_commands import HERE, check, outcomes

NETWORKS = {
    "graphml": '<graphml><graph edgedefault="directed"><node id="a"/><node id="b"/>'
    '<edge source="a" target="b"/></graph></graphml>',
    "gexf": '<gexf><graph><nodes><node id="a"/><node id="b"/></nodes>'
    '<edges><edge source="a" target="b" weight="2"/></edges></graph></gexf>',
    "gml": "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 3 ] ]",
    "pajek": "*Vertices 2\n*Arcs\n1 2 4\n",
    "dot": "digraph { a -> b [weight=5] }",
    "json": '{"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 1, "target": 2, "cost": 6}]}',
    "sif": "a pp b c\n",
    "adjlist": "a b c\nb c\n",
}
INPUTS = NETWORKS | {
    "jobs": "a,1\nc,10\ng,100\n",
    "trips": "from,to,cars,bikes\na,d,10,1\ne,a,20,2\ng,a,5,3\n",
    "closure": "from,to,weight\nb,c,inf\ng,a,1024\n",
    "bans": "from,via,to,penalty\ne,b,c,0.5\na,b,c,inf\n",
    "pairs": "a,g\ng,a\n",
}
# Later commands read what earlier ones wrote.
COMMANDS = [f"{name} --format {name}" for name in NETWORKS] + [
    "links.db --format sqlite --table links --out links.csv",
    "roads.csv --weight weight+2*minutes --where minutes<90 --largest-weak-component -o cost.csv",
    "roads.csv --reverse-weight 4*weight --encoding windows-1252 --from g --out back.csv",
    "roads.csv --change closure --turns bans --from a,e --out scenario.csv",
    "roads.csv --along minutes --from a --to d,g --long --out along.csv",
    "roads.csv --along minutes --out skims --out-format omx",
    "roads.csv --out arrays --out-format npz",
    "skims --format omx --table distance --from e --out matrix.csv",
    "diameter roads.csv --center",
    "stats roads.csv --samples 3 --seed 7",
    "stats roads.csv",
    "centrality roads.csv --measure local-efficiency",
    "centrality roads.csv --measure betweenness --endpoints",
    "centrality roads.csv --measure betweenness --error 0.001",
    "centrality roads.csv --measure edge-betweenness --reverse-weight 4*weight --edges-out e.csv",
    "centrality roads.csv --measure criticality --top 3 --out critical.csv",
    "centrality roads.csv -m criticality --demand trips --demand-table cars --edges-out c.csv",
    "nearest roads.csv --count 2 --from a,f --to b,c,g --out nearest.csv",
    "access roads.csv --amounts jobs --within 3,400 --out within.csv",
    "access roads.csv --amounts jobs --decay 0.01",
    "assign roads.csv --demand trips --demand-table bikes --edges-out flows.csv",
    "path roads.csv e a",
    "path roads.csv --pairs pairs",
    "diff roads.csv --change closure --from b --list 1 --out changed.csv",
    "format-2.bin --out saved.csv",
    "verify format-2.bin --all",
    "assign format-2.bin --demand trips --demand-table cars --edges-out saved-flows.csv",
]

# What a better method may change.
FREE = {"searches", "mean_distance_error"}


def added_outcomes(folder):
    shutil.copy(HERE / "format-2.bin", folder)
    with contextlib.closing(sqlite3.connect(folder / "links.db")) as database:
        database.executescript(
            "create table links (source, target, weight); insert into links values (1, 2, 7);"
            "create table others (source, target, weight);"
        )
    for outcome in outcomes(folder, INPUTS, COMMANDS):
        answer = outcome["json"]
        for key in FREE & answer.keys():
            answer[key] = type(answer[key]).__name__
        yield outcome


def test_each_added_command_answers_as_it_did(tmp_path):
    recorded = map(json.loads, (HERE / "test_commands_0_2.jsonl").read_text().splitlines())
    for then, now in zip(recorded, added_outcomes(tmp_path), strict=True):
        check(then, now, then["command"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for outcome in added_outcomes(Path(scratch)):
            print(json.dumps(outcome))
