"""Vertices that rows= or columns= list more than once. The library solves for each once."""

from typing import Any, NamedTuple


class Repeats(NamedTuple):
    """For each row and column that was asked for, its place in the table; None if none repeats."""

    rows: list[int] | None = None
    columns: list[int] | None = None

    def spread(self, table: Any) -> Any:
        """A dense or sparse array with all that were asked for."""
        if self.columns is not None:
            table = (
                table[:, self.columns] if hasattr(table, "tocsr") else table.take(self.columns, 1)
            )
        return table if self.rows is None else table[self.rows]


def distinct(vertices: list[int]) -> tuple[list[int], list[int] | None]:
    """Each once, and the places among those as Repeats has them."""
    once = dict.fromkeys(vertices)
    if len(once) == len(vertices):
        return vertices, None
    place_of = {vertex: place for place, vertex in enumerate(once)}
    return list(once), [place_of[vertex] for vertex in vertices]


def listed(vertices: list[int], places: list[int] | None) -> list[int]:
    """The inverse of distinct()."""
    return vertices if places is None else [vertices[place] for place in places]
