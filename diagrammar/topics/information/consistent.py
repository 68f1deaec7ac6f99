"""`consistent(…)`: whether some distribution with a model's shape has the reported figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diagrammar.basis import Basis
from diagrammar.elaboration.arguments import split_arguments, usage
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.numbers.values import Undefined
from diagrammar.prover.information.decide import PROOFS, QUICK, THOROUGH, Inconsistent, satisfy
from diagrammar.topics.information import forms, tables, verdicts
from diagrammar.topics.information.pursuit import what_was_tried
from diagrammar.topics.information.reading import Reader
from diagrammar.topics.information.shapes import on_shape
from diagrammar.verdict import Truth, Verdict, unconverted, unknown

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context


def consistent(ctx: Context, call: syntax.Call) -> Verdict:
    claims, named = split_arguments(call, 0, None, ("tables",))
    if not claims:
        raise InputError("`consistent` needs at least one claim", call, usage(call))
    answer = named["tables"].text if "tables" in named else "no"
    if answer not in ("yes", "true", "no", "false"):
        raise InputError("`tables` is yes or no", named["tables"], usage(call))
    if answer in ("no", "false"):
        ctx = on_shape(ctx)
    reader = Reader(ctx, claims)
    premises = forms.premises(reader, claims, ctx.within)
    premises += forms.premises(reader, ctx.given)
    problem, notation = reader.finish(premises)
    problem = tables.with_known_values(reader, problem)
    try:
        problem.check_restrictions()
        witness = satisfy(problem, QUICK)
        if not witness and (richer := tables.with_channels(reader, problem)):
            satisfy(richer, PROOFS)
        if not witness and problem.needs_algebra():
            from diagrammar.topics.information import formulas

            if (conflict := formulas.conflict(reader, problem, notation)) is not None:
                return conflict
        witness = witness or satisfy(problem, THOROUGH)
    except Inconsistent as error:
        return verdicts.conflicting(reader, notation, error.conflict)
    except Undefined:
        reason = "no values of the parameters meet the claims that have no `I`, `H` or `D`"
        return unconverted(Truth.FALSE, reason, Basis.COMPUTER_ALGEBRA)
    if witness is None:
        return unknown(what_was_tried(reader, problem))
    return verdicts.witnessed(reader, notation, witness, Truth.TRUE)
