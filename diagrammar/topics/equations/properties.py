"""Claims that are equations in disguise: determinism, and equality almost surely."""

from __future__ import annotations

from dataclasses import replace

from diagrammar.diagrams.boxes import Kind
from diagrammar.diagrams.spaces import product_text
from diagrammar.diagrams.terms import Term
from diagrammar.display import Step
from diagrammar.elaboration.arguments import positional
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.values import is_concrete_and_finite
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.equations.decide import almost_equality, determinism
from diagrammar.topics.equations.calculations import equation
from diagrammar.topics.equations.equality import conditions_of
from diagrammar.verdict import Truth, Verdict


def deterministic(ctx: Context, call: syntax.Call) -> Verdict:
    (term,) = ctx.diagrams(*positional(call, 1))
    if not ctx.suffixes and is_concrete_and_finite(term) and not _made_of_functions(term):
        from diagrammar.prover.equations.concrete import deterministic_verdict

        return deterministic_verdict(term.wiring, conditions_of(ctx))
    return _unfolded(ctx, *determinism(term))


def _made_of_functions(term: Term) -> bool:
    return all(node.box.kind is Kind.FUNCTION for node in term.wiring.nodes)


def almost_equal(ctx: Context, call: syntax.Call) -> Verdict:
    return _unfolded(ctx, *_almost_equality(ctx, call))


def sides_of(ctx: Context, node: syntax.Expr) -> tuple[Term, Term] | None:
    """The equation that a claim stands for, if it is one of these."""
    match node:
        case syntax.Call(function=syntax.Name(name="deterministic")):
            return determinism(ctx.diagram(*positional(node, 1)))
        case syntax.Call(function=syntax.Name(name="almost_equal")):
            return _almost_equality(ctx, node)
    return None


def _almost_equality(ctx: Context, call: syntax.Call) -> tuple[Term, Term]:
    *sides, written = positional(call, 3)
    prior = ctx.diagram(written)
    if prior.dom:
        hint = "a state has no inputs, as in `kernel p : X`"
        raise InputError(f"`{written.text[:60]}` is not a state", written, hint)
    left, right = ctx.diagrams(*sides)
    if left.dom != prior.cod:
        message = (
            f"the state is on {product_text(prior.cod)}, "
            f"but the diagrams take {product_text(left.dom)}"
        )
        raise InputError(message, written, "give a state on their inputs")
    return almost_equality(left, right, prior)


def _unfolded(ctx: Context, left: Term, right: Term) -> Verdict:
    verdict = equation(ctx, left, right)
    if verdict.truth is Truth.UNKNOWN:
        return verdict
    return replace(
        verdict, explain=lambda: [Step(f"The claim is `{left} == {right}`."), *verdict.steps]
    )
