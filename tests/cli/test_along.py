"""--along, apsp assign and criticality, as the command gives them."""

import csv
import gzip
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import ROOT

PUBLIC = ROOT.parent / "shared/transport"
ZONES = ("--from", "zones", "--to", "zones")


def rows(path):
    with open(path) as file:
        return list(csv.DictReader(file))


@pytest.fixture
def roads(apsp):
    """The quick way from a to c is the longer one, and nothing leads back to a."""
    Path("roads.csv").write_text(
        "from,to,time,distance,toll,name\n"
        "a,b,1,0.1,0,Mill\nb,c,2,0.2,5,Quay\na,c,7,0.15,0,Hill\nc,b,2,0.2,0,Quay\n"
    )
    Path("trips.csv").write_text("from,to,trips\na,c,10\na,b,0.5\nc,a,3\nb,b,1\n")
    return ("roads.csv", "--weight", "time")


def test_sums_are_saved_in_each_format(apsp, roads):
    asked = (*roads, "--along", "distance,Toll")
    names = ["distance", "distance_along", "toll"]
    found = apsp.json(*asked, "--out", "s.npz")
    assert (found["tables"], found["reachable_pairs"], found["diameter"]) == (names, 4, 3)
    arrays = np.load("s.npz")
    assert [arrays[name][0].tolist() for name in names] == [[0, 1, 3], [0, 0.1, 0.3], [0, 0, 5]]
    assert arrays["toll"][2].tolist() == [np.inf, 0, 0]
    apsp(*asked, "--from", "a,c", "--to", "c,a", "--out", "s.csv", "--long", "--reachable-only")
    assert Path("s.csv").read_text().splitlines()[:2] == [
        "from,to,distance,distance_along,toll",
        "a,c,3,0.3,5",
    ]
    assert ("c", "a") not in [(row["from"], row["to"]) for row in rows("s.csv")]
    apsp(*asked, "--cutoff", 2, "--out", "s.omx")
    with h5py.File("s.omx") as file:
        assert sorted(file["data"]) == names
        assert file["data/distance_along"][0].tolist() == [0, 0.1, np.inf]


def test_each_way_sums_its_own_side(apsp):
    Path("links.csv").write_text("a_node,b_node,direction,length,time_ab,time_ba\n1,2,0,5,3,4\n")
    Path("ways.csv").write_text("source,target,length,cost,reverse_cost\n1,2,5,3,4\n")
    for file, name in (("links.csv", "time"), ("ways.csv", "cost")):
        apsp(file, "--weight", "length", "--along", name, "--out", "s.npz")
        assert np.load("s.npz")[name].tolist() == [[0, 3], [4, 0]]
    asked = ("links.csv", "--weight", "length", "--along", "time", "--out", "s.npz")
    assert "differ by direction" in apsp.error(*asked, "--undirected")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--along toll", "needs --out x.omx"),
        ("--along toll --out s.bin", "needs --out x.omx"),
        ("--along toll --out s.csv", "needs --out x.omx"),
        ("--along toll --out s.npz --predecessors p.npy", "other paths"),
        ("--along tol --out s.npz", "'tol' is not a column; the header has"),
        ("--along name --out s.npz", "holds text"),
        ("--along toll --out s.npz --method dense", "keeps no paths"),
    ],
)
def test_what_cannot_be_summed_is_refused(apsp, roads, flags, cause):
    assert cause in apsp.error(*roads, *flags.split())
    assert sorted(path.name for path in Path().iterdir()) == ["roads.csv", "trips.csv"]


def test_trips_are_loaded_or_counted(apsp, roads):
    asked = ("assign", *roads, "--demand", "trips.csv")
    found = apsp.json(*asked, "--edges-out", "f.csv")
    assert (found["trips"], found["unassigned_trips"], found["total_cost"]) == (14.5, 3, 30.5)
    assert "3 of 14.5 trips have no path" in found["warnings"][0]
    assert [(row["name"], float(row["flow"])) for row in rows("f.csv")] == [
        ("Mill", 10.5),
        ("Quay", 10),
        ("Hill", 0),
        ("Quay", 0),
    ]
    apsp(*roads, "--out", "d.bin")
    again = apsp.json("assign", "d.bin", "--demand", "trips.csv", "--device", "cpu")
    assert (again["total_cost"], again["warnings"]) == (30.5, found["warnings"])
    assert "trips.csv" in apsp.error(*asked, "--edges-out", "trips.csv")
    assert "--from" in apsp.error(*asked, "--from", "a")
    assert "--cutoff" in apsp.error(*asked, "--cutoff", 2)
    assert "--demand-table" in apsp.error(*asked, "--demand-table", "buses")
    for row, cause in (("a,z,1", "'z'"), ("a,c,-1", "negative")):
        Path("trips.csv").write_text(f"from,to,trips\na,b,1\n{row}\n")
        assert cause in apsp.error(*asked)


