"""--edges-out, and the edges of paths."""

import html
from pathlib import Path

import pytest

LINKS = (
    "Links of 2024\n\n"
    "id;from;to;directed;cost;name\n"
    '007;a;b;0;1,50;"High St; N"\n'
    "# closed for works\n"
    "8;a;b;1;1,5;=1+1\n"
    '9;b;c;1;2;"two\r\nlines"\n'
    "-1.5;c;c;1;1\n"
    "11;x;y;1;1;far\n"
)
MEASURE = ("--measure", "edge-betweenness")


@pytest.fixture
def links(apsp):
    Path("links.csv").write_bytes(LINKS.encode())
    return "links.csv"


def test_the_rows_are_the_inputs_own(apsp, links):
    apsp("centrality", links, *MEASURE, "--largest-weak-component", "--edges-out", "out.csv")
    assert Path("out.csv").read_bytes().decode() == (
        "id,from,to,directed,cost,name,edge_betweenness,edge_betweenness_back\n"
        '"007",a,b,0,"1,50","High St; N",2,1\n'
        '8,a,b,1,"1,5",\'=1+1,0,\n'
        '9,b,c,1,2,"two\r\nlines",2,\n'
        "-1.5,c,c,1,1,,0,\n"
        "11,x,y,1,1,far,,\n"
    )
    again = apsp("centrality", "out.csv", *MEASURE, "--undirected", "--edges-out", "-").stdout
    assert again.splitlines()[0].endswith(",edge_betweenness_back,edge_betweenness_2")
    assert "'=1+1" in again.splitlines()[2].split(",")


def test_a_graph_with_no_columns(apsp):
    Path("g.gr").write_text("p sp 3 3\na 2 3 1\na 1 2 inf\na 1 2 4\n")
    apsp("g.gr", "--out", "d.bin")
    for source in "g.gr", "d.bin":
        apsp("centrality", source, *MEASURE, "--edges-out", "out.tsv")
        assert Path("out.tsv").read_text().replace("\t", " ").splitlines() == [
            "edge from to weight edge_betweenness",
            "0 2 3 1 2",
            "1 1 2 inf 0",
            "2 1 2 4 2",
        ]


def test_paths_list_their_edges(apsp, links):
    assert apsp.json("path", links, "a", "c")["path_edges"] == [0, 2]
    paths = apsp.json("path", links, "--from", "b", "--to", "a,b,x")["paths"]
    assert [path["edges"] for path in paths] == [[0], [], None]


def test_bad_outputs(apsp, links):
    error = apsp.error
    assert "measure of edges" in error(
        "centrality", links, "-m", "harmonic", "--edges-out", "o.csv"
    )
    assert "x.csv or x.tsv" in error("centrality", links, *MEASURE, "--edges-out", "o.gpkg")
    assert "destroy an input" in error("centrality", links, *MEASURE, "--edges-out", links)
    for name in "d.gpkg", "d.geojson":
        assert "whatever its name" in apsp.json(links, "--out", name)["warnings"][0]


def test_the_report_gives_the_flag_for_strengths(apsp):
    Path("g.csv").write_text("from,to,ties\na,b,1\nb,c,1\na,c,900\n")
    apsp("report", "g.csv", "--weight", "ties", "--out", "r.html")
    assert '--weight</code> "1 / ties"' in html.unescape(Path("r.html").read_text())


def test_an_estimate_is_named_as_one(apsp, links):
    apsp("centrality", links, *MEASURE, "--samples", 2, "--edges-out", "o.csv")
    assert "edge_betweenness_estimate" in Path("o.csv").read_text().splitlines()[0]


def test_an_id_that_was_text_stays_text(apsp):
    Path("g.csv").write_text('id,from,to,weight\n"12",a,b,1\n13,b,c,2\n')
    apsp("centrality", "g.csv", *MEASURE, "--edges-out", "out.csv")
    assert Path("out.csv").read_text().splitlines()[1:] == ['"12",a,b,1,2', "13,b,c,2,2"]
