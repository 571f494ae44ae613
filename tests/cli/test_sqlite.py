"""Tables of edges in SQLite and GeoPackage files, which Python's own sqlite3 writes."""

import csv
import gzip
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

LINKS = """CREATE TABLE links (a_node, b_node, length);
           INSERT INTO links VALUES (1, 2, 3), (2, 3, 4);"""


def database(script, name="x.db"):
    with closing(sqlite3.connect(name)) as connection:
        connection.executescript(script)
    return Path(name)


def distances(apsp, *arguments, **options):
    return apsp(*arguments, "--out", "-", "--out-format", "csv", **options).stdout


def test_a_table_gives_what_its_csv_gives(apsp):
    draw = random.Random(5)
    names = ["link_id", "a_node", "b_node", "direction", "time_ab", "time_ba"]
    rows = [
        (i, *draw.sample(range(30), 2), draw.choice((-1, 0, 1)), draw.random(), draw.random())
        for i in range(120)
    ]
    with open("links.csv", "w", newline="") as file:
        csv.writer(file).writerows([names, *rows])
    name = "odd ?#% name.sqlite"
    with closing(sqlite3.connect(name)) as connection, connection:
        connection.execute(f'CREATE TABLE "my ""roads""" (shape LINESTRING, {", ".join(names)})')
        connection.executemany('INSERT INTO "my ""roads""" VALUES (x\'00\', ?,?,?,?,?,?)', rows)
        connection.execute(f'CREATE INDEX every ON "my ""roads""" ({", ".join(names[::-1])})')
        connection.execute("CREATE TABLE nodes (node_id, x, y)")
    for source in (name, "links.csv"):
        measure = ["--measure", "edge-betweenness", "--edges-out", f"{source[0]}.csv"]
        apsp("centrality", source, "--weight", "time", *measure)
    assert Path("o.csv").read_text() == Path("l.csv").read_text()
    assert distances(apsp, name, "--weight", "time") == distances(
        apsp, "links.csv", "--weight", "time"
    )


def test_the_table_is_chosen_or_asked_for(apsp):
    path = database(LINKS + "CREATE TABLE turns (source, target); INSERT INTO turns VALUES (8, 9);")
    assert apsp.json(path)["diameter"] == 7
    assert apsp.json(path, "--table", "TURNS")["diameter"] == 1
    assert "'links' or 'turns'" in apsp.error(path, "--table", "roads")
    database("ALTER TABLE links RENAME TO roads")
    assert "--table with 'roads' or 'turns'" in apsp.error(path)


def test_a_bad_cell_names_its_row(apsp):
    assert "row 3" in apsp.error(database(LINKS + "INSERT INTO links VALUES (3, 4, 'far');"))


def test_nothing_in_the_file_is_run(apsp):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
    path = database(
        f"""{LINKS} CREATE VIEW edges AS {endless} SELECT i AS source, i AS target FROM n;
        CREATE VIRTUAL TABLE boxes USING rtree(id, source, target);
        ALTER TABLE links ADD COLUMN twice GENERATED ALWAYS AS (2 * length) VIRTUAL;"""
    )
    assert apsp.json(path)["diameter"] == 7
    for table in ("edges", "boxes"):
        assert "never run" in apsp.error(path, "--table", table)
    assert "'twice'" in apsp.error(path, "--weight", "twice")


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_the_file_may_be_compressed_or_piped_and_its_folder_stays_as_it_was(apsp, journal):
    path = database(f"PRAGMA journal_mode = {journal}; {LINKS}")
    Path("x.gz").write_bytes(gzip.compress(path.read_bytes()))
    before = {file: file.read_bytes() for file in Path().iterdir()}
    with path.open("rb") as file:
        piped = apsp.json("-", stdin=file)
    assert [run["diameter"] for run in (apsp.json(path), apsp.json("x.gz"), piped)] == [7, 7, 7]
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_changes_by_a_program_that_has_the_file_open_are_read(apsp):
    path = database(f"PRAGMA journal_mode = wal; {LINKS}")
    with closing(sqlite3.connect(path, isolation_level=None)) as editor:
        editor.execute("UPDATE links SET length = 10")
        assert apsp.json(path)["diameter"] == 20


def test_other_files_and_flags_are_refused(apsp, town):
    assert "not a database" in apsp.error(town, "--format", "sqlite")
    assert "drop --table" in apsp.error(town, "--table", "links")
    assert "drop --encoding" in apsp.error(database(LINKS), "--encoding", "latin1")


def test_an_id_of_the_type_text_stays_text(apsp):
    rows = "INSERT INTO links VALUES ('12', 1, 2, 3), (13, 2, 3, 4);"
    name = database(f"CREATE TABLE links (id, a_node, b_node, length); {rows}")
    apsp("centrality", name, "--measure", "edge-betweenness", "--edges-out", "o.csv")
    assert Path("o.csv").read_text().splitlines()[1:] == ['"12",1,2,3,2', "13,2,3,4,2"]
