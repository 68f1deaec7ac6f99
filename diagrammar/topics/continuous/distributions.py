"""The built-ins that make distributions, each of which checks its parameters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy

from diagrammar.diagrams.boxes import Kind
from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Space, Spaces
from diagrammar.diagrams.terms import Generator, Term
from diagrammar.display import Display, tex_text
from diagrammar.elaboration.arguments import positional, split_arguments, usage
from diagrammar.elaboration.context import Closure, Context
from diagrammar.elaboration.sketches import settled
from diagrammar.elaboration.sorts import sort_of, wrong_sort
from diagrammar.errors import InputError, NoValue
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.text import brief
from diagrammar.numbers.values import from_sympy, is_scalar, to_sympy
from diagrammar.prover.continuous import equal
from diagrammar.prover.declarations import checks
from diagrammar.semantics.computed import boxed
from diagrammar.semantics.continuous import families
from diagrammar.semantics.continuous.functor import body
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import (
    Branch,
    Law,
    Member,
    Mixture,
    Normal,
    Point,
    Weighted,
)
from diagrammar.semantics.continuous.pieces import Piece
from diagrammar.semantics.continuous.variables import ONE, ZERO, Expr, coordinates, positive, width
from diagrammar.semantics.real_kernels import law_of_state
from diagrammar.topics.continuous.vectors import shape, shape_text
from diagrammar.verdict import Verdict


@dataclass(frozen=True)
class Distribution:
    """A law, as the value of an expression."""

    law: Law
    sort = "a distribution"

    def probabilities(self, space: FiniteSpace) -> list[Scalar]:
        return self.law.probabilities(space)

    def law_on(self, space: Space) -> Law:
        return (
            table(self.probabilities(space), space) if isinstance(space, FiniteSpace) else self.law
        )

    def display(self) -> Display:
        from diagrammar.semantics.continuous.printing import display_law

        return display_law(self.law)

    def compare(self, ctx: Context, left: object, operator: str, right: object) -> Verdict:
        if operator != "==":
            message = f"distributions compare with `==`, not `{operator}`"
            raise InputError(message, hint="or use `refute`")
        ours, theirs = as_states(ctx, [left, right])
        return equal(ours.wiring, theirs.wiring, ctx.within)


@dataclass(frozen=True)
class InOrder:
    """Chances for the values of a space that is not yet known. With none, they are all equal."""

    chances: tuple[Scalar, ...] = ()
    sort = "a distribution that needs a space"

    def probabilities(self, space: FiniteSpace) -> list[Scalar]:
        count = len(space.values)
        if self.chances and len(self.chances) != count:
            raise InputError(
                f"`{space.name}` has {count} values, but there are {len(self.chances)} scores"
            )
        return list(self.chances) or [Fraction(1, count)] * count

    def display(self) -> Display:
        from diagrammar.elaboration.values import display

        return (
            display(list(self.chances))
            if self.chances
            else Display("uniform()", tex_text("uniform()"))
        )


def table(chances: Sequence[Scalar], space: FiniteSpace) -> Law:
    pairs = zip(chances, space.values, strict=True)
    return Mixture(tuple((to_sympy(chance), Point((value,))) for chance, value in pairs))


def number(ctx: Context, node: syntax.Expr) -> Expr:
    value = ctx.scalar(node)
    shape(value, node)
    return to_sympy(value)


def _parameters(ctx: Context, call: syntax.Call, *names: str) -> list[tuple[Expr, syntax.Expr]]:
    """Each may be given in order or by name."""
    nodes, named = split_arguments(call, 0, len(names), names)
    for name, node in zip(names, nodes, strict=False):
        if named.setdefault(name, node) is not node:
            raise InputError(f"`{name}` is given twice", node, "keep one")
    if missing := [name for name in names if name not in named]:
        raise InputError(f"`{syntax.callee(call)}` needs its `{missing[0]}`", call, usage(call))
    return [(number(ctx, named[name]), named[name]) for name in names]


def _one_of(call: syntax.Call, hint: str, *names: str) -> tuple[syntax.Expr, str, syntax.Expr]:
    """A first argument, and a second that needs a name because readers disagree on it."""
    nodes, named = split_arguments(call, 1, 2, names)
    if len(nodes) != 1 or len(named) != 1:
        choices = " or ".join(f"`{name} =`" for name in names)
        raise InputError(
            f"`{syntax.callee(call)}` needs just one of {choices}, by name", call, hint
        )
    ((name, node),) = named.items()
    return nodes[0], name, node


def normal(ctx: Context, call: syntax.Call) -> Distribution:
    centre, name, node = _one_of(call, "write `normal(0, var = 1)`", "var", "sd", "cov")
    mean: Any = ctx.evaluate(centre)
    spread: Any = ctx.evaluate(node)
    size, given = shape(mean, centre), shape(spread, node)
    if len(size) == 2:
        raise InputError("a mean is a number or a vector, not a matrix", centre)
    means = tuple(map(to_sympy, mean if size else [mean]))
    n = len(means)
    if given not in (((), (n, n)) if name == "cov" else ((), (n,))):
        hint = "a matrix goes after `cov =`, and a vector of variances after `var =`"
        raise InputError(
            f"the mean is {shape_text(size)}, but `{name}` is {shape_text(given)}", node, hint
        )
    if len(given) == 2:
        rows = tuple(tuple(map(to_sympy, row)) for row in spread)
        checks.covariance(ctx.conditions, rows, node)
        return Distribution(Normal(means, rows))
    spreads = [to_sympy(x) for x in (spread if given else [spread] * n)]
    for value in dict.fromkeys(spreads):
        checks.signed(
            ctx.conditions,
            "the standard deviation" if name == "sd" else "the variance",
            value,
            ">=",
            node,
        )
    variances = [x**2 for x in spreads] if name == "sd" else spreads
    rows = tuple((ZERO,) * i + (v,) + (ZERO,) * (n - 1 - i) for i, v in enumerate(variances))
    return Distribution(Normal(means, rows))


def uniform(ctx: Context, call: syntax.Call) -> Distribution | InOrder:
    if not call.arguments:
        return InOrder()
    (low, _), (high, node) = _parameters(ctx, call, "low", "high")
    checks.signed(ctx.conditions, "the interval's length", high - low, ">=", node)
    proper = Member(families.UNIFORM, (low, high))
    if positive(high - low):
        return Distribution(proper)
    wide = sympy.Piecewise((ONE, sympy.Gt(high - low, 0)), (ZERO, True))
    return Distribution(
        Point((low,)) if wide == 0 else Mixture(((wide, proper), (1 - wide, Point((low,)))))
    )


def _positive(ctx: Context, call: syntax.Call, family: families.Family) -> Distribution:
    found = _parameters(ctx, call, *family.parameters)
    for name, (value, node) in zip(family.parameters, found, strict=True):
        operator = ">=" if family is families.POISSON else ">"
        checks.signed(ctx.conditions, f"the parameter {name} =", value, operator, node)
    return Distribution(Member(family, tuple(value for value, _ in found)))


def beta(ctx: Context, call: syntax.Call) -> Distribution:
    return _positive(ctx, call, families.BETA)


def exponential(ctx: Context, call: syntax.Call) -> Distribution:
    return _positive(ctx, call, families.EXPONENTIAL)


def poisson(ctx: Context, call: syntax.Call) -> Distribution:
    return _positive(ctx, call, families.POISSON)


def gamma(ctx: Context, call: syntax.Call) -> object:
    if len(call.arguments) == 1:
        from diagrammar.topics.numbers.functions import named

        return named("gamma")(ctx, call)
    first, name, second = _one_of(call, "write `gamma(2, rate = 1)`", "rate", "scale")
    form, spread = number(ctx, first), number(ctx, second)
    checks.signed(ctx.conditions, "the shape", form, ">", first)
    checks.signed(ctx.conditions, f"the {name}", spread, ">", second)
    return Distribution(Member(families.GAMMA, (form, spread if name == "rate" else 1 / spread)))


def bernoulli(ctx: Context, call: syntax.Call) -> Distribution:
    ((p, node),) = _parameters(ctx, call, "p")
    checks.chance(ctx.conditions, "the probability", p, node)
    return Distribution(Mixture(((1 - p, Point((ZERO,))), (p, Point((ONE,))))))


def binomial(ctx: Context, call: syntax.Call) -> Distribution:
    (n, first), (p, second) = _parameters(ctx, call, "n", "p")
    checks.whole("the number of trials", n, first)
    checks.signed(ctx.conditions, "the number of trials", n, ">=", first)
    checks.chance(ctx.conditions, "the probability", p, second)
    return Distribution(Member(families.BINOMIAL, (n, p)))


def softmax(ctx: Context, call: syntax.Call) -> InOrder:
    nodes, _ = split_arguments(call, 1, None)
    scores: Any = ctx.evaluate(nodes[0]) if len(nodes) == 1 else [ctx.scalar(x) for x in nodes]
    if len(shape(scores, nodes[0])) != 1:
        raise InputError("`softmax` needs a vector of scores", call, usage(call))
    weights = [sympy.exp(to_sympy(score)) for score in scores]
    return InOrder(tuple(from_sympy(weight / sympy.Add(*weights)) for weight in weights))


def mixture(ctx: Context, call: syntax.Call) -> Distribution:
    first, second = positional(call, 2)
    weights, parts = ctx.evaluate(first), ctx.evaluate(second)
    if (
        not isinstance(weights, list)
        or not isinstance(parts, list)
        or shape(weights, first) != (len(parts),)
    ):
        raise InputError(
            "`mixture` needs a list of weights, and as many distributions", call, usage(call)
        )
    laws = [law_of(ctx, part, second) for part in parts]
    mixed = _mixed(ctx, [*zip(map(to_sympy, weights), laws, strict=True)], first)
    mass = mixed.law.mass()
    checks.demand(
        ctx.conditions, mass, "==", ONE, f"the weights sum to {brief(mass)}, not 1", first
    )
    return mixed


def combined(ctx: Context, node: syntax.Chain, operands: Sequence[object]) -> Distribution:
    """`w * d`, `d / n` and `d + e` weigh and add measures. Their user checks the total."""
    from diagrammar.topics.numbers import arithmetic

    laws = [x.law for x in operands if isinstance(x, Distribution)]
    if set(node.operators) == {"+"} and len(laws) == len(operands):
        parts = [law.parts if isinstance(law, Mixture) else ((ONE, law),) for law in laws]
        return _mixed(ctx, [part for group in parts for part in group], node)
    signs = zip(["*", *node.operators], operands, strict=True)
    if len(laws) == 1 and all(sign == "*" or (sign == "/" and is_scalar(x)) for sign, x in signs):
        factors = [Fraction(1) if isinstance(x, Distribution) else x for x in operands]
        if all(map(is_scalar, factors)):
            return _mixed(ctx, [(to_sympy(arithmetic.chain(ctx, node, factors)), laws[0])], node)
    hint = "a mixture is `w * d + v * e`; to compute with a draw, name it: `x ~ d` and `y = x + 1`"
    raise InputError("distributions can only be weighted and added", node, hint)


def _mixed(ctx: Context, parts: Sequence[tuple[Expr, Law]], at: syntax.Expr) -> Distribution:
    if len({law.size for _, law in parts}) != 1:
        raise InputError("the parts of a mixture have different numbers of coordinates", at)
    for weight, _ in parts:
        checks.signed(ctx.conditions, "the weight", weight, ">=", at)
    return Distribution(Mixture(tuple(parts)))


def density(ctx: Context, call: syntax.Call) -> Distribution:
    from diagrammar.semantics.continuous.values import bound
    from diagrammar.topics.continuous.points import defined

    nodes, _ = split_arguments(call, 1, 2)
    formula = ctx.evaluate(nodes[0])
    if not isinstance(formula, Closure) or len(formula.definition.parameters) != 1:
        raise wrong_sort(nodes[0], formula, "a formula in one variable", usage(call))
    spaces = ctx.spaces(nodes[1]) if nodes[1:] else [ctx.locals.get(OUTPUT, RealSpace("real"))]
    if len(spaces) != 1 or not isinstance(space := spaces[0], RealSpace):
        raise InputError("a density needs one real space", call, "on a finite space, write a table")
    name, body = formula.definition.parameters[0].name, formula.definition.body
    symbols = coordinates(name, space)
    with defined(ctx.inside(formula).bind({name: bound(symbols, space)}), symbols, ctx) as inner:
        weight = number(inner, body)
    pieces = Piece().times(weight)
    for value, where in pieces:
        checks.demand(ctx.conditions, value, ">=", ZERO, "the density can be negative", body, where)
    law = Weighted(tuple(Branch(symbols, piece, symbols) for piece in pieces), len(symbols))
    try:
        mass = law.mass()
    except NoValue as cause:
        raise InputError(
            "the density could not be shown to integrate to 1", body, str(cause)
        ) from None
    fault = f"the density integrates to {brief(mass)}, not 1"
    checks.demand(ctx.conditions, mass, "==", ONE, fault, body)
    return Distribution(law)


OUTPUT = " output"
"""A local that no name can spell: the space of the wire whose formula is being read."""


def law_of(ctx: Context, value: object, at: syntax.Expr) -> Law:
    """The law of a distribution, a state, a number or a vector."""
    if isinstance(value, Distribution):
        return value.law
    if isinstance(value, Term) and not value.dom:
        return ctx.use(law_of_state(value))
    if (is_scalar(value) or isinstance(value, list)) and len(shape(value, at)) < 2:
        return Point(tuple(map(to_sympy, value if isinstance(value, list) else [value])))
    raise wrong_sort(at, value, "a number, a vector or a distribution")


def as_states(ctx: Context, sides: Sequence[object]) -> list[Term]:
    """Each distribution as a state, on the spaces of a diagram beside it if there is one."""
    sides = [settled(side) for side in sides]
    terms = [side for side in sides if isinstance(side, Term)]
    laws = [side.law for side in sides if isinstance(side, Distribution)]
    if len(terms) + len(laws) != len(sides):
        raise InputError(f"cannot compare {' with '.join(map(sort_of, sides))}")
    counting = all(
        x.is_integer
        for law in laws
        if not isinstance(law, Normal)
        for b in law.branches()
        for x in b.point
        if not isinstance(x, str)
    )
    counting = counting and not any(isinstance(law, Normal) for law in laws)
    cod: Spaces = (
        terms[0].cod if terms else (RealSpace("real", dimension=laws[0].size, integer=counting),)
    )
    if any(term.dom for term in terms) or any(law.size != sum(map(width, cod)) for law in laws):
        raise InputError("the two sides are not states on the same space")
    return [
        state_on(ctx, side, cod, "the distribution")
        if isinstance(side, Distribution)
        else terms.pop(0)
        for side in sides
    ]


def state_on(ctx: Context, value: Distribution, cod: Spaces, name: str) -> Generator:
    law = value.law_on(cod[0]) if len(cod) == 1 else value.law
    checks.support(ctx.conditions, law, cod)
    kind = Kind.KERNEL if law.mass() == 1 else Kind.PARTIAL
    return boxed(name, body(Kernel((), cod, (), (law,))), kind)
