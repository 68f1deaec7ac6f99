r"""Replays a proof in a Lambek calculus, rule by rule.

For NL it also rebuilds the antecedent's bracketing, as text with a dot for each type: `(.(..))`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product, repeat

from diagrammar.basis import Basis
from diagrammar.lambek.proofs import Proof
from diagrammar.lambek.types import (
    ANY,
    Atom,
    Calculus,
    Compound,
    Over,
    Product,
    Type,
    Under,
    Variables,
    is_variable,
)
from diagrammar.trusted.core import Statement, Theorem, derive, require

_AB_RULES = ("Ax", "Cut", "/L", "\\L", "/E", "\\E")


@dataclass(frozen=True)
class Derivable(Statement):
    """Some typings that lead from boundary 0 to `length` have instances that derive the goal.

    A typing is the boundaries round some words, their type as written, and its type variables.
    """

    length: int
    typings: tuple[tuple[int, int, Type, Variables], ...]
    goal: Type
    calculus: Calculus


def check_proof(claim: Derivable, proof: Proof) -> Theorem:
    replay(proof, claim.calculus, {})
    types = proof.antecedent
    used = {0: {0}}  # For each boundary, how many of the proof's types can lie before it.
    for start, end, written, variables in sorted(claim.typings, key=lambda typing: typing[0]):
        for count in used.get(start, ()):
            if count < len(types) and is_instance(types[count], written, variables):
                used.setdefault(end, set()).add(count + 1)
    covered = len(types) in used.get(claim.length, ())
    require(covered and is_instance(proof.succedent, claim.goal), "it proves another sequent")
    return derive(claim, True, basis=Basis.CERTIFICATE)


def replay(proof: Proof, calculus: Calculus, shapes: dict[Proof, str]) -> None:
    """Checks each step that is not yet in `shapes`, and adds its bracketing."""
    for step in proof.steps(known=shapes):
        shapes[step] = check_step(step, calculus, [shapes[premise] for premise in step.premises])


def check_step(step: Proof, calculus: Calculus, shapes: Sequence[str]) -> str:
    """The conclusion's bracketing, from those of the premises. Outside NL it is empty."""
    require(_follows(step), "the step is no instance of its rule")
    if calculus is not Calculus.L_STAR:
        require(bool(step.antecedent), f"{calculus} has no empty antecedents, though L* has")
    if calculus is not Calculus.LP:
        require(step.rule != "Exchange", f"{calculus} keeps the order of types, though LP does not")
    if calculus is Calculus.AB:
        require(step.rule in _AB_RULES, f"AB has only the rules {' '.join(_AB_RULES)}")
    return _bracketing(step, shapes) if calculus is Calculus.NL else ""


def _follows(step: Proof) -> bool:
    context, goal, at = step.antecedent, step.succedent, step.position
    premises = [(premise.antecedent, premise.succedent) for premise in step.premises]
    match step.rule, premises:
        case "Ax", []:
            return context == (goal,)
        case "Exchange", [(old, result)]:
            permutes = sorted(step.order) == list(range(len(old)))
            return permutes and goal is result and context == tuple(old[i] for i in step.order)
        case "/R" | "/I", [(old, result)]:
            return isinstance(goal, Over) and (old, result) == ((*context, goal.right), goal.left)
        case "\\R" | "\\I", [(old, result)]:
            return isinstance(goal, Under) and (old, result) == ((goal.left, *context), goal.right)
        case "*R" | "*I", [(left, first), (right, second)]:
            return context == left + right and goal is Product(first, second)
        case "/E", [(left, Over(result, wanted)), (right, argument)]:
            return context == left + right and goal is result and argument is wanted
        case "\\E", [(left, argument), (right, Under(wanted, result))]:
            return context == left + right and goal is result and argument is wanted
    if not premises or premises[-1][1] is not goal or not 0 <= at < len(premises[-1][0]):
        return False
    old = premises[-1][0]
    before, active, after = old[:at], old[at], old[at + 1 :]
    match step.rule, premises[:-1]:
        case "/L", [(minor, argument)]:
            return context == (*before, Over(active, argument), *minor, *after)
        case "\\L", [(minor, argument)]:
            return context == (*before, *minor, Under(argument, active), *after)
        case "Cut", [(minor, cut)]:
            return cut is active and context == before + minor + after
        case "*L", [] if after:
            return context == (*before, Product(active, after[0]), *after[1:])
        case "*E", [(minor, cut)] if after:
            return cut is Product(active, after[0]) and context == before + minor + after[1:]
    return False


def _bracketing(step: Proof, shapes: Sequence[str]) -> str:
    if step.rule == "Ax":
        return "."
    first, last = shapes[0], shapes[-1]
    if step.rule in ("*R", "*I", "/E", "\\E"):
        return f"({first}{last})"
    rebrackets = "NL cannot move the brackets that the earlier lines put round the types"
    if step.rule in ("/R", "/I"):
        require(last.endswith(".)"), rebrackets)
        return last[1:-2]
    if step.rule in ("\\R", "\\I"):
        require(last.startswith("(."), rebrackets)
        return last[2:-1]
    after = last.split(".", step.position + 1)[-1]
    before = last[: -len(after) - 1]
    if step.rule in ("*L", "*E"):
        require(after.startswith("."), rebrackets)
        return before[:-1] + ("." if step.rule == "*L" else first) + after[2:]
    return before + {"/L": f"(.{first})", "\\L": f"({first}.)", "Cut": first}[step.rule] + after


def is_instance(actual: Type, written: Type, variables: Variables = ()) -> bool:
    names, ranges = [name for name, _ in variables], [types or [None] for _, types in variables]
    choices = (dict(zip(names, types, strict=True)) for types in product(*ranges))
    return any(_matches(actual, written, chosen) for chosen in choices)


def _matches(actual: Type, written: Type, chosen: Mapping[str, Type | None]) -> bool:
    """Each variable has one value. That of a type variable matches the type `chosen` for it."""
    types: dict[str, Type] = {}
    features: dict[str, str] = {}
    pending = [(actual, written, chosen)]
    while pending:
        match pending.pop():
            case part, Atom(name), variables if name in variables:
                if types.setdefault(name, part) is not part:
                    return False
                pending += [(part, choice, {})] if (choice := variables[name]) else []
            case Atom(name, values), Atom(other, patterns), _ if name == other:
                for value, wanted in zip(chain(values, repeat(ANY)), patterns, strict=False):
                    required = features.setdefault(wanted, value) if is_variable(wanted) else wanted
                    if wanted != ANY and value != required:
                        return False
            case Compound() as one, Compound() as two, variables if one.symbol == two.symbol:
                pending += (one.left, two.left, variables), (one.right, two.right, variables)
            case _:
                return False
    return True
