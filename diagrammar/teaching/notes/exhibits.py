"""What a block of `.diag` source puts on the page: its lines, each followed by what it gave."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from diagrammar.display import Display, Step
from diagrammar.document.results import Result, Status
from diagrammar.document.session import Outcome, guarded
from diagrammar.errors import InputError, LimitError, Source
from diagrammar.limits import OutOfWork
from diagrammar.render.figure import Figure
from diagrammar.render.formula import formula
from diagrammar.teaching.notes.elements import Element

PROOF_STEPS = 200
TABLE_ROWS = 200
# A longer formula would not fit a line, and text can be wrapped.
_WIDEST_FORMULA_EMS = 42
_LONGEST_FORMULA = 1500


def block(
    source: Source, outcomes: Sequence[Outcome], show_source: bool, proofs: bool = True
) -> Element:
    parts: list[Element] = []
    shown = 0

    def list_up_to(end: int) -> None:
        nonlocal shown
        lines = source.text[shown:end].strip("\n")
        if show_source and lines.strip():
            parts.append(Element("source", text=lines))
        shown = max(shown, end)

    for outcome in outcomes:
        at = outcome.at if isinstance(outcome, InputError) else outcome.statement
        if at is not None and at.source is source:
            list_up_to((source.text + "\n").index("\n", at.end))
        parts += exhibits(outcome, restate=not show_source, proofs=proofs)
    list_up_to(len(source.text))
    return Element("block", parts, data=show_source)


def exhibits(outcome: Outcome, restate: bool = True, proofs: bool = True) -> Iterator[Element]:
    if isinstance(outcome, InputError):
        yield Element("fault", text=str(outcome))
        return
    subject = _subject(outcome) if restate else ""
    if isinstance(outcome.value, Figure):
        yield Element("figure", data=outcome.value)
    elif (verdict := outcome.verdict) is not None:
        reason = verdict.reason
        if verdict.axioms:
            reason += f" (axioms: {', '.join(verdict.axioms)})"
        remark = [Element("text", text=reason)]
        yield Element("verdict", remark, subject, (verdict.truth, outcome.passed))
        if (proofs or not outcome.passed) and outcome.steps:
            yield _proof(outcome)
    elif outcome.display is not None:
        yield Element("value", [_shown(outcome.display)], subject)


def laid_out(outcome: Outcome) -> Outcome:
    """The outcome, or the error that its figure gives when it is drawn."""
    if isinstance(outcome, Result) and isinstance(outcome.value, Figure):
        try:
            with guarded(outcome.statement):
                outcome.value.scene  # noqa: B018
        except InputError as error:
            return error
        except OutOfWork as stop:
            return LimitError(str(stop), outcome.statement)
    return outcome


def _subject(result: Result) -> str:
    keyword, _, rest = " ".join(result.statement.text.partition("\n")[0].split()).partition(" ")
    whole = result.statement.text.strip()
    return whole[len(keyword) :].strip() if keyword in ("check", "refute", "show") else rest


def _proof(result: Result) -> Element:
    assert result.verdict is not None
    steps = list(result.steps[:PROOF_STEPS])
    if more := len(result.steps) - len(steps):
        steps.append(Step(f"… and {more:,} more steps, which `check --explain` prints"))
    title = {"true": "Proof", "false": "Why not"}.get(result.verdict.truth, "What was tried")
    items = [Element("step", [_step(step)], step.reason) for step in steps]
    items += [Element("step", [Element("figure", data=f)]) for f in _chain_figures(result)]
    return Element("proof", items, title, data=result.status is not Status.HOLDS)


def _chain_figures(result: Result) -> list[Figure]:
    """A picture of each step of an equational chain, with the rewritten part marked."""
    return []


def _step(step: Step) -> Element:
    if _fits(step.latex):
        return Element("math", text=step.latex)
    return Element("source" if "\n" in step.text else "text", text=step.text)


def _shown(display: Display) -> Element:
    if display.table and len(display.table) <= TABLE_ROWS:
        rows = [
            Element("row", [Element("cell", [Element("text", text=cell)]) for cell in row])
            for row in display.table
        ]
        return Element("table", rows, data=["left"] * len(display.table[0]))
    if "\n" in display.text:
        return Element("listing", text=display.text)
    return inline_value(display)


def inline_value(display: Display) -> Element:
    if _fits(display.latex):
        return Element("math", text=display.latex)
    return Element("code", text=display.text)


def _fits(latex: str) -> bool:
    if not latex or len(latex) > _LONGEST_FORMULA:
        return False
    return formula(latex).width <= _WIDEST_FORMULA_EMS
