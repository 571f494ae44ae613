"""apsp heatmap, apsp report and the histogram of apsp stats, against plain NumPy."""

import csv
import html
import itertools
import json
import os
import re
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

BACK_ENDS = [
    ("cpu", "dense"),
    ("cpu", "sparse"),
    ("cpu", "search"),
    ("cuda", "dense"),
    ("cuda", "sparse"),
    ("cuda", "search"),
]


def save_graph(n, arcs, name="graph.gr"):
    lines = [f"p sp {n} {len(arcs)}", *(f"a {u + 1} {v + 1} {w}" for u, v, w in arcs)]
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def random_arcs(n, count, weights, seed=1):
    random = np.random.default_rng(seed)
    ends = random.integers(n, size=(count, 2))
    return [(u, v, random.choice(weights)) for u, v in ends if u != v]


def both_ways(edges):
    return [*edges, *((v, u, w) for u, v, w in edges)]


def distances(n, arcs, zones=()):
    d = np.full((n, n), np.inf)
    for u, v, w in arcs:
        d[u, v] = min(d[u, v], w)
    np.fill_diagonal(d, 0)
    for k in set(range(n)) - set(zones):
        d = np.minimum(d, d[:, k, None] + d[k])
    return d


def block_means(d, size):
    groups = [np.arange(n) * min(size, n) // n for n in d.shape]
    means = np.full([min(size, n) for n in d.shape], np.inf)
    for i, j in np.ndindex(means.shape):
        block = d[groups[0] == i][:, groups[1] == j]
        if np.isfinite(block).any():
            means[i, j] = block[np.isfinite(block)].mean()
    return means


def listed(name):
    return [int(label) - 1 for label in Path(name).read_text().split()]


def read_png(name):
    """The pixels' indices, and the palette."""
    data, chunks = Path(name).read_bytes(), {}
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    at = 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + size]
        at += size + 12
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, width + 1)
    assert (rows[:, 0] == 2).all()  # each row is its difference from the one above
    return rows[:, 1:].cumsum(axis=0, dtype=np.uint8), np.frombuffer(
        chunks[b"PLTE"], np.uint8
    ).reshape(-1, 3)


def text_of(name, section):
    body = re.search(f'<section id="{section}">(.*?)</section>', Path(name).read_text(), re.S)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


@pytest.mark.parametrize(("device", "method"), BACK_ENDS)
def test_means_equal_a_plain_reference(apsp, device, method):
    if device == "cuda" and not apsp.json("devices")["gpus"]:
        pytest.skip("no GPU")
    n = 131
    for weights, order, size in [
        ([1], "file", 97),
        ([0, 3, 900], "cluster", 40),
        ([0.1, 2.25], "cluster", 1),
    ]:
        arcs = random_arcs(n, 220, weights)
        flags = ["--device", device, "--method", method, "--order", order, "--size", size]
        apsp("heatmap", save_graph(n, arcs), *flags, "--out", "m.npy", "--labels", "rows")
        rows = listed("rows")
        assert sorted(rows) == list(range(n))
        assert (rows == sorted(rows)) == (order == "file")
        expected = block_means(distances(n, arcs)[rows][:, rows], size)
        assert np.isinf(expected).any() == (size > 1)
        np.testing.assert_allclose(np.load("m.npy"), expected, rtol=1e-13)


@pytest.mark.parametrize(("device", "method"), BACK_ENDS)
def test_report_is_the_same_from_a_solve_and_a_saved_result(apsp, device, method):
    if device == "cuda" and not apsp.json("devices")["gpus"]:
        pytest.skip("no GPU")
    graph = save_graph(700, random_arcs(700, 4000, range(1, 3000)))
    apsp(graph, "--device", "cpu", "--out", "dist.bin")
    apsp("report", "dist.bin", "--out", "saved.html")
    apsp("report", graph, "--device", device, "--method", method, "--out", "solved.html")
    saved, solved = (
        re.sub("<dt>Solved<dd>[^<]*", "", Path(name).read_text()).split("<")
        for name in ["saved.html", "solved.html"]
    )
    assert saved == solved


