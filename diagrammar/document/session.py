"""Runs statements in order. A bad one gives an error, and the later ones still run."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from diagrammar import limits
from diagrammar.display import Display, tex_text
from diagrammar.document import language  # noqa: F401  (it fills the catalogue)
from diagrammar.document.results import Result, Status
from diagrammar.elaboration import catalogue, values
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.scope import Partial, Scope
from diagrammar.errors import (
    CertificateError,
    InputError,
    LimitError,
    NoValue,
    Source,
    Span,
    did_you_mean,
)
from diagrammar.files import read_source, source_of
from diagrammar.grammar import syntax
from diagrammar.grammar.parser import BadStatement, parse, parse_expression
from diagrammar.grammar.tokens import REQUESTS
from diagrammar.limits import OutOfWork, time_limit
from diagrammar.numbers.exact import Scalar
from diagrammar.verdict import Truth, Verdict, unknown

Outcome = Result | InputError

_RECURSION_LIMIT = 40 * limits.NESTING
_CLAIM_SUFFIXES = ("within", "given", "using", "in")
_REQUEST_SUFFIXES = {"draw": (*_CLAIM_SUFFIXES, "as", "with"), "import": ("as", "with")}


def run_file(
    path: Path, scope: Scope, on_start: Callable[[Span], None] | None = None
) -> Iterator[Outcome]:
    try:
        source = read_source(path)
    except InputError as error:
        yield error
        return
    scope.files.append(path)
    if path.suffix.lower() == ".chyp":
        from diagrammar.formats.chyp.run import results

        yield from results(source, scope)
    elif path.suffix.lower() == ".bif":
        from diagrammar.document.imports import declare_file

        try:
            declare_file(path, scope)
        except InputError as error:
            yield error
    else:
        yield from run(source, scope, on_start)


def run(
    source: Source, scope: Scope, on_start: Callable[[Span], None] | None = None
) -> Iterator[Outcome]:
    """The result of each statement that has one, and the error of each that is bad."""
    for statement in parse(source):
        if isinstance(statement, InputError):
            if isinstance(statement, BadStatement) and statement.declared:
                scope.failed[statement.declared.word] = statement.declared
            yield statement
            continue
        if on_start:
            on_start(statement)
        try:
            result = run_statement(statement, scope)
        except InputError as error:
            yield error
        else:
            if result is not None:
                yield result


def ask(
    text: str, scope: Scope, keyword: str = "check", on_start: Callable[[Span], None] | None = None
) -> Result:
    """Run one claim or expression, with its suffixes, as if `keyword` stood before it."""
    request = parse_expression(source_of(text, "<claim>"), keyword)
    if on_start:
        on_start(request)
    result = run_statement(request, scope)
    assert result is not None
    return result


def evaluate(text: str, scope: Scope) -> Partial[object]:
    """The value that `show` would print, without the work of printing it."""
    request = parse_expression(source_of(text, "<claim>"), "show")
    try:
        with guarded(request):
            _refuse_other_suffixes(request, _CLAIM_SUFFIXES)
            return Context(scope, request.suffixes).apart(lambda ctx: _value(ctx, request.subject))
    except OutOfWork as stop:
        return Partial(unknown(str(stop)))


def run_statement(statement: syntax.Statement, scope: Scope) -> Result | None:
    """Raises `InputError`, with its place, for a bad statement."""
    ctx = Context(scope, statement.suffixes)
    try:
        with guarded(statement):
            if isinstance(statement, syntax.Request):
                return _request(ctx, statement)
            return _declare(ctx, statement)
    except OutOfWork as stop:
        if isinstance(statement, syntax.Request) and statement.keyword.name != "import":
            return Result.of_verdict(statement, unknown(str(stop)))
        error: InputError = LimitError(str(stop), statement)
    except InputError as fault:
        error = fault
    if isinstance(statement, syntax.Declaration | syntax.Block):
        names = statement.names if isinstance(statement, syntax.Declaration) else [statement.name]
        if statement.keyword.name not in ("word", "atom"):
            scope.failed.update((name.name, statement) for name in names)
    raise error


@contextmanager
def guarded(at: Span) -> Iterator[None]:
    """Run a statement's work under its limits. Only `InputError` and `OutOfWork` come out."""
    if sys.getrecursionlimit() < _RECURSION_LIMIT:
        sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        with time_limit(limits.STATEMENT_SECONDS):
            yield
    except InputError as error:
        error.at = error.at or at
        raise
    except NoValue as error:
        raise InputError(f"this has no value: {error}", at) from None
    except RecursionError:
        raise LimitError("the statement is nested too deeply", at, "name its parts") from None
    except MemoryError:
        raise LimitError("the statement needs more memory than there is", at) from None
    except Exception as error:
        if os.environ.get("DIAGRAMMAR_DEBUG"):
            raise
        message = f"diagrammar failed on this statement ({type(error).__name__}: {error})"
        raise InputError(message[:300], at, "this is a bug: please report it") from error


