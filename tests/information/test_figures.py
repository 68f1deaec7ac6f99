from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar import InputError, Truth
from diagrammar.trusted.evaluation import Interpretation

CONSISTENT = """
consistent(I(x; y) == 0.8, I(x; z) == 0.3, H(x) == 1) in chain
consistent(I(x; y) == 3.7, I(x; z) == 1.1, H(x) == 5) in chain
consistent(I(x; y) == 0.8 ± 0.05, I(x; z) in [0.3, 0.4], I(y; z) == 0.5 within 0.01) in chain
consistent(I(x; y) == 0.30, I(x; z) == 0.31) within 0.005 in chain
consistent(0.2 <= I[tv](x; y) <= 0.3, I[tv](x; z) == 0.1 ± 0.01) in chain
consistent(I(x; y) == 0.8) given I(x; z) == 0.3 in chain
consistent(I(x; y) in (0.4, 0.5), tables = yes) in mixed
consistent(H(w | y) == 0.6 ± 0.01, tables = yes) in mixed
consistent(D(p || q) == 2.25, D(p ; k || q ; k) == 0.8, D(p ; k ; l || q ; k ; l) == 0.01)
consistent(D[hellinger](p || q) == 0.41, D[hellinger](p ; k || q ; k) == 0.33)
consistent(D(k || k2) == 1.7, D(k ; l || k2 ; l) == 0.33)
consistent(I[chi2](x; y) == 0.83, I[chi2](x; z) == 0.31) in chain
consistent(D(z | m = 0 || z | m = 1) == 1.37) in neck
"""
LAYERED = """
consistent(I(x; y) == 0.8, I(x; z) == 0.3, I(y; z) == 0.5, H(z) == 2.7) in chain
consistent(I(x; y) == 13.7, I(x; z) == 1.1) in chain
consistent(I(x; y | z) == 0.4, I(x; z) == 0, H(x) == 0.4) in collider
consistent(H(m) == 0.7, I(x; z) == 0.7) in neck
consistent(H(x) > 1000, I(x; z) == 0.25) in chain
"""
INCONSISTENT = """
consistent(I(x; y) == 0.3, I(x; z) == 0.30000000000000001) in chain
consistent(I(x; y) == 0.3 ± 0.1, I(x; z) in (0.4, 1]) in chain
consistent(I(x; y) == 0, I(x; z) > 0) in chain
consistent(I(x; y) == -1) in chain
consistent(I[tv](x; y) == 1.5) in chain
consistent(I[chi2](x; y) == 0.3, I[chi2](x; z) == 0.4) in chain
consistent(I(x; z) == 1.2) in neck
consistent(I(x; y) == 0.1) in collider
consistent(I(x; y) == 0.6, tables = yes) in mixed
consistent(H(x) == 1, tables = yes) in known
"""


@pytest.mark.parametrize("claim", CONSISTENT.strip().splitlines())
def test_consistent_figures_come_with_tables_that_check(models, claim):
    verdict = models.prove(claim)
    assert verdict
    assert diagrammar.loads("\n".join(step.text for step in verdict.steps)).ok


@pytest.mark.parametrize("claim", LAYERED.strip().splitlines())
def test_figures_that_no_small_table_has_come_with_layers(models, claim):
    verdict = models.prove(claim)
    assert verdict
    assert not isinstance(verdict.certificate.found.source, Interpretation)
    assert "independent layers" in verdict.steps[0].text
    source = "\n".join(step.text for step in verdict.steps)
    results = diagrammar.loads(source).results
    assert len(results) == claim.count("==") + claim.count(">")
    assert diagrammar.loads(source).ok
    assert not diagrammar.loads(source.replace("\ncheck ", "\ncheck 1 + ")).ok


def test_figures_are_audited_against_an_imported_network(shared):
    alarm = diagrammar.loads(f'import "{shared / "cases/networks/alarm.bif"}" as alarm')
    figures = (
        "I(INTUBATION; BP) <= 0.1, I(MINVOLSET; HR) <= 0.2, I(KINKEDTUBE; SAO2) <= 0.1, "
        "I(PULMEMBOLUS; HRSAT) <= 0.1, I(DISCONNECT; EXPCO2) <= 0.5, I(LVFAILURE; CVP) == "
    )
    verdict = alarm.prove(f"consistent({figures}0.141 ± 0.0005, tables = yes) in alarm")
    assert verdict
    assert diagrammar.loads("\n".join(step.text for step in verdict.steps)).ok
    reason = alarm.prove(f"consistent({figures}0.142 ± 0.0005, tables = yes) in alarm").reason
    assert reason.startswith("`I(LVFAILURE; CVP) == 0.142 ± 0.0005` cannot hold")
    assert alarm.prove("bounds(I(MINVOLSET; BP)).low == I(MINVOLSET; BP) in alarm")


@pytest.mark.parametrize("claim", INCONSISTENT.strip().splitlines())
def test_inconsistent_figures_are_refuted(models, claim):
    verdict = models.prove(claim)
    assert verdict.truth is Truth.FALSE
    assert verdict.steps[-1].reason == "reported"


def test_the_fewest_conflicting_figures_are_named(models):
    figures = "H(x) == 1, H(x | y) == 0.7, I(y; z) == 4, I(x; z) == 0.8"
    assert models.prove(f"consistent({figures}) in chain").reason == (
        "`H(x) == 1`, `H(x | y) == 0.7` and `I(x; z) == 0.8` cannot all hold, "
        "since H(x) >= H(x | y) + I(x; z)"
    )
    assert models.prove(f"consistent({figures}, I(x; y) == 0.3) in chain").reason == (
        "`I(x; z) == 0.8` and `I(x; y) == 0.3` cannot both hold, since I(x; y) >= I(x; z)"
    )


