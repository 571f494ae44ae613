"""The manual's Python sessions run, in order, and print what the pages show."""

import doctest
import re

import pytest

import apsp


def examples(root, on_gpu):
    pages = "".join(page.read_text() for page in sorted(root.glob("docs/*.md")))
    blocks = re.findall(r"```pycon\n(.*?)```", pages, re.DOTALL)
    return "\n".join(block for block in blocks if ("cupy" in block) == on_gpu)


@pytest.mark.parametrize("on_gpu", [False, True])
def test_examples(on_gpu, root, datasets, tmp_path, monkeypatch):
    if on_gpu:
        if why := apsp.devices().why_no_gpu:
            pytest.skip(why)
        pytest.importorskip("cupy")
    (tmp_path / "datasets").symlink_to(datasets)
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(examples(root, on_gpu), {}, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert attempted > 0 and failed == 0