def test_criticality_ranks_lost_trips_first(apsp, roads):
    asked = ("centrality", *roads, "--measure", "criticality")
    found = apsp.json(*asked, "--demand", "trips.csv", "--top", 2, "--out", "c.csv")
    assert found["criticality"] == [
        {"edge": 0, "from": "a", "to": "b", "value": 44, "lost": 0},
        {"edge": 1, "from": "b", "to": "c", "value": 40, "lost": 0},
    ]
    assert Path("c.csv").read_text() == "edge,from,to,criticality,lost\n0,a,b,44,0\n1,b,c,40,0\n"
    assert [each["edge"] for each in apsp.json(*asked)["criticality"]] == [1, 3, 0, 2]
    both = (*asked[:-1], "edge-betweenness,criticality")
    assert "trips lost" in apsp(*both, "--edges-out", "e.csv").stdout
    second = rows("e.csv")[1]
    assert [float(second[k]) for k in ("edge_betweenness", "criticality", "lost")] == [2, 4, 1]
    apsp(*roads, "--from", "a", "--out", "d.bin")
    saved = apsp.json("centrality", "d.bin", "--measure", "criticality", "--device", "cpu")
    assert [(each["value"], each["lost"]) for each in saved["criticality"][:2]] == [(12, 0), (4, 0)]
    assert saved["warnings"] == []
    assert "--direction" in apsp.error(*asked, "--direction", "in")
    assert "alone" in apsp.error(*both, "--demand", "trips.csv")
    assert "betweenness" in apsp.error(*asked, "--samples", 2)


@pytest.mark.skipif(not PUBLIC.exists(), reason="the public networks are not beside the checkout")
@pytest.mark.parametrize(
    ("name", "weight", "cost"),
    [
        ("SiouxFalls", "free_flow_time", 3176000),
        ("Anaheim", "free_flow_time", 1248129.434947),
        ("ChicagoSketch", "free_flow_time + 0.02 * toll + 0.04 * length", 16622993.331412),
        ("Winnipeg", "free_flow_time", 794599.468022),
    ],
)
def test_public_networks_give_their_costs(apsp, name, weight, cost):
    network = (PUBLIC / f"{name}_net.tntp.gz", "--weight", weight)
    for method in ("search", "sparse"):
        asked = ("--demand", PUBLIC / f"{name}_trips.tntp.gz", "--method", method)
        assert round(apsp.json("assign", *network, *asked)["total_cost"], 6) == cost
    apsp(*network, *ZONES, "--along", "free_flow_time,length,toll", "--out", "skims.omx")
    with h5py.File("skims.omx") as file:
        time, length, toll = (file["data"][k][:] for k in ("free_flow_time", "length", "toll"))
        generalised = time + (0.02 * toll + 0.04 * length) * ("toll" in weight)
        np.testing.assert_allclose(file["data/distance"][:], generalised, rtol=1e-13)


@pytest.mark.skipif(not PUBLIC.exists(), reason="the public networks are not beside the checkout")
def test_lima_gives_its_sum_with_turns(apsp):
    links = PUBLIC / "gmns_lima_link.csv.gz"
    with gzip.open(links, "rt") as file:
        nodes = {int(row["from_node_id"]) for row in csv.DictReader(file)}
    zones = ",".join(str(node) for node in sorted(nodes) if node < 10000)
    minutes = ("--weight", "round(length / 5280 / free_speed * 60, 6)")
    turns = ("--turns", PUBLIC / "gmns_lima_movement.csv.gz")
    for along in ((), ("--along", "length")):
        apsp(links, *minutes, *turns, "--zones", zones, *ZONES, *along, "--out", "s.npz")
        assert round(np.load("s.npz")["distance"].sum(), 6) == 3343770.531334
