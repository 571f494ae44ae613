"""Help, versions, devices and bad usage."""

import re

import pytest


def test_help_lists_commands_that_each_have_examples(apsp):
    overview = apsp("--help").stdout
    commands = re.findall(r"^  (\w+) ", overview.split("Commands")[1].split("\n\n")[0], re.M)
    assert {"solve", "convert", "generate", "devices"} <= set(commands)
    for command in commands:
        text = apsp(command, "--help").stdout
        assert "\n  apsp " in text.split("Examples:")[1]
        assert apsp("help", command).stdout == text


def test_help_shows_the_common_flags_first(apsp):
    def flags(*command):
        return re.findall(r"^  (?:-\w,)?(--[\w-]+)", apsp(*command, "--help").stdout, re.M)

    assert flags()[:2] == ["--out", "--undirected"]
    assert flags("centrality")[:3] == ["--measure", "--top", "--out"]
    assert flags("verify").index("--json") < flags("verify").index("--encoding")


@pytest.mark.parametrize(
    "words",
    [
        "- --from @-",
        "path - --pairs -",
        "access - --amounts - --within 1",
        "assign chain.csv --demand - --turns -",
        "diff - --change chain.csv",
        "diff chain.csv chain.csv --zones @-",
    ],
)
def test_standard_input_is_read_once(apsp, chain, words):
    assert "only once" in apsp.error(*words.split())


def test_version(apsp):
    assert re.fullmatch(r"apsp \d+\.\d+\.\d+\n", apsp("--version").stdout)


def test_no_arguments(apsp):
    done = apsp(status=2)
    assert "--help" in done.stderr and not done.stdout


def test_devices(apsp):
    found = apsp.json("devices")
    assert found["cpu"]["cores"] >= 1
    assert bool(found["gpus"]) == (found["why_no_gpu"] is None)
    assert found["cpu"]["instruction_set"] in apsp("devices").stdout


def test_cuda_never_falls_back(apsp, chain, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert re.search("GPU|CUDA", apsp.error(chain, "--device", "cuda", status=4))


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--device gpu", "'cuda'"),
        ("--threads -1", "--threads"),
        ("--threads 2x", "--threads"),
        ("--memory lots", "512M"),
        ("--memory 0", "512M"),
        ("--memory 1e30G", "512M"),
        ("--cutoff nan", "--cutoff"),
        ("--cutoff 1,5", "2.5"),
        ("--cutoff 1 --cutoff 2", "--cutoff is given 2 times"),
        ("--from a --from b", "commas"),
        ("--directed --undirected", "contradicts"),
        ("--undirected=false", "undirected"),
        ("--undirectd", "--undirectd"),
        ("--out", "a value must follow"),
        ("--out=", "--out"),
        ("--long", "--out"),
        ("--out x.bin --long", "x.csv"),
        ("--out x.csv --reachable-only", "--long"),
        ("--out x.csv.gz", "compress"),
        ("--from zones", "--zones"),
        ("--from a,a", "twice"),
        ("--to q", "--to"),
        ("extra.gr", "extra.gr"),
        ("convert", "come first"),
    ],
)
def test_bad_flags(apsp, chain, flags, names):
    assert names in apsp.error(chain, *flags.split())
    assert list(chain.parent.iterdir()) == [chain]


def test_misspelt_command(apsp, chain):
    assert "neither a file nor a command" in apsp.error("slove", chain)


def test_an_unknown_flag_is_named_before_a_missing_input(apsp):
    assert "no option '--hlep'" in apsp.error("--hlep")


def test_a_number_past_64_bits_is_told_the_limit(apsp):
    assert str(2**63 - 1) in apsp.error("generate", "complete", 2, "--seed", 2**64 - 1)


def test_a_result_with_the_name_of_another_format_gets_a_warning(apsp, chain):
    assert "--out-format csv" in apsp.json(chain, "--out", "d.TXT")["warnings"][0]
    for flags in ("d.bin", "d.npy", "d.txt --out-format bin", "d.txt --out-format csv"):
        assert apsp.json(chain, "--out", *flags.split())["warnings"] == []


def test_convert_takes_solving_flags_but_does_not_offer_them(apsp, chain):
    assert "--device" not in apsp("convert", "--help").stdout
    assert apsp("convert", chain, "--device", "cpu").stdout == apsp("convert", chain).stdout


def test_missing_input(apsp):
    assert "absent.gr" in apsp.error("absent.gr")
    assert "INPUT" in apsp.error("solve")


@pytest.mark.parametrize("size", ["4g", "4GB", "4GiB", "3.5G", "4096M", "4294967296"])
def test_sizes(apsp, chain, size):
    assert apsp.json(chain, "--memory", size)["diameter"] == 3


def test_file_names_that_look_like_flags_or_commands(apsp, chain):
    chain.rename("-g.csv").rename("--g.csv")
    assert "3 vertices" in apsp("--", "--g.csv").stdout
    chain.with_name("--g.csv").rename("devices")
    assert apsp.json("solve", "devices")["vertices"] == 3
