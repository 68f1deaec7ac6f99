"""The built-ins that condition a kernel or a model, intervene on it, or run it to its limit."""

from __future__ import annotations

from dataclasses import replace

from diagrammar.diagrams.boxes import Kind, observation
from diagrammar.diagrams.spaces import product_text
from diagrammar.diagrams.terms import Copy, Identity, Mismatch, Term, Wired
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.elaboration.arguments import positional, split_arguments, usage
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, NoValue
from diagrammar.grammar import connectives, syntax
from diagrammar.semantics.finite import chains, polynomials
from diagrammar.semantics.finite.events import Event
from diagrammar.semantics.finite.functor import headed, kernel_of
from diagrammar.semantics.finite.inference import disintegration
from diagrammar.semantics.finite.table import finite
from diagrammar.topics.kernels import events
from diagrammar.topics.kernels.operations import boxed, has_reals, kind_of


def _conditional(ctx: Context, call: syntax.Call, wiring: Wiring, given: int) -> Term:
    """From the inputs and the first `given` outputs, to the other outputs."""
    rows, columns = wiring.inputs + wiring.outputs[:given], wiring.outputs[given:]
    table = disintegration(wiring, rows, columns)
    return boxed(ctx, call.text, headed(table, wiring, rows, columns), Kind.KERNEL)


def invert(ctx: Context, call: syntax.Call) -> Term:
    kernel, prior = map(ctx.diagram, positional(call, 2))
    if prior.cod != kernel.dom:
        if not kernel.dom:
            raise InputError("the kernel comes first, and then its prior", call, usage(call))
        raise Mismatch(prior, kernel)
    if has_reals(kernel, prior):
        from diagrammar.topics.continuous import queries

        return queries.invert(ctx, kernel, prior)
    joint = prior >> Copy(prior.cod) >> kernel @ Identity(prior.cod)
    return _conditional(ctx, call, joint.wiring, len(kernel.cod))


def disintegrate(ctx: Context, call: syntax.Call) -> Term:
    (subject, *count), _ = split_arguments(call, 1, 2)
    joint, given = ctx.diagram(subject), ctx.whole_number(count[0], least=1) if count else 1
    if given >= len(joint.cod):
        message = f"`{subject.text}` gives {product_text(joint.cod)}, so no wire would be left"
        raise InputError(message, subject, "disintegrate a joint state, on `X * Y`")
    if has_reals(joint):
        from diagrammar.topics.continuous import queries

        return queries.disintegrate(ctx, call.text, joint, given)
    return _conditional(ctx, call, joint.wiring, given)


def normalise(ctx: Context, call: syntax.Call) -> Term:
    term = ctx.diagram(*positional(call, 1))
    if has_reals(term):
        from diagrammar.topics.continuous import queries

        return queries.normalise(ctx, term)
    return _conditional(ctx, call, term.wiring, 0)


def stationary(ctx: Context, call: syntax.Call) -> Term:
    (subject,) = positional(call, 1)
    term = ctx.diagram(subject)
    if term.dom != term.cod:
        message = f"`{subject.text}` is {product_text(term.dom)} -> {product_text(term.cod)}"
        raise InputError(message, subject, "a chain has the same spaces in and out")
    try:
        table = kernel_of(term.wiring).filled
    except NoValue:
        if not has_reals(term):
            raise
        from diagrammar.topics.continuous import queries

        return queries.stationary(ctx, term)
    totals = [polynomials.total(table.weights(row)) for row in range(table.width)]
    if not kind_of(term).total and totals != list(table.denominators):
        raise InputError(f"runs of `{subject.text}` can fail", subject, "`normalise` it first")
    return boxed(ctx, call.text, chains.stationary(table), Kind.KERNEL)


def model_and_items(ctx: Context, call: syntax.Call) -> tuple[Wiring, list[syntax.Expr]]:
    if len(call.arguments) < 2 or isinstance(call.arguments[0], syntax.Pair):
        raise InputError(f"`{syntax.callee(call)}` takes a model first", call, usage(call))
    return ctx.diagram(call.arguments[0]).wiring, connectives.conjuncts(call.arguments[1:])


def do(ctx: Context, call: syntax.Call) -> Term:
    model, items = model_and_items(ctx, call)
    if has_reals(Wired(model)):
        from diagrammar.topics.continuous import surgery

        return Wired(surgery.intervened(ctx, model, items))
    return Wired(events.intervened(ctx, model, items))


def condition(ctx: Context, call: syntax.Call) -> Term:
    model, items = model_and_items(ctx, call)
    if has_reals(Wired(model)):
        from diagrammar.topics.continuous import surgery

        return Wired(surgery.conditioned(ctx, model, items))
    bare, event = events.event_of(ctx, model, items)
    if bare:
        raise InputError("each wire needs a value", call, usage(call))
    if event.contradictory:
        raise InputError("the evidence is impossible: it gives a wire two values", call)
    return Wired(observing(model, event))


def observing(model: Wiring, event: Event) -> Wiring:
    spaces = finite(model.spaces_of(event.values))
    seen = [
        Node(observation(space, space.values[position]), (wire,), ())
        for (wire, position), space in zip(event.values.items(), spaces, strict=True)
    ]
    return replace(model, nodes=[*model.nodes, *seen, *event.tests])
