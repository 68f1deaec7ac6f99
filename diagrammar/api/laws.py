"""The body of a box with a real wire, as source that has exactly its meaning."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, islice

import sympy

from diagrammar.api.spelling import Speller
from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Spaces
from diagrammar.errors import NoValue
from diagrammar.numbers.exact import Symbol
from diagrammar.semantics.continuous import families
from diagrammar.semantics.continuous.densities import densities, outcome
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import (
    Independent,
    Law,
    Member,
    Mixture,
    Normal,
    Point,
    Vector,
    is_arbitrary,
)
from diagrammar.semantics.continuous.pieces import formula_of
from diagrammar.semantics.continuous.variables import ONE, ZERO, ends, width
from diagrammar.semantics.finite.table import points


def kernel_text(file: Speller, box: Box) -> str:
    kernel = box.body
    if not isinstance(kernel, Kernel):
        raise NoValue(f"the body of `{box.name}` is not a kernel's")
    if any(map(is_arbitrary, kernel.cases)):
        raise NoValue(f"`{box.name}` is arbitrary where its evidence is impossible")
    printer = _Printer(file, kernel)
    inputs = iter(kernel.inputs)
    names = [
        printer.bind([*islice(inputs, width(space) if isinstance(space, RealSpace) else 0)])
        for space in kernel.dom
    ]
    rows = [printer.law(law, kernel.cod) for law in kernel.cases]
    if kernel.finite_inputs:
        pairs = zip(points(kernel.finite_inputs), rows, strict=True)
        rows = ["{" + ", ".join(f"{file.point(case)} -> {row}" for case, row in pairs) + "}"]
    return f"fun {' '.join(names)}. {rows[0]}" if names else rows[0]


class _Printer:
    def __init__(self, file: Speller, kernel: Kernel) -> None:
        self.file, self.number = file, file.number
        for symbol in {x for law in kernel.cases for x in law.symbols} - {*kernel.inputs}:
            file.number(symbol)  # Declared first, so that no variable takes its name.
        spaces = kernel.dom + kernel.cod
        values = {x for space in spaces if isinstance(space, FiniteSpace) for x in space.values}
        taken = values | file.taken
        self.names = (name for n in count() if (name := f"x{n or ''}") not in taken)

    def bind(self, symbols: Sequence[Symbol]) -> str:
        """A new variable, whose coordinates these are."""
        name = next(self.names)
        for place, symbol in enumerate(symbols, 1):
            one = len(symbols) == 1
            self.file.variables[symbol] = sympy.Symbol(name) if one else sympy.Indexed(name, place)
        return name

    def point(self, point: Vector, cod: Spaces) -> str:
        rest = iter(point)
        groups = [tuple(islice(rest, width(space))) for space in cod]
        return self.file.point([group[0] if len(group) == 1 else group for group in groups])

    def law(self, law: Law, cod: Spaces) -> str:
        if not cod:
            return self.number(law.mass())
        match law, cod:
            case Point(point), _:
                return self.point(point, cod)
            case _, [FiniteSpace() as space]:
                return self.file.point([tuple(law.probabilities(space))])
            case Normal([mean], [[variance]]), _:
                return f"normal({self.number(mean)}, var = {self.number(variance)})"
            case Normal(mean, covariance), _:
                return f"normal({self.file.point([mean])}, cov = {self.file.point([covariance])})"
            case Member(family, parameters), _:
                *first, last = map(self.number, parameters)
                last = f"rate = {last}" if family is families.GAMMA else last
                return f"{family.name}({', '.join([*first, last])})"
            case Independent(laws), _ if [part.size for part in laws] == [*map(width, cod)]:
                parts = (self.law(part, (space,)) for part, space in zip(laws, cod, strict=True))
                return f"({', '.join(parts)})"
            case Independent(laws), [RealSpace(range=within)] if {*laws} == {
                Member(families.UNIFORM, ends(within))
            }:
                return "uniform()"
            case Mixture(parts), _:
                return self.mixture(parts, cod)
        return self.by_density(law, cod)

    def mixture(self, parts: Sequence[tuple[Symbol, Law]], cod: Spaces) -> str:
        weights: dict[Vector, Symbol] = {}
        for weight, law in parts:
            if isinstance(law, Point):
                weights[law.point] = weights.get(law.point, 0) + weight
        if all(isinstance(law, Point) for _, law in parts):
            entries = (f"{self.point(x, cod)}: {self.number(w)}" for x, w in weights.items())
            return f"{{{', '.join(entries)}}}"
        match parts:
            case [(test, then), (rest, otherwise)] if test + rest == ONE and _is_indicator(test):
                branches = f"{self.law(then, cod)}, {self.law(otherwise, cod)}"
                return f"if({self.number(test)} == 1, {branches})"
        if len(cod) > 1:
            raise NoValue("the language cannot mix these distributions on several wires")
        return " + ".join(f"({self.number(w)}) * ({self.summand(law, cod)})" for w, law in parts)

    def summand(self, law: Law, cod: Spaces) -> str:
        """The law in a form that can be weighted, which a bare number or a table cannot."""
        match law:
            case Point(point):
                return f"mixture([1], [{self.point(point, cod)}])"
            case Mixture(parts):
                return " + ".join(
                    f"({self.number(w)}) * ({self.summand(x, cod)})" for w, x in parts
                )
        return self.law(law, cod)

    def by_density(self, law: Law, cod: Spaces) -> str:
        symbols = outcome(cod)
        found = {key: formula_of(pieces) for key, pieces in densities(law, symbols).items()}
        reals = [x for key in found for x in key if not isinstance(x, str)]
        if found and all(x.free_symbols.isdisjoint(symbols) for x in reals):
            return self.mixture([(weight, Point(key)) for key, weight in found.items()], cod)
        if [*found] != [symbols] or len(cod) > 1:
            raise NoValue("a computed law is neither a table nor a density on one wire")
        mass, dense = law.mass(), found[symbols]
        formula = f"fun {self.bind(symbols)}. {self.number(dense / mass)}"
        text = f"density({formula}, {self.file.space(cod[0])})"
        return text if mass == 1 else f"({self.number(mass)}) * {text}"


def _is_indicator(weight: Symbol) -> bool:
    if isinstance(weight, sympy.Piecewise):
        return all(_is_indicator(case.expr) for case in weight.args)
    return weight in (ZERO, ONE)
