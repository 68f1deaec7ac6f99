"""The declarations `atom`, `type` and `word`, and the elaborator for meanings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import reduce

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import product_text
from diagrammar.diagrams.terms import Generator, Term
from diagrammar.elaboration import catalogue, values
from diagrammar.elaboration.arguments import misshapen
from diagrammar.elaboration.context import Closure, Context
from diagrammar.elaboration.sketches import STRUCTURAL
from diagrammar.errors import InputError, Span
from diagrammar.grammar import syntax
from diagrammar.lambek import terms
from diagrammar.lambek.lattice import Entry
from diagrammar.lambek.lexicon import GAP, split_words
from diagrammar.lambek.terms import Lambda
from diagrammar.lambek.types import Type, atoms
from diagrammar.topics.lambek.grammar import USUAL_VARIABLE, Grammar, grammar_of, type_of


def declare_atom(ctx: Context, statement: syntax.Declaration) -> None:
    if statement.type:
        raise misshapen(statement)
    grammar = grammar_of(ctx)
    spaces = None if statement.body is None else ctx.spaces(statement.body)
    for name in statement.names:
        if name.name in grammar.abbreviations or name.name in grammar.variables:
            raise InputError(f"`{name.name}` is declared by `type`, so it is no atom", name)
        grammar.add_atoms({name.name})
        if spaces is not None and grammar.model.declared.setdefault(name.name, spaces) != spaces:
            raise InputError(f"the atom `{name.name}` already has a space", name, "keep one")


def declare_type(ctx: Context, statement: syntax.Declaration) -> None:
    if statement.type:
        raise misshapen(statement)
    grammar, body = grammar_of(ctx), statement.body
    for name in statement.names:
        if body is None or isinstance(body, syntax.Braces):
            choices = (
                tuple(dict.fromkeys(type_of(ctx, item) for item in body.items)) if body else ()
            )
            if body and not choices:
                raise InputError("a range needs at least one type", body, r"such as `{s, np\s}`")
            _reserve(grammar, name.name, name)
            grammar.variables[name.name] = choices
        else:
            abbreviate(grammar, name.name, type_of(ctx, body, in_entry=True), name)


def abbreviate(grammar: Grammar, name: str, whole: Type, at: Span) -> None:
    if any(atom.name == name for atom in atoms(whole)):
        raise InputError(f"the type `{name}` is defined by itself", at, "choose another name")
    _reserve(grammar, name, at)
    grammar.abbreviations[name] = whole
    grammar.add_atoms({atom.name for atom in atoms(whole)} - {USUAL_VARIABLE})


def _reserve(grammar: Grammar, name: str, at: Span) -> None:
    if name in grammar.abbreviations or name in grammar.variables:
        raise InputError(f"the type `{name}` is already declared", at, "choose another name")
    if name in grammar.atoms:
        raise InputError(
            f"`{name}` is already in use as an atom", at, "move this line above its uses"
        )


def declare_word(ctx: Context, statement: syntax.Declaration) -> None:
    if statement.type is None or statement.dom:
        raise misshapen(statement)
    whole = type_of(ctx, statement.type, in_entry=True)
    body, first = statement.body, statement.names[0].name
    meaning = meaning_of(ctx, body, whole, first) if body else None
    for name in statement.names:
        add_entry(ctx, name.name, whole, meaning, name)


def add_entry(ctx: Context, text: str, whole: Type, meaning: Lambda | None, at: Span) -> None:
    grammar, words = grammar_of(ctx), split_words(text)
    if not words or GAP in words:
        raise InputError(f'"{text}" cannot be a word', at, f"`{GAP}` marks a gap" * bool(words))
    names = Counter(atom.name for atom in atoms(whole))
    variables = {name: grammar.variables[name] for name in names if name in grammar.variables}
    if names[USUAL_VARIABLE] > 1 and USUAL_VARIABLE not in grammar.atoms:
        variables.setdefault(USUAL_VARIABLE, ())
    grammar.add_atoms(names.keys() - variables.keys())
    grammar.lexicon.add(Entry(words, whole, meaning, tuple(variables.items())))


def meaning_of(ctx: Context, node: syntax.Expr, whole: Type, word: str) -> Lambda:
    known = len(ctx.conditions)
    callee = syntax.callee(node)
    meaning: Lambda
    if isinstance(node, syntax.Braces) or (
        isinstance(node, syntax.Bracket) and node.brackets == "[]"
    ):
        meaning = terms.Constant(word, _table(ctx, node, whole, word), node)
    elif callee and ctx.scope.get(callee) is None and catalogue.builtin(callee):
        meaning = _value(ctx, node)
    else:
        meaning = term_of(ctx, node, {})
    if isinstance(meaning, terms.Constant) and isinstance(meaning.value, Term):
        _check_boundary(grammar_of(ctx), meaning, meaning.value, whole)
    grammar_of(ctx).conditions[meaning] = ctx.conditions[known:]
    return meaning


def _table(ctx: Context, node: syntax.Expr, whole: Type, word: str) -> Term:
    from diagrammar.topics.kernels.bodies import elaborate_body

    model = grammar_of(ctx).model
    for atom in atoms(whole):
        if atom.name not in model.declared:
            hint = f"declare it first: `atom {atom.name} = SPACE`"
            raise InputError(f"a table needs the space of `{atom.name}`", node, hint)
    dom, cod = model.boundary(whole)
    body = elaborate_body(ctx, node, word, dom, cod, Kind.KERNEL)
    return Generator(Box(word, dom, cod, Kind.KERNEL, body))


def _check_boundary(grammar: Grammar, name: terms.Constant, diagram: Term, whole: Type) -> None:
    from diagrammar.lambek.model import NoDiagram

    try:
        dom, cod = grammar.model.boundary(whole)
    except NoDiagram:
        message = f"`{whole}` takes a function, so its meaning cannot be a bare kernel"
        raise InputError(
            message, name.at, f"write a term, such as `fun f x. {name}(f(x))`"
        ) from None
    declared = all(atom.name in grammar.model.declared for atom in atoms(whole))
    if declared and (dom, cod) != (diagram.dom, diagram.cod):
        wanted, given = (
            f"{product_text(inputs)} -> {product_text(outputs)}"
            for inputs, outputs in ((dom, cod), (diagram.dom, diagram.cod))
        )
        message = f"`{whole}` needs a kernel {wanted}, but `{name.name}` is {given}"
        raise InputError(message, name.at, "a kernel takes its inputs in sentence order")


def term_of(ctx: Context, node: syntax.Expr, bound: Mapping[str, terms.Variable]) -> Lambda:
    match node:
        case syntax.Lambda():
            variables = [terms.Variable() for _ in node.parameters]
            names = (parameter.name for parameter in node.parameters)
            inner = {**bound, **dict(zip(names, variables, strict=True))}
            return terms.abstract(variables, term_of(ctx, node.body, inner))
        case syntax.Call(arguments=[syntax.Sequent(), *_]):
            return _value(ctx, node)
        case syntax.Call():
            parts = [term_of(ctx, part, bound) for part in (node.function, *node.arguments)]
            return terms.apply(*parts)
        case syntax.Bracket(brackets="()", items=[_, _, *_]):
            return reduce(terms.Pair, [term_of(ctx, item, bound) for item in node.items])
        case syntax.Name(name=name) if name in bound:
            return bound[name]
        case syntax.Name(name="id"):
            variable = terms.Variable()
            return terms.Abstraction(variable, variable)
        case syntax.Name(name=name) if name not in STRUCTURAL and name not in ctx.scope.failed:
            declared = ctx.scope.get(name)
            if isinstance(declared, Closure):
                return term_of(ctx.inside(declared), declared.definition, {})
            if declared is None or isinstance(declared, values.Product):
                return terms.Constant(name, None, node)
        case syntax.Number():
            return terms.Constant(node.digits, None, node)
    for part in syntax.walk(node):
        if isinstance(part, syntax.Name) and part.name in bound:
            hint = "write `and(p, q)` or `equals(x, y)`, or declare a `function` and apply it"
            raise InputError("a meaning can only apply things to its variables", node, hint)
    return _value(ctx, node)


def _value(ctx: Context, node: syntax.Expr) -> Lambda:
    name = node.name if isinstance(node, syntax.Name) else " ".join(node.text.split())
    value = ctx.evaluate(node)
    if isinstance(value, Term):
        value = ctx.diagram(node)  # Refuses a bare `copy` whose space nothing fixes.
    return value if isinstance(value, Lambda) else terms.Constant(name, value, node)
