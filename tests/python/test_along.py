"""skims, assign and criticality, and the example that finds an equilibrium with them."""

import re
import runpy
import subprocess
import sys

import numpy as np
import openmatrix
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

import apsp


@pytest.fixture
def town(datasets):
    return apsp.read(datasets / "town.tntp", keep_columns=True)


@pytest.fixture
def demand(town, datasets):
    return apsp.read_demand(datasets / "town-trips.csv", town)


def test_a_saved_result_gives_the_columns_that_it_kept(town, tmp_path):
    apsp.save(town, tmp_path / "town.bin")
    for source in tmp_path / "town.bin", np.asarray(apsp.solve(town)):
        np.testing.assert_equal(apsp.skims(source, "toll"), apsp.skims(town, "toll"))


def test_trips_come_from_standard_input():
    program = "import apsp; print(apsp.assign([('a', 'b', 1), ('b', 'c', 1)], '-').tolist())"
    trips = "from,to,trips\na,c,5\nb,c,2\n"
    printed = subprocess.check_output([sys.executable, "-c", program], input=trips, text=True)
    assert printed == "[5.0, 7.0]\n"


def test_columns_come_by_name_or_as_arrays(town, datasets, tmp_path):
    zones = {"rows": "zones", "columns": "zones"}
    found = apsp.skims(datasets / "town.tntp", along=["length", "toll"], **zones)
    assert list(found) == ["distance", "length", "toll"]
    np.testing.assert_array_equal(found["distance"], apsp.solve(town, **zones))
    np.testing.assert_array_equal(found["length"], 500 * apsp.solve(town, dtype=float, **zones))
    for along in ("length", {"length": town.columns["length"].tolist()}):
        np.testing.assert_array_equal(apsp.skims(town, along, **zones)["length"], found["length"])
    apsp.save(town, tmp_path / "s.omx", along=["length"], **zones)
    with openmatrix.open_file(str(tmp_path / "s.omx")) as file:
        assert file.mapping("main_index") == {1: 0, 2: 1, 3: 2}
        np.testing.assert_array_equal(file["length"], found["length"])
    with pytest.raises(apsp.InputError, match="keep_columns='lanes'"):
        apsp.skims(town, ["lanes"])
    with pytest.raises(apsp.InputError, match="2 values for 29 edges"):
        apsp.skims(town, {"lanes": [1, 2]})


def test_rounded_sums_depend_on_no_threads_and_no_earlier_question(rng):
    """The counts of rows span those from which sweeps beat searches."""
    places = np.arange(144).reshape(12, 12)
    tails = np.concatenate([places[:, :-1].ravel(), places[:-1].ravel()])
    heads = np.concatenate([places[:, 1:].ravel(), places[1:].ravel()])
    weights, sums = rng.random((2, len(tails)))
    asked_before = apsp.read((tails, heads, weights), directed=False)
    apsp.skims(asked_before, method="sparse")
    for rows in (range(1), range(20), range(70), range(144)):
        fresh = [apsp.read((tails, heads, weights), directed=False) for _ in range(2)]
        found = [
            apsp.skims(graph, {"sum": sums}, rows=rows, threads=threads)["sum"].tobytes()
            for graph, threads in zip([*fresh, asked_before], (1, 2, 1), strict=True)
        ]
        assert len(set(found)) == 1


def test_decimals_stay_exact_beside_long_ones():
    """The long ones could pass 2**53 tenths between them."""
    along = {"toll": [0.1, 0.2, *[2e14] * 6]}
    assert apsp.skims((range(8), range(1, 9), [1] * 8), along)["toll"][0, 2] == 0.3


def test_negative_floats_are_swept():
    """Their potentials leave the last edge a weight of 2**-54 or so."""
    weights = [-1 / 3, -1 / 7, 100 / 3, np.nextafter(-1 / 3 - 1 / 7, 0)]
    found = apsp.skims(([0, 1, 2, 0], [1, 2, 3, 2], weights), method="sparse")["distance"]
    np.testing.assert_allclose(found[0], [0, -1 / 3, -10 / 21, 100 / 3 - 10 / 21], rtol=1e-15)


def test_a_way_back_takes_its_rows_value():
    links = pd.DataFrame({"from": [1, 2], "to": [2, 3], "directed": [True, False], "toll": [5, 7]})
    for along in (["toll"], {"toll": links.toll}):
        tolls = apsp.skims(links, along, unweighted=True)["toll"]
        assert tolls.tolist() == [[0, 5, 12], [np.inf, 0, 7], [np.inf, 7, 0]]


def test_trips_in_any_holder_give_the_same_flows(town, demand, datasets, tmp_path):
    flows = apsp.assign(town, demand)
    lengths = apsp.skims(town, "length", rows="zones", columns="zones")["length"]
    assert flows @ town.columns["length"] == (demand.trips * np.nan_to_num(lengths)).sum()
    rows = pd.read_csv(datasets / "town-trips.csv")
    series = rows.set_index(["from", "to"]).trips
    halves = pd.concat([rows, rows]).assign(trips=lambda frame: frame.trips / 2)
    labelled = pd.DataFrame(demand.trips, [1, 2, 3], ["1", "2", "3"]).iloc[::-1]
    matrices = (demand.trips, demand.trips.tolist(), scipy.sparse.csr_array(demand.trips))
    for held in (datasets / "town-trips.csv", halves, series, dict(series), labelled, *matrices):
        np.testing.assert_array_equal(apsp.assign(town, held), flows)
    apsp.assign(datasets / "town.tntp", demand, edges_out=tmp_path / "flows.csv")
    np.testing.assert_array_equal(pd.read_csv(tmp_path / "flows.csv").flow, flows)


