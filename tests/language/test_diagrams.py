import networkx as nx
import pytest

import diagrammar
from diagrammar import Diagram, InputError, space
from diagrammar.diagrams.printing import block_text

PRELUDE = """
space X, Y
space Bit = {0, 1}
space Pair = X * Y
space Step = -1..1
kernel k : X -> Y
kernel p : X
kernel both : Pair
kernel merge : Pair -> X
function f : X -> X
kernel fair : Bit = {0: 1/2, 1: 1/2}
kernel noise : Bit -> Bit = [[3/4, 1/4], [1/4, 3/4]]
function zero : Bit = 0
partial kernel is_one : Bit -> 1 = [[0], [1]]
"""


@pytest.mark.parametrize(
    ("block", "term"),
    [
        ("{\n y ~ k(x)\n x ~ p\n}", "p ; copy ; k * id"),
        ("(x: X) {\n y ~ k(f(x))\n return y\n}", "f ; k"),
        ("(x: X) { y ~ k(x) }", "copy ; id * k"),
        ("(x: X) {\n a, b = copy(x)\n return swap(k(a), id(b))\n}", "copy ; id * k"),
        ("(x: X) { return x, x }", "copy"),
        ("(x: X) { return }", "discard"),
        ("{\n x, y ~ both\n return y, x\n}", "both ; swap"),
        ("{\n pair ~ both\n z ~ merge(pair)\n return z\n}", "both ; merge"),
        ("{\n p ~ p\n y ~ (f ; k)(p)\n return y\n}", "p ; f ; k"),
        ("{\n x, _ ~ both\n _, y ~ both\n}", "both * both ; id * discard * discard * id"),
        ("{ y ~ k(p) }", "p ; k"),
        ("{ b ~ noise(0) }", "zero ; noise"),
        ("{\n b ~ fair\n observe b = 1\n}", "fair ; copy ; id * is_one"),
        ("{\n b ~ fair\n observe is_one(b)\n}", "fair ; copy ; id * is_one"),
        ("{\n a ~ fair\n b : Bit = mod(a + a, 2)\n return b\n}", "zero"),
        ("{ b : Bit ~ {0: 1/2, 1: 1/2} }", "fair"),
    ],
)
def test_a_block_is_another_spelling_of_a_term(block, term):
    assert diagrammar.loads(f"{PRELUDE}diagram m{block}\ncheck m == {term}").ok


def test_a_printed_block_or_term_reads_back_as_the_same_diagram():
    term = "p * fair ; copy[X * Bit] ; (f ; k) * swap[Bit, X] * is_one ; discard * id * noise"
    document = diagrammar.loads(f"{PRELUDE}diagram d = {term}")
    printed = f"diagram b{block_text(document['d'].term.wiring)}\ncheck b == d == "
    assert diagrammar.loads(f"{PRELUDE}diagram d = {term}\n{printed}{document['d'].term.body}").ok


def test_spaces_that_nothing_fixes_stand_for_any():
    assert diagrammar.prove("copy ; swap == copy")
    assert not diagrammar.prove("swap == id * id")


def test_ranges_products_and_powers_of_spaces():
    document = diagrammar.loads(PRELUDE + "kernel wide : Bit^2 * 1 -> Pair")
    assert document["Step"].values == ("-1", "0", "1")
    assert [s.name for s in document["wide"].dom + document["wide"].cod] == ["Bit", "Bit", "X", "Y"]


def test_python_diagrams_compose_compare_and_give_their_graph():
    x, y = space("X"), space("Y")
    k, f = Diagram.box("k", x, y), Diagram.box("f", x, y, "function")
    assert f >> Diagram.copy(y) == Diagram.copy(x) >> f @ f
    assert k >> Diagram.copy(y) != Diagram.copy(x) >> k @ k
    graph = (Diagram.copy(x) >> k @ f).graph
    assert nx.descendants(graph, ("input", 0)) == {
        (kind, i) for kind in ("box", "output") for i in (0, 1)
    }
    assert graph.nodes["box", 1]["name"] == "f"
    with pytest.raises(InputError, match="`k` gives Y, but `f` takes X"):
        k >> f


def test_deep_and_wide_terms_need_no_recursion():
    x = space("X")
    h = chain = row = Diagram.box("h", x, x)
    for _ in range(30_000):
        chain, row = h >> chain, row @ h
    assert len(chain.term.wiring.nodes) == len(row.term.wiring.outputs) == 30_001
    assert str(chain).count(";") == 30_000


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("diagram d(x: Bit) { y ~ noise^3(x) }", "write `(noise^3)(…)`"),
        ("show P(x = 1 & y = 1)", "join events with `and`"),
    ],
)
def test_likely_slips_get_their_own_hints(text, hint):
    with pytest.raises(InputError) as caught:
        diagrammar.loads(PRELUDE + text)
    assert caught.value.hint == hint
