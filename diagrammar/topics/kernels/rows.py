"""A typed row must be a distribution for all values of its parameters."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from diagrammar.diagrams.boxes import Kind
from diagrammar.errors import InputError, Span
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.text import display, source_text
from diagrammar.semantics.finite import polynomials
from diagrammar.semantics.finite.printing import point_text
from diagrammar.semantics.finite.table import Table, point_at
from diagrammar.verdict import Truth


def _plainly_nonnegative(entry: Scalar) -> bool:
    if isinstance(entry, Fraction | int):
        return entry >= 0
    from diagrammar.numbers.positivity import signs_between

    return -1 not in signs_between(entry, {})


def check_rows(
    table: Table,
    name: str,
    kind: Kind,
    written: Callable[[int], tuple[Mapping[int, Scalar], Span]],
    nonzero: Sequence[Scalar],
) -> None:
    """`written` gives a row's entries as typed, whose signs are easier to see, and its place.

    The rows need hold only where `nonzero` is not 0.
    """
    checked: set[tuple[Scalar, str]] = set()

    def require(value: Scalar, sign: str, bound: int, row: int, fault: str, hint: str) -> None:
        if (value, sign) in checked:
            return
        from diagrammar.prover.numbers.compare import compare

        verdict = compare(
            value, sign, polynomials.scalar(bound), nonzero=(*nonzero, *table.nonzero)
        )
        if verdict.truth is Truth.TRUE:
            checked.add((value, sign))
            return
        subject = f"`{name}`"
        if table.dom:
            subject = f"the row {point_text(point_at(table.dom, row))} of {subject}"
        message = f"{subject} {fault.replace('VALUE', display(value).text, 1)}"
        if verdict.truth is Truth.UNKNOWN:
            message = f"cannot rule out that {message}"
            hint = "narrow the parameters' ranges, or write the entries more simply"
        elif isinstance(point := verdict.certificate, dict) and point:
            message += " at " + ", ".join(f"{x} = {source_text(at)}" for x, at in point.items())
            hint = hint or "narrow the parameters' ranges"
        raise InputError(message, written(row)[1], hint)

    for row, bottom in enumerate(table.denominators):
        if bottom == 0:
            continue
        tops = table.weights(row)
        if table.ring is not None or min(tops) < 0:
            for column, entry in written(row)[0].items():
                if not _plainly_nonnegative(entry):
                    value = point_text(point_at(table.cod, column))
                    fault = f"has the entry {value}: VALUE, which is negative"
                    require(entry, ">=", 0, row, fault, "")
        total = polynomials.total(tops)
        if total != bottom and (kind.total or table.ring is not None or total > bottom):
            mass = polynomials.scalar(total, bottom)
            if kind.total:
                hint = "a kernel's rows sum to 1; a `partial kernel`'s may sum to less"
                require(mass, "==", 1, row, "sums to VALUE, which is not 1", hint)
            else:
                require(mass, "<=", 1, row, "sums to VALUE, which is more than 1", "")
        if kind is Kind.FUNCTION and bottom not in tops:
            where = f" on {point_text(point_at(table.dom, row))}" if table.dom else ""
            message = f"the function `{name}` is random{where}"
            raise InputError(message, written(row)[1], "declare it as a `kernel`")
    if kind is Kind.FUNCTION and table.arbitrary:
        message = f"the function `{name}` has an arbitrary row"
        raise InputError(message, written(table.arbitrary[0])[1], "declare it as a `kernel`")
