"""`diagrammar check FILE.chyp`, and `import "FILE.chyp"` in a `.diag` file."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from diagrammar.diagrams.terms import Generator, Named, Term, Wired
from diagrammar.diagrams.wiring import Wiring
from diagrammar.document.session import Outcome
from diagrammar.elaboration.scope import Scope
from diagrammar.elaboration.values import Product
from diagrammar.errors import InputError, Source, did_you_mean
from diagrammar.files import read_source
from diagrammar.formats.chyp.facts import Fact, Theory
from diagrammar.formats.chyp.modules import Reader
from diagrammar.grammar import syntax
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.prover.rewriting.rules import Rule, axioms_of, is_factual
from diagrammar.topics.equations.laws import Law
from diagrammar.verdict import Truth

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context


def results(source: Source, scope: Scope) -> Iterator[Outcome]:
    """One result for each rewrite step. Afterwards the scope has the file's terms and rules."""
    theory = Theory()
    yield from Reader(theory, scope.files).run(source, checking=True)
    _export(theory, scope, set())


def import_chyp(ctx: Context, path: Path, alias: str | None, statement: syntax.Request) -> None:
    """`with m = d` puts the diagram `d` in place of the generator `m`."""
    theory, bound = Theory(), {}
    for setting in ctx.suffix("with"):
        match setting:
            case syntax.Pair(key=syntax.Name() as key, separator="=", value=value):
                theory.terms[key.name], bound[key.name] = ctx.diagram(value).wiring, key
                theory.linear = False
            case _:
                raise InputError("expected `generator = diagram`", setting, "as in `with m = mul`")
    reader = Reader(theory, ctx.scope.files)
    for outcome in reader.run(read_source(path), checking=False):
        if isinstance(outcome, InputError):
            raise outcome
    for name, key in bound.items():
        if name not in reader.generators:
            hint = did_you_mean(name, reader.generators) or "name one that it declares with `gen`"
            raise InputError(f"`{path.name}` has no generator `{name}`", key, hint)
    scope = ctx.scope if alias is None else Scope()
    _export(theory, scope, set(bound) if alias is None else set())
    if alias is not None:
        ctx.scope.define(alias, scope)


def _export(theory: Theory, scope: Scope, bound: set[str]) -> None:
    """Declares the terms, the equations and the spaces. One-way rules are left out.

    chyp keeps these and modules apart, so a rule or a space whose name is taken gains a `'`.
    """
    values: dict[str, object] = {}
    for name, wiring in theory.terms.items():
        values[name] = _term(name, theory.types.settled(wiring))
    others: list[tuple[str, object]] = [
        (name, Law(name, Wired(fact.left), Wired(fact.right), partial(_establish, fact)))
        for name, fact in theory.facts.items()
        if fact.two_way and not name.startswith("-")
    ]
    others += [(space.name, Product((space,))) for space in theory.types.made]
    modules = {name.partition(".")[0] for name in (*theory.terms, *theory.facts) if "." in name}
    for name, value in others:
        while name in values or name in modules:
            name += "'"
        values[name] = value
    for name in sorted(values, key=lambda name: name.count(".")):
        if name not in bound:
            _define(scope, name, values[name])


def _term(name: str, wiring: Wiring) -> Term:
    if len(wiring.nodes) == 1 and wiring.nodes[0][1:] == (wiring.inputs, wiring.outputs):
        return Generator(wiring.nodes[0].box)
    return Named(name, Wired(wiring))


def _establish(fact: Fact) -> Rule | None:
    """The fact's rule, unless it assumes something that the bodies bound to it do not bear out."""
    for axiom in axioms_of([fact.rule] if fact.rule else []):
        if is_factual(axiom.left, axiom.right):
            verdict = decide_equal(Wired(axiom.left), Wired(axiom.right))
            if verdict.truth is not Truth.TRUE:
                return None
    return fact.rule


def _define(scope: Scope, name: str, value: object) -> None:
    """`A.B.r` goes into the module `B` of the module `A`, unless those names are taken."""
    module, dot, rest = name.partition(".")
    if dot and module not in scope.definitions:
        scope.define(module, Scope())
    inner = scope.get(module) if dot else None
    if isinstance(inner, Scope):
        _define(inner, rest, value)
    else:
        scope.define(name, value)
