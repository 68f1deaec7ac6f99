r"""Replays a proof in a Lambek calculus, rule by rule.

For NL it also rebuilds the antecedent's bracketing, as text with a dot for each type: `(.(..))`.
"""

from __future__ import annotations

from collections.abc import Sequence

from diagrammar.errors import CertificateError
from diagrammar.lambek.lattice import Lattice
from diagrammar.lambek.proofs import Proof
from diagrammar.lambek.types import (
    ANY,
    Calculus,
    Over,
    Product,
    Type,
    Under,
    atoms,
    is_variable,
    skeleton,
)

_AB_RULES = ("Ax", "Cut", "/L", "\\L", "/E", "\\E")


def replay(proof: Proof, claim: Lattice, calculus: Calculus) -> None:
    """Raises `CertificateError` unless this proves the claim, for some choice of its entries."""
    shapes: dict[Proof, str] = {}
    for step in proof.steps():
        shapes[step] = check_step(step, calculus, [shapes[premise] for premise in step.premises])
    taken: dict[int, set[int]] = {0: {0}}
    for start, end, entry in claim.word_edges:
        for count in taken.get(start, ()):
            if count < len(proof.antecedent) and _is_instance(proof.antecedent[count], entry.type):
                taken.setdefault(end, set()).add(count + 1)
    covered = len(proof.antecedent) in taken.get(claim.length, ())
    _require(covered and _is_instance(proof.succedent, claim.goal), "it proves another sequent")


def check_step(step: Proof, calculus: Calculus, shapes: Sequence[str]) -> str:
    """The conclusion's bracketing, from those of the premises. Outside NL it is empty."""
    _require(_follows(step), "the step is no instance of its rule")
    if calculus is not Calculus.L_STAR:
        _require(bool(step.antecedent), f"{calculus} has no empty antecedents, though L* has")
    if calculus is not Calculus.LP:
        _require(
            step.rule != "Exchange", f"{calculus} keeps the order of types, though LP does not"
        )
    if calculus is Calculus.AB:
        _require(step.rule in _AB_RULES, f"AB has only the rules {' '.join(_AB_RULES)}")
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
        _require(last.endswith(".)"), rebrackets)
        return last[1:-2]
    if step.rule in ("\\R", "\\I"):
        _require(last.startswith("(."), rebrackets)
        return last[2:-1]
    after = last.split(".", step.position + 1)[-1]
    before = last[: -len(after) - 1]
    if step.rule in ("*L", "*E"):
        _require(after.startswith("."), rebrackets)
        return before[:-1] + ("." if step.rule == "*L" else first) + after[2:]
    return before + {"/L": f"(.{first})", "\\L": f"({first}.)", "Cut": first}[step.rule] + after


def _is_instance(actual: Type, general: Type) -> bool:
    if not general.has_features:
        return skeleton(actual) is general
    if skeleton(actual) is not skeleton(general):
        return False
    values: dict[str, str] = {}
    for atom, pattern in zip(atoms(actual), atoms(general), strict=True):
        for slot, wanted in enumerate(pattern.features):
            value = atom.features[slot] if slot < len(atom.features) else ANY
            required = values.setdefault(wanted, value) if is_variable(wanted) else wanted
            if wanted != ANY and value != required:
                return False
    return True


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)
