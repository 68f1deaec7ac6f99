"""The region that a phrase means: its reading's string diagram, read in convex relations.

A word with no meaning has the concept or the relation of its own name. A concept that is applied
to a point keeps it only if it lies in the concept, so an adjective intersects.
"""

from __future__ import annotations

from dataclasses import replace

from diagrammar.diagrams.terms import Wired
from diagrammar.elaboration.arguments import split_arguments, usage
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import sort_of
from diagrammar.errors import InputError, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.lambek import terms
from diagrammar.lambek.analysis import Analysis
from diagrammar.lambek.diagnosis import derivable
from diagrammar.lambek.lattice import Entry, Lattice
from diagrammar.lambek.meaning import wiring_of
from diagrammar.lambek.model import Model, is_function
from diagrammar.lambek.readings import Reading
from diagrammar.lambek.structure import uncurried
from diagrammar.limits import Budget
from diagrammar.prover.convex.decide import compare
from diagrammar.prover.sequents.meanings import MEANINGS_COMPARED
from diagrammar.semantics.convex import regions
from diagrammar.semantics.convex.domains import Domain, signature
from diagrammar.topics.concepts.values import Concept, as_domains, boxed
from diagrammar.topics.lambek.claims import analyse
from diagrammar.topics.lambek.words import model_of, use_meanings


def region(ctx: Context, call: syntax.Call) -> Concept:
    subject, *number = split_arguments(call, 1, 2)[0]
    if not isinstance(subject, syntax.Sequent):
        raise InputError("expected a phrase with its type", subject, usage(call))
    analysis = derivable(analyse(ctx, subject))
    name = " ".join(
        part.name if isinstance(part, syntax.Name) else part.text for part in subject.antecedent
    )
    if number:
        reading = analysis.reading(ctx.whole_number(number[0], least=1))
        return concept_of(ctx, model_of(ctx), reading, name)
    return common_concept(ctx, model_of(ctx), analysis, name, f"region({subject.text[:100]}, 1)")


def common_concept(
    ctx: Context, model: Model, analysis: Analysis, name: str, choice: str
) -> Concept:
    """There must be a reading. `choice` shows how to ask for the first, should they differ."""
    readings = analysis.readings()
    first = concept_of(ctx, model, next(readings), name)
    budget = Budget(MEANINGS_COMPARED, "comparing the regions of the readings")
    for count, reading in enumerate(readings, 2):
        budget.spend()
        other = concept_of(ctx, model, reading, name).region
        same = (other.dom, other.cod) == (first.region.dom, first.region.cod)
        if not same or not compare(first.region, "==", other, ("", "")):
            hint = f"choose one by its number: `{choice}`"
            raise InputError(f"readings 1 and {count} have different regions", hint=hint)
    return first


def concept_of(ctx: Context, model: Model, reading: Reading, name: str) -> Concept:
    lattice = reading.lattice
    for atom, _ in reading.atoms:
        spaces = model.declared.get(atom.name)
        if spaces is None or not all(isinstance(space, Domain) for space in spaces):
            hint = f"write `atom {atom.name} = SPACE` with a product of domains, or `1` for truth"
            raise InputError(f"the atom `{atom.name}` has no conceptual space", hint=hint)
    use_meanings(ctx, reading.entries)
    entries = {e: replace(e, meaning=_meaning(ctx, model, e)) for e in reading.entries if e.words}
    edges = [
        edge._replace(entry=entries.get(edge.entry, edge.entry)) for edge in lattice.word_edges
    ]
    boxes = replace(reading, lattice=Lattice(lattice.words, edges, lattice.goal))
    return Concept.of_diagram(Wired(wiring_of(boxes, model)), name)


def _meaning(ctx: Context, model: Model, entry: Entry) -> terms.Lambda:
    """The entry's meaning, with a box for each concept and relation."""
    meaning = entry.meaning or terms.Constant(entry.text)
    if not isinstance(meaning, terms.Constant):
        return _with_boxes(ctx, meaning, applied=False)
    concept = _named(ctx, meaning)
    if any(is_function(slash.argument) for slash in uncurried(entry.type)[0]):
        hint = f"give it a term: `word {entry.text} : {entry.type} = fun …`"
        raise InputError(f"`{entry.text}` takes a function, so it cannot mean a region", hint=hint)
    dom, cod = map(as_domains, model.boundary(entry.type))
    own = concept.region
    shaped = regions.as_relation(own, dom, cod)
    if shaped is None:
        message = f"`{entry.text} : {entry.type}` needs a region on {signature(dom, cod)}"
        given = signature(own.dom, own.cod)
        raise InputError(f"{message}, but `{meaning.name}` is on {given}", meaning.at)
    return replace(meaning, value=boxed(meaning.name, shaped))


def _with_boxes(ctx: Context, term: terms.Lambda, applied: bool) -> terms.Lambda:
    match term:
        case terms.Constant():
            own = _named(ctx, term).region
            shaped = regions.passing(own) if applied and not own.dom else own
            return replace(term, value=boxed(term.name, shaped))
        case terms.Application(function=function, argument=argument):
            return terms.apply(_with_boxes(ctx, function, True), _with_boxes(ctx, argument, False))
        case terms.Abstraction():
            return replace(term, body=_with_boxes(ctx, term.body, False))
        case terms.Pair(left=left, right=right):
            return terms.Pair(_with_boxes(ctx, left, False), _with_boxes(ctx, right, False))
    return term


def _named(ctx: Context, name: terms.Constant) -> Concept:
    declared = ctx.scope.definitions.get(name.name)
    value = ctx.use(declared) if name.value is None and declared else name.value
    if isinstance(value, Concept):
        return value
    if value is not None:
        message = f"`{name.name}` is {sort_of(value)}, and not a concept or a relation"
        raise InputError(message, name.at)
    known = [key for key, d in ctx.scope.definitions.items() if isinstance(d.value, Concept)]
    hint = did_you_mean(name.name, known) or "declare one, or give the word a meaning"
    raise InputError(f"there is no concept or relation `{name.name}`", name.at, hint)
