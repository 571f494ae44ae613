"""The bar that progress=True shows."""

import sys
from collections.abc import Mapping
from typing import Any

_WIDTH = 30


class Bar:
    """A line on standard error for each stage, which a terminal or a notebook draws over."""

    def __init__(self) -> None:
        self._stream = sys.stderr
        self._stage: str | None = None

    def __call__(self, stage: str, done: float) -> None:
        if stage != self._stage:
            self.finish()
        self._stage = stage
        self._draw(done, "")

    def finish(self) -> None:
        if self._stage is not None:
            self._draw(1, "\n")
        self._stage = None

    def __del__(self) -> None:
        """A call that failed leaves its bar as far as it got."""
        if self._stage is not None and not self._stream.closed:
            print(file=self._stream)

    def _draw(self, done: float, end: str) -> None:
        line = f"\r{self._stage} [{'#' * int(done * _WIDTH):<{_WIDTH}}] {int(done * 100):3}%"
        print(line, end=end, file=self._stream, flush=True)


def finish(given: Mapping[str, Any]) -> None:
    """The library does not report a stage's end."""
    if isinstance(bar := given.get("progress"), Bar):
        bar.finish()