@given(st.lists(st.integers(0, 12), min_size=4, max_size=4))
def test_a_chain_allows_just_the_figures_that_obey_its_four_inequalities(models, tenths):
    xy, yz, xz, y = (Fraction(n, 10) for n in tenths)
    figures = f"I(x; y) == {xy}, I(y; z) == {yz}, I(x; z) == {xz}, H(y) == {y}"
    allowed = xz <= min(xy, yz) and xy + yz - xz <= y
    assert bool(models.prove(f"consistent({figures}) in chain")) is allowed


def test_figures_for_the_layers_of_a_deep_network():
    kernels = "".join(f"space X{i + 1}\nkernel k{i + 1} : X{i} -> X{i + 1}\n" for i in range(24))
    lines = "".join(f"h{i + 1} ~ k{i + 1}(h{i})\n" for i in range(24))
    model = diagrammar.loads(f"space X0\nkernel p : X0\n{kernels}diagram m {{\nh0 ~ p\n{lines}}}")
    figures = [f"I(h0; h{i}) == {100 - 3 * i}/100" for i in range(1, 25)]
    assert model.prove(f"consistent({', '.join(figures)}) in m")
    figures[11] = "I(h0; h12) == 0.68"
    reason = model.prove(f"consistent({', '.join(figures)}) in m").reason
    assert reason.endswith("cannot both hold, since I(h0; h11) >= I(h0; h12)")


def test_long_chains_are_factorised_and_audited():
    kernels = "".join(f"kernel k{i + 1} : X -> X\n" for i in range(120))
    lines = "".join(f"h{i + 1} ~ k{i + 1}(h{i})\n" for i in range(120))
    model = diagrammar.loads(f"space X\nkernel p : X\n{kernels}diagram m {{\nh0 ~ p\n{lines}}}")
    joint = ", ".join(f"h{i}" for i in range(121))
    parts = " + ".join(f"H(h{i + 1} | h{i})" for i in range(120))
    assert model.prove(f"H({joint}) == H(h0) + {parts} in m")
    assert model.prove("consistent(I[tv](h0; h60) == 0.41, I[tv](h0; h120) == 0.13) in m")
    figures = [f"I[tv](h0; h{i}) == {120 - i + 2 * (i == 110)}/200" for i in range(1, 121)]
    reason = model.prove(f"consistent({', '.join(figures)}) in m").reason
    assert reason.endswith("since I[tv](h0; h109) >= I[tv](h0; h110)")


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        (
            "bounds(I(x; y)) given I(x; z) == 0.3, H(x) == 1 in chain",
            "[0.3, 1], both ends are attained",
        ),
        (
            "bounds(I(x; y)) given I(x; z) > 0.3 in chain",
            "(0.3, oo), low end: not attained; high end: there is no bound",
        ),
        ("bounds(I(x; z)) in neck", "[0, 1], both ends are attained"),
        ("bounds(H(d)) in neck", "[0, log(3, 2) + 1], both ends are attained"),
        (
            "bounds(I[tv](x; y)) in chain",
            "[0, 1], low end: attained; high end: not known to be attained",
        ),
        ("dpi(chain)", "I(x; y) >= I(x; z)\nI(y; z) >= I(x; z)"),
        ("dpi(collider)", "I(x; y) == 0"),
        ("dpi[tv](mixed, x, y, w)", "I[tv](x; y) >= I[tv](x; w)\nI[tv](y; w) >= I[tv](x; w)"),
    ],
)
def test_what_is_shown(models, request_, shown):
    assert models.evaluate(request_).display().text == shown


def test_the_ends_of_a_range_are_numbers(models):
    assert models.prove("bounds(I(x; y)).low == 0.3 given I(x; z) == 0.3 in chain")
    assert not models.prove("bounds(I(x; z)).high == 2 in neck")
    assert models.prove("bounds(I[tv](x; y)).high == 1 in chain").truth is Truth.UNKNOWN


def test_dpi_leaves_out_what_follows_and_gives_gaps():
    model = diagrammar.loads(
        "space Bit = {0, 1}\nspace Seen = {0, 1, lost}\nkernel fair : Seen = {0: 1/2, 1: 1/2}\n"
        "kernel lose : Seen -> Seen = {0 -> {0: 1/2, lost: 1/2}, 1 -> {1: 1/2, lost: 1/2}, "
        "_ -> {lost: 1}}\ndiagram m {\nw ~ fair\nx ~ lose(w)\ny ~ lose(x)\nz ~ lose(y)\n}"
    )
    table = model.evaluate("dpi(m)").display().table
    assert len(table) == 1 + 6
    assert ("I(w; x) >= I(w; y)", "1/2", "1/4", "1/4") in table
    assert not any(row[0] == "I(w; x) >= I(w; z)" for row in table)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("consistent() in chain", "at least one claim"),
        ("consistent(I(x; y)) in chain", "expected a comparison"),
        ("consistent(I(x; y) == 0.3 ± -1) in chain", "cannot be negative"),
        ("consistent(tables = yes) in chain", "at least one claim"),
        ("consistent(H(x) == 1, tables = maybe) in chain", "yes or no"),
        ("consistent(H(x) == 1, table = yes) in chain", "takes no `table =`"),
        ("shape(a)", "diagram"),
        ("bounds(H(x)) given H(x) < 0 in chain", "nothing meets"),
        ("dpi(k)", "no named wires"),
        ("dpi(chain, x, yy)", "no wire `yy`"),
    ],
)
def test_bad_requests_are_errors(models, request_, message):
    with pytest.raises(InputError, match=message):
        models.evaluate(request_)
