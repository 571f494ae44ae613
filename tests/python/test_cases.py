"""The command's cases in $APSP_CASES/cases.json hold for Python too, with flags as keywords."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import apsp

FOLDER = Path(os.environ.get("APSP_CASES", ""))
CASES = json.loads((FOLDER / "cases.json").read_text()) if "APSP_CASES" in os.environ else []


def split(words):
    """The positional arguments, and the flags as keywords."""
    arguments, options = [], {}
    words = iter(words)
    for word in words:
        if word in ("--directed", "--undirected"):
            options["directed"] = word == "--directed"
        elif word == "--unweighted":
            options["unweighted"] = True
        elif not word.startswith("--"):
            arguments.append(word)
        elif word != "--json":
            options[word[2:].replace("-", "_")] = next(words)
    return arguments, options


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, monkeypatch):
    monkeypatch.chdir(FOLDER)
    arguments, options = split(case["args"])
    expected = case.get("expect", {})
    if case["exit"] != 0:
        with pytest.raises(apsp.InputError) as caught:
            apsp.solve(*arguments, **options)
        for text in case["stderr_has"]:
            flag, _, value = text.removeprefix("--").partition(" ")
            assert (f"{flag}={value!r}" if text.startswith("--") else text) in str(caught.value)
    elif arguments[0] == "path":
        assert apsp.path(*arguments[1:], **options)._asdict() == expected
    else:
        result = apsp.solve(*arguments, **options, dtype=float)
        figures = apsp.stats(result)
        assert {key: getattr(figures, key) for key in expected} == expected
        if "matrix" in case:
            matrix = np.nan_to_num(np.array(case["matrix"], float), nan=np.inf)
            np.testing.assert_array_equal(result, matrix)
