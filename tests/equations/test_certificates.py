"""The trusted checkers reject what is corrupt."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.layers import term_of
from diagrammar.diagrams.terms import Copy, Discard, Generator, Identity, Swap
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.errors import CertificateError
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.prover.equations.problems import Problem
from diagrammar.prover.equations.semantic import refutation
from diagrammar.prover.rewriting.matches import Host
from diagrammar.prover.rewriting.rules import Rule
from diagrammar.prover.rewriting.steps import find_move
from diagrammar.trusted.equations import Counterexample, Equal, Labelling, check_equal, refute
from diagrammar.trusted.evaluation import Interpretation
from diagrammar.trusted.rewriting import Context, Rewrite, assume, rewrite
from diagrammar.trusted.theorem import Axiom, Hypotheses
from tests.equations.oracle import BOXES, X, Y, wirings

k, f, t = (Generator(BOXES[index]) for index in (1, 5, 7))
HALF = Fraction(1, 2)


def check_rewrite(before, after, old, new, step):
    return rewrite(before, after, assume("r", Equal(old, new)), step)


@given(wirings(most=2), wirings(most=2), st.data())
def test_no_labelling_proves_a_false_equation(left, right, data):
    if decide_equal(term_of(left), term_of(right)):
        return
    labels = st.dictionaries(st.integers(0, 4), st.integers(0, 2))
    with pytest.raises(CertificateError):
        check_equal(left, right, Labelling({0: 0} | data.draw(labels), {0: 0} | data.draw(labels)))


def test_only_functions_merge():
    def check(box):
        sides = box >> Copy((X,)), Copy((X,)) >> box @ box
        check_equal(*(side.wiring for side in sides), Labelling({0: 0, 1: 1}, {0: 0, 1: 1, 2: 1}))

    check(f)
    with pytest.raises(CertificateError):
        check(k)


def test_only_total_boxes_vanish():
    def check(box):
        sides = box >> Discard((X,)), Discard((X,))
        check_equal(*(side.wiring for side in sides), Labelling({0: 0}, {0: 0}))

    check(k)
    with pytest.raises(CertificateError):
        check(t)


def test_inputs_keep_distinct_labels():
    sides = Swap((X,), (X,)).wiring, Identity((X, X)).wiring
    with pytest.raises(CertificateError):
        check_equal(*sides, Labelling({0: 0, 1: 0}, {0: 0, 1: 0}))


@pytest.mark.parametrize(
    ("box", "row"),
    [
        (f, {(0,): HALF, (1,): HALF}),
        (k, {(1,): HALF}),
        (k, {(0,): -1, (1,): 2}),
        (k, {(2,): 1}),
        (k, {(0,): 0.5, (1,): 0.5}),
        (t, {(0,): 1, (1,): HALF}),
        (k, {(0,): 1}),
    ],
)
def test_a_counterexample_needs_tables_of_the_right_kind_that_differ(box, row):
    example = Counterexample(Interpretation({X: 2}, {box.box: {(0,): row}}), (0,), (0,), (0,))
    with pytest.raises(CertificateError):
        refutation(Problem(box.wiring, Identity((X,)).wiring), example)


def test_a_model_must_satisfy_its_axioms_on_every_input():
    axioms = Hypotheses(axioms=(Axiom("a", Equal((f >> f).wiring, Identity((X,)).wiring)),))

    def refuted(tables):
        example = Counterexample(Interpretation({X: 2}, tables), (1,), (0,), (1,))
        return refute(Equal(f.wiring, Identity((X,)).wiring), example, axioms)

    assert not refuted({f.box: {(0,): {(1,): 1}}}).holds
    with pytest.raises(CertificateError, match="axiom"):
        refuted({})


def test_a_rewrite_is_only_good_for_its_own_rule_and_diagrams():
    before, after = (t >> k >> t).wiring, (t >> f >> t).wiring
    step = find_move(Host(before), Host(after), Rule.assumed("r", k.wiring, f.wiring)).certificate
    check_rewrite(before, after, k.wiring, f.wiring, step)
    for arguments in (
        (before, after, k.wiring, t.wiring, step),
        (before, before, k.wiring, f.wiring, step),
        (before, after, k.wiring, f.wiring, replace(step, context=replace(step.context, hole=0))),
        (before, after, k.wiring, f.wiring, replace(step, context=replace(step.context, hole=9))),
    ):
        with pytest.raises(CertificateError):
            check_rewrite(*arguments)


def test_a_hole_cannot_sit_on_wires_of_another_space():
    hole = Node(Box("hole", (X, X), (X, X), Kind.BOX), (0, 1), (2, 3))
    context = Context(Wiring([Y, Y, X, X], [hole], (0, 1), (2, 3)), 0)
    same = Labelling({0: 0, 1: 1}, {0: 0, 1: 1})
    sides = [term.wiring for s in (Y, X) for term in (Identity((s, s)), Swap((s,), (s,)))]
    with pytest.raises(CertificateError):
        check_rewrite(*sides, Rewrite(context, same, same))


def test_a_context_cannot_feed_the_hole_its_own_output():
    hole = Node(Box("hole", (X, X), (X, X), Kind.BOX), (0, 3), (1, 2))
    context = Context(Wiring([X] * 4, [hole, Node(t.box, (1,), (3,))], (0,), (2,)), 0)
    step = Rewrite(context, Labelling({}, {}), Labelling({}, {}))
    with pytest.raises(CertificateError, match="no wire"):
        check_rewrite((k >> t >> f).wiring, k.wiring, (k @ f).wiring, (f @ k).wiring, step)
