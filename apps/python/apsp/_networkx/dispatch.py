"""Which calls the back end takes, and how they reach its functions."""

import inspect
from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass
from typing import Any, TypeVar

import networkx as nx

from .network import Network, decline_if

Arguments = Mapping[str, Any]
Body = TypeVar("Body", bound=Callable[..., Any])

VERSION = tuple(map(int, nx.__version__.split(".")[:2]))
# Below these, NetworkX is done before the graph is converted. A step is a vertex or an arc of one
# search.
_FEWEST_SEARCHES = 8
_FEWEST_STEPS = 10_000


@dataclass
class Call:
    graph: Any
    net: Network
    by_networkx: Callable[[], Any]
    """Its own answer, for a call that has nothing to solve or is to raise one of its errors."""


def _how_many(nodes: Any, graph: Any) -> int:
    """Of an argument that is a node, several, or None for all."""
    if nodes in graph:
        return 1
    return len(nodes) if isinstance(nodes, Sized) else len(graph)


def _searches(arguments: Arguments) -> int:
    """About how many NetworkX would make."""
    graph = arguments["G"]
    if any(arguments.get(name) is not None for name in ("e", "sp", "source", "target", "u")):
        return 1
    if isinstance(arguments.get("k"), int):
        return int(arguments["k"])
    return min(_how_many(arguments.get(name), graph) for name in ("v", "sources", "nbunch"))


class Covered:
    """One of NetworkX's functions. Its signature, and so each default, is NetworkX's own."""

    def __init__(self, body: Callable[..., Any], prepare: Callable[..., Network]) -> None:
        self.body = body
        self.prepare = prepare
        self.theirs = getattr(nx, body.__name__, None) or getattr(nx.community, body.__name__)
        self._signature = inspect.signature(self.theirs)
        self._taken = list(inspect.signature(body).parameters)[1:]

    def bind(self, args: Any, kwargs: Any) -> dict[str, Any]:
        decline_if(VERSION < (3, 6), "it needs NetworkX 3.6 or later")
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        arguments = dict(bound.arguments)
        del arguments["backend"]
        arguments |= arguments.pop("backend_kwargs")
        for name in arguments.keys() - {"G", "weight", "distance", *self._taken}:
            parameter = self._signature.parameters.get(name)
            is_default = parameter is not None and arguments.pop(name) is parameter.default
            decline_if(not is_default, f"it does not know the argument {name!r}")
        return arguments

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        arguments = self.bind(args, kwargs)
        call = Call(
            arguments["G"],
            self.prepare(**arguments),
            lambda: self.theirs(**arguments, backend="networkx"),
        )
        return self.body(call, *(arguments[name] for name in self._taken))


COVERED: dict[str, Covered] = {}


def covers(prepare: Callable[..., Network]) -> Callable[[Body], Body]:
    """prepare(**arguments) converts the graph, or raises NotImplementedError with the reason."""

    def register(body: Body) -> Body:
        covered = Covered(body, prepare)
        COVERED[covered.theirs.name] = covered  # From 3.7, barycenter's name is centroid.
        return body

    return register


def can_run(name: str, args: Any, kwargs: Any) -> bool | str:
    if name not in COVERED:
        return "it does not cover the function"
    try:
        arguments = COVERED[name].bind(args, kwargs)
        # This is asked before should_run(), and a look at each weight would take longer than a
        # single search. If such a call is forced on us, it declines then.
        if _searches(arguments) >= min(_FEWEST_SEARCHES, len(arguments["G"])):
            COVERED[name].prepare(**arguments)
    except NotImplementedError as reason:
        return str(reason)
    return True


def should_run(name: str, args: Any, kwargs: Any) -> bool | str:
    arguments = COVERED[name].bind(args, kwargs)
    graph, searches = arguments["G"], _searches(arguments)
    if searches < _FEWEST_SEARCHES or arguments.get("usebounds") is True:
        return "a few searches do not pay for converting the graph"
    if searches * len(graph) >= _FEWEST_STEPS:
        return True
    arcs = sum(map(len, graph._adj.values()))
    return searches * (len(graph) + arcs) >= _FEWEST_STEPS or "the graph is too small to gain"