def test_a_frame_of_trips_is_read_by_its_names(town):
    flows = apsp.assign(town, {(1, 2): 3})
    for row in (
        {"to": 2, "from": 1, "people": 3},
        {"Trips": 3, "start": 1, "finish": 2},
        {"n": 3, "D": 2, "O": 1},
    ):
        for frame in (pd.DataFrame, pl.DataFrame):
            np.testing.assert_array_equal(apsp.assign(town, frame([row])), flows)
    apart = pd.DataFrame([[0, 3, 0]], index=[1], columns=[3, 2, 4])
    np.testing.assert_array_equal(apsp.assign(town, apart), flows)


def test_a_mask_hides_trips_and_values(town):
    trips = np.ma.masked_equal([[9, 3, 9], [9, 9, 9], [9, 9, 9]], 9)
    np.testing.assert_array_equal(apsp.assign(town, trips), apsp.assign(town, {(1, 2): 3}))
    tolls = apsp.skims(([0, 1], [1, 2], [1, 1]), {"toll": np.ma.masked_equal([5, 9], 9)})["toll"]
    np.testing.assert_array_equal(tolls[0], [0, 5, np.nan])


def test_bad_trips_are_named(town):
    with pytest.warns(UserWarning, match="2.5 of 3.5 trips have no path"):
        apsp.assign(town, {(1, 12): 2.5, (1, 2): 1})
    cancelling = pd.DataFrame([(1, 2, 5), (1, 2, -1)], columns=["o", "d", "n"])
    for trips, cause in [
        ({(1, 99): 1}, "99"),
        (cancelling, "-1 trips from 1 to 2"),
        (pd.DataFrame([(1, 2, 5)]), "may be rows or a matrix"),
        (np.full((3, 3), np.nan), "nan trips"),
        (np.ones((4, 4)), "neither the 3 zones nor the 12 vertices"),
        (apsp.Demand([1, 1], [2], np.ones((2, 1))), "twice"),
    ]:
        with pytest.raises(apsp.InputError, match=cause):
            apsp.assign(town, trips)


def test_criticality_is_what_closing_an_edge_costs(town, demand):
    found = apsp.criticality(town, demand)
    weights = town.edge_list()[2].astype(float)
    before = apsp.skims(town, rows="zones", columns="zones", dtype=float)["distance"]
    for edge in range(len(weights)):
        closed = town.with_weights(np.where(np.arange(len(weights)) == edge, np.inf, weights))
        after = np.asarray(apsp.solve(closed, rows="zones", columns="zones", dtype=float))
        kept = np.isfinite(after)
        assert found.values[edge] == (after[kept] - before[kept]) @ demand.trips[kept]
        assert found.lost[edge] == demand.trips[~kept].sum()
    assert found.values.any()


@pytest.fixture
def example(root, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["equilibrium.py", *map(str, arguments)])
        runpy.run_path(str(root / "examples/equilibrium.py"), run_name="__main__")
        words = capsys.readouterr().out.replace(",", "").split()
        return float(words[1]), float(words[4])

    return run


def test_the_manuals_equilibrium_converges(root, monkeypatch, example):
    monkeypatch.chdir(root)
    page = (root / "docs/transport.md").read_text()
    [command] = re.findall(r"^python3 examples/equilibrium.py (.*)", page, re.MULTILINE)
    assert example(*command.split())[1] <= 1e-4


def test_equilibrium_levels_the_used_routes(example, tmp_path):
    """Braess's network, whose three routes take two travellers each and cost 92."""
    links = [
        (1, 3, 1e-8, 1e9),
        (1, 4, 50, 0.02),
        (3, 2, 50, 0.02),
        (3, 4, 10, 0.1),
        (4, 2, 1e-8, 1e9),
    ]
    (tmp_path / "net.tntp").write_text(
        "<NUMBER OF ZONES> 2\n<NUMBER OF NODES> 4\n<FIRST THRU NODE> 1\n<NUMBER OF LINKS> 5\n"
        "<END OF METADATA>\n"
        "~ init_node term_node capacity length free_flow_time b power speed toll ;\n"
        + "".join(f"{u} {v} 1 1 {time} {b} 1 0 0 ;\n" for u, v, time, b in links)
    )
    (tmp_path / "trips.csv").write_text("from,to,trips\n1,2,6\n")
    out = tmp_path / "flows.txt"
    example(tmp_path / "net.tntp", tmp_path / "trips.csv", "--gap", 1e-8, "--out", out)
    np.testing.assert_allclose(np.loadtxt(out), [4, 2, 2, 2, 4], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "toll", "distance", "objective"),
    [
        ("SiouxFalls", 0, 0, 4231335.287107),
        ("Anaheim", 0, 0, 1286032.171096),
        ("ChicagoSketch", 0.02, 0.04, 17313018.738748),
        ("Winnipeg", 0, 0, 827911.494630),
    ],
)
def test_equilibrium_reaches_the_published_objective(
    example, root, name, toll, distance, objective
):
    folder = root.parent / "shared/transport"
    if not folder.exists():
        pytest.skip("the public networks are not beside the checkout")
    files = (folder / f"{name}_{kind}.tntp.gz" for kind in ("net", "trips"))
    found, gap = example(*files, "--toll-factor", toll, "--distance-factor", distance)
    assert gap <= 1e-4
    assert 0 <= found / objective - 1 <= gap
