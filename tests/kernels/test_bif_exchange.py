"""Comments in BIF, and exported files in pyAgrum."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.files import source_of
from diagrammar.formats.bif import read_bif
from diagrammar.formats.bif_names import value_names, variable_names

GARDEN = Path(__file__).parents[2] / "examples" / "garden.bif"
WORDS = """
    network n { property url = http://a.b//c ; } variable property { type discrete [ 2 ]
    { property , b/c } ; } variable w { type discrete [ 2 ] { <5 , "d//e" } ; }
    probability ( property ) { table 1/4 , .75 ; } probability ( w | property ) {
    ( b/c ) 1 , 0 ; default 0.5 , 0.5 ; }
""".replace("url = http://a.b//c ;", "url=http://a.b//c;").split()
COMMENTS = [
    "// x\n",
    '// "x"; }\n',
    '// 5"\n',
    "//\n",
    "/* x */",
    "/**/",
    '/* ;\n" // */',
    "/// x\n",
]


def network(text):
    nodes = read_bif(source_of(text, "test.bif")).nodes
    return [(node.box.name, node.box.cod[0].values, node.box.body.rows) for node in nodes]


@pytest.mark.parametrize("comment", COMMENTS)
def test_a_comment_may_touch_anything(comment):
    plain = network(" ".join(WORDS))
    assert [values for _, values, _ in plain] == [("property", "b/c"), ("<5", "d//e")]
    for cut in {*range(len(WORDS) + 1)} - {WORDS.index("url=http://a.b//c;")}:
        for before, after in ("", " "), (" ", ""), ("", ""):
            text = " ".join(WORDS[:cut]) + before + comment + after + " ".join(WORDS[cut:])
            assert network(text) == plain, text


def test_an_address_in_a_property_hides_no_row():
    text = " ".join(WORDS)
    assert network(text.replace("( b/c )", "property at = file:///a//b;\n( b/c )")) == network(text)


def test_a_comment_that_is_never_closed_is_an_error():
    with pytest.raises(InputError, match="never closed"):
        network(" ".join(WORDS) + "/* more variables")


@pytest.fixture(scope="module")
def load():
    pyagrum = pytest.importorskip("pyagrum")
    return lambda path: pyagrum.loadBN(str(path))


def test_pyagrum_loads_the_garden(command, load, tmp_path):
    result = command("export", GARDEN, "-o", tmp_path / "a.bif")
    assert result.stderr.splitlines() == [
        "warning: the value `1-9` of `slugs` is written as `1_9`",
        "warning: the value `10+` of `slugs` is written as `10_plus`",
    ]
    garden = load(tmp_path / "a.bif")  # Its tables die with it.
    assert garden.cpt("slugs")[{"grass": "wet", "slugs": "10_plus"}] == pytest.approx(0.4)


def test_pyagrum_loads_odd_wires(command, load, tmp_path):
    (tmp_path / "a.diag").write_text("""
        space S = {2, -1, 1/2}
        space One = {only}
        kernel p : S = [1/2, 1/4, 1/4]
        kernel one : One = [1]
        kernel k : One * S -> S = [[1, 0, 0], [0, 1/8, 7/8], [0, 1, 0]]
        diagram table {
          x' ~ p
          x_prime ~ one
          θ ~ k(x_prime, x')
          type ~ k(x_prime, θ)
        }
    """)
    result = command("export", tmp_path / "a.diag", "-o", tmp_path / "a.bif")
    for old, new in ("x'", "x_prime_2"), ("θ", "theta"), ("type", "type_"):
        assert f"the variable `{old}` is written as `{new}`" in result.stderr
    assert "`x_prime` gains a second value" in result.stderr
    point = {"x_prime": "only", "x_prime_2": "-1", "theta": "1_2"}
    loaded = load(tmp_path / "a.bif")
    assert loaded.cpt("theta")[point] == 7 / 8
    assert diagrammar.loads(f'import "{tmp_path}/a.bif"\ncheck P(theta = 2) == 1/2 in a').ok


pieces = st.sampled_from([*"xeE019_-+.'/ \"é", "type", "θ", "//", "\n"]) | st.characters()


@given(st.lists(st.lists(pieces, max_size=3).map("".join), min_size=2, max_size=12, unique=True))
def test_pyagrum_reads_any_names_as_they_are_written(load, tmp_path_factory, names):
    variables, values = variable_names(names), value_names(names)
    kind = f"type discrete [ {len(values)} ] {{ {', '.join(values)} }};"
    row = ", ".join(["1"] + ["0"] * (len(values) - 1))
    path = tmp_path_factory.getbasetemp() / "names.bif"
    path.write_text(
        "network n {\n}\n"
        + "".join(f"variable {name} {{\n{kind}\n}}\n" for name in variables)
        + "".join(f"probability ( {name} ) {{\ntable {row};\n}}\n" for name in variables)
    )
    loaded = load(path)
    assert loaded.names() == set(variables)
    assert list(loaded.variable(0).labels()) == values
    assert [name for name, _, _ in network(path.read_text())] == variables
