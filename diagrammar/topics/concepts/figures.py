"""Regions and points in one figure, which has a panel for each domain."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diagrammar.diagrams.spaces import product_text
from diagrammar.errors import InputError
from diagrammar.semantics.convex.domains import Domains, is_among, placed
from diagrammar.semantics.convex.regions import Region
from diagrammar.trusted.rows import Point

if TYPE_CHECKING:
    from diagrammar.render.figure import Figure
    from diagrammar.render.options import Options


class Drawn(NamedTuple):
    """A region or some points, on its own domains. The points of a path are `joined`."""

    name: str
    domains: Domains
    region: Region | None
    points: Sequence[Point] = ()
    labels: Sequence[str] = ()
    joined: bool = False


def overlaid(domains: Domains, things: Sequence[Drawn], options: Options) -> Figure:
    from diagrammar.render.regions import Layer, regions_figure

    options.view_of("a concept", "auto", "diagram")
    if not domains:
        raise InputError("this region has no domain to draw", hint="add `with view = diagram`")
    layers = [
        Layer(x.name, _panels(x, domains), x.region, x.points, x.labels, x.joined) for x in things
    ]
    return regions_figure(domains, layers, options)


def _panels(thing: Drawn, domains: Domains) -> Mapping[int, Sequence[int]]:
    own = thing.domains
    if own == domains:
        return {panel: places for panel, (_, places) in enumerate(placed(own))}
    if not is_among(own, domains):
        given, wanted = product_text(own), product_text(domains)
        raise InputError(f"`{thing.name}` is on {given}, and not on {wanted}")
    return {domains.index(domain): places for domain, places in placed(own)}
