"""A wire that has several names."""

import pytest

import diagrammar
from diagrammar.document.exports import samples_csv
from diagrammar.errors import InputError
from diagrammar.formats.bif_writer import bif_text

MODELS = """
space Bit = {0, 1}
space R = real
kernel coin : Bit = [2/3, 1/3]
kernel noise : Bit -> Bit = [[3/4, 1/4], [1/5, 4/5]]
diagram relay {
  x ~ coin
  y = x
  z = y
  u ~ noise(x)
  v ~ noise(z)
}
diagram twins { x, y ~ coin ; copy }
diagram parts {
  pair ~ coin * coin
  x, y = pair
}
diagram open(x: Bit) {
  y = x
  u ~ noise(y)
}
diagram normals {
  x ~ normal(0, var = 1)
  y = x
}
"""


@pytest.mark.parametrize(
    "claim",
    [
        "P(x = 1 | do(y = 1)) == 1/3 in relay",
        "P(u = 1 | do(y = 1)) == P(u = 1) in relay",
        "P(z = 1, v = 1 | do(y = 1)) == 4/5 in relay",
        "P(y = 0, z = 0, v = 1 | do(x = 0)) == 1/4 in relay",
        "P(x = 0, z = 1, u = 1 | do(x = 0), do(y = 1)) == 1/4 in relay",
        "P(v = 1 | do(x = 0, y = 1)) == 4/5 in relay",
        "P(x = 0, u = 1 | do(y = 1, x = 0)) == 4/5 in open",
        "P(x <= 0, y > 0) == 1 in do(normals, x = 0, y = 1)",
        "P(v | do(y)) == noise in relay",
        "P(y = 0, v = 1 | do(z = 1)) == 4/5 in do(relay, x = 0)",
        "P(x = 1) == 1/3 in do(condition(relay, y = 1), y = 1)",
        "P(y = 1 | do(x = 1)) == 1/3 in twins",
        "P(x = 0, y = 1 | do(pair = (0, 1))) == 1 in parts",
        "P(pair = (1, 1) | do(x = 1)) == 1/9 in parts",
        "P(u = 1 | x = 0, do(y = 1)) == 4/5 in open",
        "P(x <= 0 | do(y = 1)) == 1/2 in normals",
    ],
)
def test_do_sets_a_name_and_the_names_made_from_it(claim):
    assert diagrammar.loads(MODELS).prove(claim)


def test_every_name_reaches_tables_samples_and_networks(tmp_path):
    document = diagrammar.loads(MODELS)
    relay = document["relay"].term.wiring
    assert document.evaluate("P(z | y) in relay").kernel().headings == ("y", "z")
    assert samples_csv(relay, 1, 0).splitlines()[0] == "x,y,z,u,v"
    (tmp_path / "relay.bif").write_text(bif_text(relay, "relay"))
    again = diagrammar.loads(f'import "{(tmp_path / "relay.bif").as_posix()}"')
    assert again.prove("P(v = 1 | x = 0, do(y = 1)) == 4/5 in relay")


def test_a_second_name_has_no_table_to_replace():
    with pytest.raises(InputError, match="a table of its own"):
        diagrammar.loads(MODELS).evaluate("replace(relay, P(y = 1) = 1/2)")