def test_part_of_a_saved_result(apsp):
    arcs = random_arcs(60, 150, [1, 4, 9])
    apsp(save_graph(60, arcs), "--out", "dist.bin")
    part = ["--from", "9,3,40,41,1", "--to", ",".join(map(str, range(50, 2, -1))), "--cutoff", 12]
    lists = ["--labels", "rows", "--column-labels", "columns"]
    d = distances(60, arcs)
    d[d > 12] = np.inf
    for source, order in itertools.product(["graph.gr", "dist.bin"], ["file", "cluster"]):
        answer = apsp.json(
            "heatmap", source, *part, *lists, "--order", order, "--size", 7, "-o", "m.npy"
        )
        assert sorted(listed("rows")) == [0, 2, 8, 39, 40]
        expected = block_means(d[listed("rows")][:, listed("columns")], 7)
        assert np.array_equal(np.load("m.npy"), expected)
        finite = expected[np.isfinite(expected)]
        assert answer["heatmap"] == {
            "rows": 5,
            "columns": 7,
            "order": order,
            "least": finite.min(),
            "greatest": finite.max(),
        }


def test_picture_shows_the_means_on_an_even_scale(apsp):
    arcs = random_arcs(30, 50, [1, 2, 7])
    apsp("heatmap", save_graph(30, arcs), "--size", 90, "--out", "m.png")
    pixels, palette = read_png("m.png")
    d = distances(30, arcs)
    expected = np.where(np.isinf(d), 255, 254 * d / d[np.isfinite(d)].max())
    assert np.abs(pixels - np.kron(expected, np.ones((3, 3)))).max() <= 0.5001

    # CIELAB, which shares nothing with the space that the scale is made in.
    light = np.where(palette <= 10, palette / 3294.6, ((palette / 255 + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    x, y, z = np.cbrt(to_xyz @ light.T / to_xyz.sum(axis=1, keepdims=True))
    lab = np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)
    rises = np.diff(lab[:255:16, 0])
    assert 0 < rises.max() < 1.5 * rises.min()
    assert np.linalg.norm(lab[:255] - lab[255], axis=1).min() > 30


def test_cluster_order_finds_what_a_shuffle_hid(apsp):
    place = np.random.default_rng(3).permutation(400)

    def order_of(edges):
        graph = save_graph(400, both_ways([(place[u], place[v], w) for u, v, w in edges]))
        apsp("heatmap", graph, "--order", "cluster", "--out", "m.png", "--labels", "rows")
        return np.argsort(place)[listed("rows")]

    road = order_of([(v, v + 1, 1 + v % 7) for v in range(399)])
    assert (np.abs(np.diff(road)) == 1).all()
    towns = [
        (u + 50 * t, v + 50 * t, w)
        for t in range(8)
        for u, v, w in random_arcs(50, 300, [1, 2, 3], t)
    ]
    highways = [(50 * t, 50 * t + 51, 40) for t in range(6)]
    town = order_of(towns + highways) // 50
    assert np.count_nonzero(np.diff(town)) == 7
    assert town[-1] == 7  # the island


@pytest.mark.parametrize("n", [0, 1, 5])
def test_graph_with_no_edges(apsp, n):
    apsp("heatmap", save_graph(n, []), "--order", "cluster", "--size", 5, "--out", "m.png")
    assert np.count_nonzero(read_png("m.png")[0] != 255) == {0: 0, 1: 25, 5: 5}[n]
    assert apsp.json("report", "graph.gr", "--out", "r.html")["findings"] == [
        "The graph has no edges"
    ]
    assert "No pair has a path" in text_of("r.html", "distribution")
    assert "<img" not in Path("r.html").read_text()


def test_refusals(apsp, town):
    assert "x.png" in apsp.error("heatmap", town)
    assert "x.png" in apsp.error("heatmap", town, "--out", "m.jpg")
    assert "--size" in apsp.error("heatmap", town, "--out", "m.png", "--size", 0)
    assert "--size" in apsp.error("report", town, "--out", "r.html", "--size", 100000)
    assert "x.html" in apsp.error("report", town, "--out", "r.pdf")
    assert not list(Path().iterdir())
    save_graph(3, [(0, 1, 1e308), (0, 2, 1e308)])
    assert "too large" in apsp.error("heatmap", "graph.gr", "--size", 1, "--out", "m.png")
    apsp("generate", "grid", "64x64", "--out", "grid.gr")
    big = ["--size", 4096, "--memory", "200M", "--out", "m.png"]
    assert "heatmap" in apsp.error("heatmap", "grid.gr", *big, status=4)


def test_report_names_what_is_wrong(apsp):
    ring = both_ways([(v, (v + 1) % 6, 10) for v in range(6)])
    trap = [(0, 6, 10), (6, 7, 10), (7, 6, 10)]
    spring, typo, island = [(8, 1, 10)], [(0, 2, 2000)], both_ways([(9, 10, 4)])
    graph = save_graph(12, ring + trap + spring + typo + island)
    assert apsp.json("report", graph, "--out", "r.html")["findings"] == [
        "1 small component, with 2 vertices",
        "1 vertex with no edge",
        "2 vertices can be entered but not left",
        "1 vertex can be left but not entered",
        "1 edge is far longer than the way round",
    ]
    checks = text_of("r.html", "checks")
    for example in ["2 10 , 11", "there. 12", "2 7 , 8", "border. 9", "1 → 3 2,000 20"]:
        assert example in checks
    assert "Distance 1 30 2 30 3 30 4 30 5 30 6 30 The" in text_of("r.html", "central")
    assert "Closeness Vertex Mean Value 1 17.14 0.03712" in text_of("r.html", "central")
    d = distances(12, ring + trap + spring + typo + island)
    assert f">{(1 / d[d > 0]).sum() / 132:.3g}<" in Path("r.html").read_text()  # the efficiency
    route = text_of("r.html", "route")
    assert "from 4 to 8 : a distance of 50, over 5 edges" in route
    assert route.endswith("→ 1 → 7 → 8")
    assert apsp.json("report", save_graph(6, ring), "--out", "r.html")["findings"] == []
    assert "No route leads back" in apsp("report", save_graph(6, ring[:5]), "-o", "r.html").stdout


@pytest.mark.parametrize("zones", [[], [1, 2, 3, 4, 5, 6]])
def test_long_edges_equal_a_plain_reference(apsp, zones):
    arcs = list(
        {(u, v): (u, v, w) for u, v, w in random_arcs(40, 300, [1, 2, 10, 15, 40])}.values()
    )
    d = distances(40, arcs, [zone - 1 for zone in zones])
    count = sum(5 * d[u, v] <= w for u, v, w in arcs)
    flags = ["--zones", ",".join(map(str, zones))] if zones else []
    worst = max(w - d[u, v] for u, v, w in arcs if 5 * d[u, v] <= w)
    # A whole table of a dense graph is compared with its edges; for a part, the graph is searched.
    for part in [[], ["--from", 7]]:
        answer = apsp.json("report", save_graph(40, arcs), *flags, *part, "--out", "r.html")
        assert f"{count} edges are far longer than the way round" in answer["findings"]
        first = re.search(r"Way round \d+ → \d+ (\d+) (\d+)", text_of("r.html", "checks"))
        assert int(first[1]) - int(first[2]) == worst


def test_a_tie_in_decimals_is_a_long_edge(apsp):
    graph = save_graph(9, [(0, 1, 0.1), (1, 2, 0.2), (0, 2, 1.5)])
    findings = apsp.json("report", graph, "--out", "r.html")["findings"]
    assert "1 edge is far longer than the way round" in findings


def test_light_edges_are_named(apsp):
    arcs = [*((v, v + 1, 0) for v in range(7)), (7, 8, -2)]
    apsp("report", save_graph(9, arcs), "--out", "r.html")
    checks = text_of("r.html", "checks")
    assert "way round. 8 → 9 7 edges have length 0" in checks
    assert "1 → 2 , 2 → 3 , 3 → 4 , 4 → 5 , 5 → 6 and 2 more" in checks


def test_zones_and_cutoffs_make_no_false_center(apsp):
    graph = save_graph(6, both_ways([(v, v + 1, 1) for v in range(5)]))
    answer = apsp.json("report", graph, "--zones", 2, "--out", "r.html")
    assert answer["findings"] == ["1 vertex is cut off by zones"]
    assert text_of("r.html", "checks").count("allows. 1 ") == 1
    assert apsp.json("report", graph, "--zones", "1,6", "--out", "r.html")["findings"] == []
    assert "Eccentricity Vertex Distance 3 3 4 3" in text_of("r.html", "central")
    for flags, said in [(["--zones", 2], "its 1 zone."), (["--cutoff", 2], "above 2 counts as no")]:
        apsp("report", graph, *flags, "--out", "r.html")
        assert said in Path("r.html").read_text()
        assert "Eccentricity Left out" in text_of("r.html", "central")
        assert "counting only what each vertex reaches" in apsp("stats", graph, *flags).stdout


@pytest.mark.parametrize(("weights", "binned"), [([0.5, 1.2], False), ([0.5, 1.23456], True)])
def test_figures_from_bins_claim_no_more_digits_than_they_have(apsp, weights, binned):
    arcs = random_arcs(50, 200, weights)
    apsp("report", save_graph(50, arcs), "--out", "r.html")
    shown = dict(re.findall('<dt>([^<]*)<dd class="value">([^<]*)', Path("r.html").read_text()))
    d = distances(50, arcs)
    finite = d[np.isfinite(d) & (d > 0)]
    median, effective = np.quantile(finite, [0.5, 0.9], method="inverted_cdf")
    for name, value in [
        ("Median distance", median),
        ("Effective diameter", effective),
        ("Efficiency", (1 / finite).sum() / (50 * 49)),
    ]:
        assert shown[name] == "≈ " * binned + f"{value:.3g}"
    assert f"diameter  {'about ' * binned}{effective:.3g} for" in apsp("stats", "graph.gr").stdout


def test_axis_labels_stand_at_their_own_rows(apsp):
    apsp("report", save_graph(101, random_arcs(101, 300, [1])), "--order", "file", "-o", "r.html")
    names = re.findall(r'--shift:(\S+)%"><bdi>(\d+)', Path("r.html").read_text())
    assert len(names) == 2 * 16
    for stretch, (shift, label) in enumerate(names[:16]):
        place = (stretch + 0.5 + float(shift) / 100) / 16
        assert place * 101 == pytest.approx(int(label) - 0.5, abs=0.01)


def test_betweenness_is_exact_sampled_or_explained(apsp):
    apsp("report", save_graph(3, both_ways([(0, 1, 1), (1, 2, 1)])), "--out", "r.html")
    assert "Betweenness Vertex Share 2 33.3% The" in text_of("r.html", "central")
    apsp("generate", "grid", "30x30", "--out", "grid.gr")
    apsp("report", "grid.gr", "--out", "r.html")
    assert re.search(r"\(sampled\) .* from \d+ of 900 sources", text_of("r.html", "central"))
    exact = apsp.json("centrality", "grid.gr", "--measure", "betweenness")["betweenness"]
    percents = {each["vertex"]: 100 * each["normalized"] for each in exact}
    estimates = re.findall(r"(\d+) ≈ ([\d.]+)%", text_of("r.html", "central"))
    assert len(estimates) == 10
    for vertex, estimate in estimates:
        assert float(estimate) == pytest.approx(percents[vertex], rel=0.2)
    apsp("report", save_graph(3, both_ways([(0, 1, 0), (1, 2, 1)])), "--out", "r.html")
    assert "--min-weight" in text_of("r.html", "central")
    apsp("generate", "complete", 510, "--out", "complete.npy")
    apsp("report", "complete.npy", "--out", "r.html")
    assert "Betweenness Left out" in text_of("r.html", "central")


@pytest.mark.parametrize(
    "arcs",
    [
        [(0, 1, -5), (1, 2, 3)],
        [(0, 1, 0)],
        [(0, 1, 1e-300), (1, 2, 3e-300)],
        [(0, 1, 1e300), (1, 2, 1e-9)],
        [(0, 1, 2**62), (1, 2, 5)],
        [(0, 1, 10**15), (0, 2, 10**15 + 1)],
    ],
)
def test_odd_weights_give_a_sane_page(apsp, arcs):
    apsp("report", save_graph(3, arcs), "--out", "r.html")
    page = re.sub('base64,[^"]*', "", Path("r.html").read_text())
    assert not re.search(r"\b(nan|inf)\b", page)
    assert len(page) < 30000
    shares = re.findall(r"([\d.]+)%  #", apsp("stats", "graph.gr").stdout)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.2)


def test_histogram_in_the_terminal(apsp):
    def histogram(weight):
        text = apsp("stats", save_graph(5, [(v, v + 1, weight) for v in range(4)])).stdout
        return [
            (name.strip(), share, len(bar))
            for name, share, bar in re.findall(r"(.*)  (\S+)%  (#+)", text)
        ]

    assert histogram(1) == [
        ("1", "40.0", 40),
        ("2", "30.0", 30),
        ("3", "20.0", 20),
        ("4", "10.0", 10),
    ]
    assert [bar[0] for bar in histogram(0.1)] == [
        "0.1 to 0.12",
        "0.2 to 0.22",
        "0.3 to 0.32",
        "0.4 to 0.42",
    ]
    assert "#" not in apsp("stats", save_graph(2, [])).stdout


HARNESS = """<!doctype html><meta charset="utf-8">
<iframe src="r.html" width="1200"></iframe><iframe src="r.html" width="360"></iframe><pre></pre>
<script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => ({
    title: page.title,
    tags: [...page.querySelectorAll("*")].map(element => element.localName),
    attributes: [...page.querySelectorAll("*")].flatMap(element => element.getAttributeNames()),
    labels: [...page.querySelectorAll("bdi")].map(element => element.textContent),
    images: [...page.images].map(image => [image.src.slice(0, 5), image.naturalWidth > 0]),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    bars: [...page.querySelectorAll(".bars i")].some(bar => bar.offsetHeight > 50),
  })));
</script>"""


def test_markup_in_labels_stays_text_in_a_browser(apsp):
    browser = shutil.which("chromium")
    if not browser:
        pytest.skip("no browser: `scripts/packages chromium` installs one")
    labels = [
        "<script>document.title='ran'</script>",
        "<img src=x onerror=\"document.title='ran'\">",
        "</style></title></table><!--",
        "\"><b x='&amp;{}",
        "Zürich שלום",
        "W" * 150,
    ]
    name = "<u>&lt;.csv"
    with open(name, "w", newline="", encoding="utf-8") as file:
        chain = [(a, b, 2) for a, b in itertools.pairwise(labels)]
        csv.writer(file).writerows([("from", "to", "weight"), *chain, (labels[0], labels[2], 99)])
    apsp("report", name, "--out", "r.html")
    Path("harness.html").write_text(HARNESS)
    flags = [
        "--headless",
        "--no-sandbox",  # which containers cannot provide; it opens only the two files above
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        f"--user-data-dir={os.path.abspath('profile')}",
        "--dump-dom",
    ]
    done = subprocess.run(
        [browser, *flags, Path("harness.html").resolve().as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=240,
        check=True,
    )
    views = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", done.stdout, re.S)[1]))
    assert len(views) == 2
    for view in views:
        assert view["title"] == f"{name}: apsp report"
        assert set(view["labels"]) == set(labels)
        assert not {"script", "u", "link"} & set(view["tags"])
        assert not {"onerror", "x"} & set(view["attributes"])
        assert view["images"] == [["data:", True]]
        assert view["overflow"] == 0
        assert view["bars"]
