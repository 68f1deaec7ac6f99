import re

import pytest

import diagrammar
from diagrammar import InputError

STEPS = {
    "hopf": 118, "interacting_s_hopf": 82, "frobenius": 58, "ssfa": 29, "quasi_tri": 21, "smc": 20,
    "qt_modules": 12, "proof_test": 9, "sized_rewriting": 1, "typed_rewriting": 1, "module": 0,
    "typed_module": 0,
}  # fmt: skip
MONOID = """gen m : 2 -> 1
gen u : 0 -> 1 "ffdddd"
rule assoc : m * id ; m = id * m ; m
rule unit : u * id ; m = id
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "monoid.chyp").write_text(MONOID + "rewrite uu : u * u ; m = u by unit\n")

    def run(text, name="main.chyp"):
        (tmp_path / name).write_bytes(text.encode())
        document = diagrammar.load(tmp_path / name, strict=False)
        return [result.status for result in document.results], document

    return run


@pytest.mark.parametrize("name", STEPS)
def test_the_example_files_give_one_result_a_step(shared, name):
    document = diagrammar.load(shared / "cases" / "chyp" / f"{name}.chyp")
    assert document.ok
    assert len(document.results) == STEPS[name]


@pytest.mark.parametrize("fault", ["rule", "direction", "result"])
def test_a_corrupted_step_fails(shared, run, fault):
    lines = (shared / "cases" / "chyp" / "frobenius.chyp").read_text().splitlines()
    for number in [n for n, line in enumerate(lines) if re.search(r"^  = .* by ", line)][::5]:
        term, rule = lines[number].split(" by ")
        wrong = {
            "rule": f"{term} by {'coassoc' if rule == 'assoc' else 'assoc'}",
            "direction": f"{term} by {rule[1:] if rule[0] == '-' else '-' + rule}",
            "result": f"  = ({term[4:]}) * (u ; v) by {rule}",
        }[fault]
        _, document = run("\n".join([*lines[:number], wrong, *lines[number + 1 :]]))
        first = next(result for result in document.results if not result.passed)
        assert (first.statement.line, first.status) == (number + 1, "fails")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rewrite a : u * m ; m = m by unit", ["holds"]),
        ("rewrite a : u * m ; m = sw ; m by unit", ["fails"]),
        ("rewrite a : u * m ; m = id by unit", ["fails"]),
        ("rewrite a : m = m by unit", ["fails"]),
        ("rewrite a : m = sw ; m\nrewrite b : m = sw ; m by a", ["fails", "unknown"]),
        ("rewrite a : u * u * id ; m * id ; m = id by simp(unit)", ["holds"]),
        ("rewrite a : m = sw ; m by simp(unit, assoc)", ["fails"]),
        ("def d = u * u ; m\nrewrite a : d = u by simp(unit)", ["holds"]),
        ("def d = u * u ; m\nrewrite a : d = u by simp(+nodefs, unit)", ["fails"]),
        ("rewrite a : u * m ; m = ? by unit", ["unknown"]),
        ("rule le : m <= sw ; m\nrewrite a : m <= sw ; m by le", ["holds"]),
        ("rule le : m <= sw ; m\nrewrite a : m = sw ; m by le", ["fails"]),
        ("rule le : m <= sw ; m\nrewrite a : sw ; m <= m by -le", ["fails"]),
        (
            "rule le : m <= sw ; m\nrewrite -le : sw ; m <= m by le\nrewrite a : sw ; m = m by -le",
            ["holds", "holds"],
        ),
        ("theorem a : u * m ; m = m\nproof\napply rule(unit)\nqed", ["holds"]),
        ("theorem a : u * m ; m = sw ; m\nproof\napply simp(unit)\nqed", ["holds", "fails"]),
        ("theorem a : m = u * m ; m\nproof\nrewrite RHS = LHS by unit\nqed", ["holds"]),
        ("theorem a : m = sw ; m\nrewrite b : m = sw ; m by a", ["unknown", "unknown"]),
        ("import monoid as M(m = sw ; m, u = u)\nrewrite a : u * u ; m = u by M.uu", ["holds"]),
        ("gen f : A * B -> A\nrewrite a : sw ; sw ; f = f", ["holds"]),
        (
            "gen f : A^3 -> 0\nrewrite a : rd[A][1, 2 to 3] ; f = id * id ; rd[A][1, 2 to 3] ; f",
            ["holds"],
        ),
    ],
)
def test_steps(run, text, expected):
    statuses, document = run(MONOID + text)
    assert (statuses, document.errors) == (expected, [])


def test_a_wrong_step_shows_what_the_rule_gives(run):
    _, document = run(MONOID + "rewrite a : m * id ; m = sw * id ; m * id ; m by assoc")
    assert "`id * m ; m`" in document.results[0].reason


def test_a_broken_lemma_of_a_module_proves_nothing(run):
    run(MONOID + "rewrite comm : m = sw ; m by assoc", "broken.chyp")
    assert run("import broken\nrewrite a : m = sw ; m by comm")[0] == ["unknown"]
    assert run('import "broken.chyp"\ncheck m == swap ; m by comm', "a.diag")[0] == ["unknown"]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("rule a : m ; m = m", 12, "1 come into this `;` and 2 go out"),
        ("rule a : mm = m", 10, "did you mean `m`"),
        ("rule a : m = u", 1, "do not match"),
        ("rule a : sw[0, 0] = sw", 10, "not a permutation"),
        ("rule a m = m", 8, "expected `:`"),
        ("rule unit : m = m", 6, "already defined"),
        ("gen m : 1 -> 1", 5, "is already"),
        ("gen w : 99999999999 -> 1", 9, "limit"),
        ("rewrite a : m = m by asoc", 22, "did you mean `assoc`"),
        ("rewrite a : m = sw ; m by a", 27, "unknown rule"),
        ("import monod", 8, "did you mean `monoid`"),
        ("import main", 8, "loop"),
        ("let a = " + "(" * 2000 + "m" + ")" * 2000, 509, "limit"),
    ],
)
def test_bad_input_is_located_and_later_statements_run(run, text, column, words):
    statuses, document = run(f"{MONOID}{text}\nrewrite later : u * m ; m = m by unit")
    (error,) = document.errors
    assert (error.at.line, error.at.column, statuses) == (5, column, ["holds"])
    assert words in error.full_message


def test_terms_types_rules_and_modules_may_share_a_name(run):
    text = "import monoid as A\nimport monoid as B\ngen B : A -> A\nrule B : B ; B = B"
    assert run(text + "\nrewrite r : B ; B ; B = B by simp(B)")[0] == ["holds"]


def test_files_as_people_save_them(run):
    text = "\ufeff" + (MONOID + "rewrite a :\tu * m ; m = m by unit # é").replace("\n", "\r\n")
    assert run(text)[0] == ["holds"]


def test_import_gives_terms_and_rules(run):
    source = """import "monoid.chyp" as M
        check M.u * M.u ; M.m == M.u by M.uu
        check id[M.Wire] == M.u * id ; M.m using M.unit
        refute M.m == swap ; M.m using M.assoc"""
    statuses, document = run(source, "a.diag")
    assert statuses == ["holds"] * 3
    assert document.results[0].verdict.axioms == ("unit",)


def test_import_with_bodies_checks_the_axioms(run):
    source = """space Bit = {0, 1}
        function xor : Bit * Bit -> Bit = {(0, 1) -> 1, (1, 0) -> 1, _ -> 0}
        function zero : Bit = 0
        function one : Bit = 1
        kernel k : Bit -> Bit
        import "monoid.chyp" as Good with m = xor, u = zero
        import "monoid.chyp" as Bad with m = xor, u = one
        check zero * k ; xor == k by Good.unit
        check one * k ; xor == k by Bad.unit"""
    statuses, document = run(source, "a.diag")
    assert (statuses, document.errors) == (["holds", "unknown"], [])


def test_import_refuses_a_generator_that_the_file_lacks(run, tmp_path):
    run('space X\nbox b : X\nimport "monoid.chyp" with uu = b', "a.diag")
    with pytest.raises(InputError, match="no generator `uu`"):
        diagrammar.load(tmp_path / "a.diag")