def _request(ctx: Context, statement: syntax.Request) -> Result | None:
    keyword = statement.keyword.name
    _refuse_other_suffixes(statement, _REQUEST_SUFFIXES.get(keyword, _CLAIM_SUFFIXES))
    if keyword == "import":
        from diagrammar.document.imports import run_import

        run_import(ctx, statement)
        return None
    if keyword == "draw":
        from diagrammar.topics.figures.figure import figure_of

        figure = figure_of(ctx, statement.subject)
        shown = Display("a figure", tex_text("a figure"))
        return Result(statement, Status.VALUE, "", figure, shown)
    if keyword == "show":
        value = _value(ctx, statement.subject)
        if isinstance(value, Verdict) and value.truth is Truth.UNKNOWN:
            return Result.of_verdict(statement, value)
        result = Result(statement, Status.VALUE, "", value, values.display(value), ctx.working)
        return _qualified(result, ctx, ctx.conditions, statement.subject)
    ctx, verdict = _verdict(ctx, statement.subject)
    # An assumption or a tolerance that went unread cannot spoil a proof, only a refutation.
    refuted = verdict.truth is Truth.FALSE
    _refuse_ignored_suffixes(ctx, ("within", "given", "using") if refuted else ())
    wanted = Truth.TRUE if keyword == "check" else Truth.FALSE
    result = replace(Result.of_verdict(statement, verdict, wanted), working=ctx.working)
    return _qualified(result, ctx, verdict.conditions, statement.subject)


def _qualified(
    result: Result, ctx: Context, guards: Sequence[Scalar], subject: syntax.Expr | None = None
) -> Result:
    """The result, with the points that it leaves out and the statement's remarks."""
    clauses, conditions, verdict = list(ctx.remarks), [], result.verdict
    if guards and (verdict is None or verdict.truth is not Truth.UNKNOWN):
        from diagrammar.document import provisos

        if conditions := provisos.in_words(guards):
            lead = "" if verdict is None else "the claim is made "
            clauses.insert(0, lead + provisos.proviso(subject, conditions))
    if not clauses:
        return result
    proviso = "; ".join(dict.fromkeys(clauses))
    reason = f"{result.reason}; {proviso}" if result.reason else proviso
    value = result.value if verdict is None else replace(verdict, reason=reason)
    return replace(result, reason=reason, value=value, conditions=conditions, proviso=proviso)


def _value(ctx: Context, subject: syntax.Expr) -> object:
    value = ctx.evaluate(subject)
    _refuse_ignored_suffixes(ctx, ("given", "using"))
    return value


def _verdict(ctx: Context, claim: syntax.Expr) -> tuple[Context, Verdict]:
    """The verdict, and the context in which it was reached."""
    try:
        return ctx, ctx.claim(claim)
    except NoValue as cause:
        from diagrammar.topics.kernels.generic import with_generic_tables

        if generic := with_generic_tables(ctx, claim):
            return _verdict(generic, claim)
        return ctx, unknown(f"no proof was found, and there is no value to compute: {cause}")
    except CertificateError as cause:
        return ctx, unknown(f"the checker rejected the certificate that was found: {cause}")


def _declare(ctx: Context, statement: syntax.Statement) -> Result | None:
    word = statement.keyword
    entry = catalogue.keyword(word.name)
    if entry is None:
        known = [*REQUESTS, *(k.name for topic in catalogue.topics() for k in topic.keywords)]
        hint = did_you_mean(word.name, known) or "start with `check`, `show`, `space` or `kernel`"
        raise InputError(f"`{word.name}` does not start a statement", word, hint)
    if type(statement).__name__ not in entry.forms and not isinstance(statement, syntax.Derivation):
        raise InputError(f"this is not how `{word.name}` is written", word, entry.signature)
    _refuse_other_suffixes(statement, entry.suffixes)
    outcome = entry.function(ctx, statement)
    if not isinstance(outcome, Verdict):
        return None
    verdict = outcome.where(ctx.conditions).resting_on(ctx.oracles)
    return _qualified(Result.of_verdict(statement, verdict), ctx, verdict.conditions)


def _refuse_other_suffixes(statement: syntax.Statement, allowed: tuple[str, ...]) -> None:
    for word, items in statement.suffixes.items():
        if word not in allowed:
            message = f"`{statement.keyword.name}` takes no `{word}`"
            raise InputError(message, items[0], "remove it")


def _refuse_ignored_suffixes(ctx: Context, words: tuple[str, ...]) -> None:
    for word in words:
        if word in ctx.suffixes and word not in ctx.read:
            message = f"`{word}` does not apply to this kind of statement"
            raise InputError(message, ctx.suffixes[word][0], "remove it")
    if ctx.has_model and "in" not in ctx.read:
        from diagrammar.lambek.types import Calculus

        # A slip in a model's name is an error even where it is unused.
        if ctx.suffixes["in"][0].text not in list(Calculus):
            ctx.model_term  # noqa: B018
