import time

import pytest

import diagrammar
from diagrammar import limits, watchdog
from diagrammar.errors import InputError, LimitError

PRELUDE = "space X, Y\nspace Bit = {0, 1}\nkernel k : X -> Y\nkernel h : X -> X\nkernel p : X\n"


def error_of(text):
    (error,) = diagrammar.loads(PRELUDE + text, strict=False).errors
    return error


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("check (k == k", "(", "never closed"),
        ("chekc k == k", "chekc", "did you mean `check`"),
        ("kernle g : X", "kernle", "did you mean `kernel`"),
        ("check k = k", "=", "`==`"),
        ("check kk == k", "kk", "did you mean `k`"),
        ("kernel g : Bitt", "Bitt", "did you mean `Bit`"),
        ("show entropyy(p)", "entropyy", "unknown function"),
        ("show k ; h", "h", "`k` gives Y, but `h` takes X"),
        ("show p ; copy ; h * k ; id * h", "id * h", "`k` gives Y, but `h` takes X"),
        ("show k ; h * h", "h * h", "1 against 2 wires"),
        ("check k == h", "h", "`k` is X -> Y, but `h` is X -> X"),
        ("show h ; h ∘ h", "h ; h ∘ h", "opposite directions"),
        ("diagram d = copy ; swap", "copy", "copy[X]"),
        ("check k", "k", "expected a claim"),
        ("space k", "k", "already declared"),
        ("space W = {a, b, a}", "a", "listed twice"),
        ("space W = {}", "{}", "at least one value"),
        ("param q in [1, 0]", "[1, 0]", "empty"),
        ("kernel g : X = {a: 1}", "{a: 1}", "abstract"),
        ("domain t = [0, 1]\nkernel g : t", "t", "is a domain"),
        ("check k == pi", "k == pi", "cannot compare a diagram with a number"),
        ("show log[2](8)", "log[2]", "nothing in square brackets"),
        ("show k^2", "k^2", "same spaces in and out"),
        ("check k == k in modle", "modle", "unknown name"),
        ("show 1 given 1 < 2", "1 < 2", "does not apply"),
        ("diagram m {\n x ~ h(y)\n y ~ h(x)\n}", "x", "cycle: x -> y -> x"),
        ("diagram m {\n x ~ h(x)\n}", "x", "cycle: x -> x"),
        ("diagram m {\n x ~ p\n x ~ p\n}", "x", "is defined at line"),
        ("diagram m {\n x ~ p\n y = k(x)\n}", "k(x)", "write `~`"),
        ("diagram m {\n x ~ p\n y ~ k(x)\n z ~ h(y)\n}", "y", "`k` gives Y, but `h` takes X"),
        ("diagram m {\n first ~ p\n y ~ k(frist)\n}", "frist", "did you mean `first`"),
        ("diagram m {\n x ~ k\n}", "k", "takes X, but is given nothing"),
        ("diagram m(b: Bit) {\n observe b = 2\n}", "2", "not a value of `Bit`"),
    ],
)
def test_an_error_marks_its_place_and_says_what_to_do(text, marked, words):
    error = error_of(text)
    assert (error.at.text, words in error.full_message) == (marked, True), error


@pytest.mark.parametrize(
    "text",
    [
        "show " + "(" * 2000 + "k" + ")" * 2000,
        "show " + "-" * 20000 + "1",
        "show 2" + "^2" * 20000,
        "show 2^10^10",
        "show 1e999999999999",
        "space W = 1..10^12",
        "kernel g : X^(10^9)",
        "show h^(10^9)",
        "show ((h^1000)^1000)^1000",
    ],
    ids=lambda text: text[:30],
)
def test_a_size_past_a_limit_is_refused(text):
    assert isinstance(error_of(text), LimitError)


def test_nesting_up_to_the_limit_and_long_chains_are_decided():
    nested = "(h ; " * (limits.NESTING - 1) + "h" + ")" * (limits.NESTING - 1)
    chain = " ; ".join(["h"] * 5000)
    claims = f"check {nested} == h^{limits.NESTING}\ncheck {chain} == h^5000"
    assert diagrammar.loads(PRELUDE + claims).ok


def test_a_faulty_declaration_is_named_where_it_is_used():
    errors = diagrammar.loads("kernel g : Z\nkernel f :\nshow g\nshow f", strict=False).errors
    assert ["faulty declaration" in error.message for error in errors] == [False, False, True, True]


def test_a_file_that_is_not_utf8_or_is_too_large(tmp_path, monkeypatch):
    (tmp_path / "a.diag").write_bytes("# ok\n# Zoë".encode("latin-1"))
    with pytest.raises(InputError, match=r"not UTF-8 \(line 2\)"):
        diagrammar.load(tmp_path / "a.diag")
    monkeypatch.setattr(limits, "FILE_BYTES", 5)
    with pytest.raises(LimitError):
        diagrammar.load(tmp_path / "a.diag")


def test_a_time_limit_stops_even_code_that_catches_exceptions():
    with pytest.raises(limits.OutOfWork), watchdog.time_limit(0.05):
        while True:
            try:
                time.process_time()
            except Exception:
                continue


def test_an_equation_of_kernels_that_is_defined_nowhere_is_an_error():
    text = """
        param a in [0, 1]
        kernel coin : Bit = {0: 1 - a, 1: a}
        function one : Bit = 1
        diagram m {
          x ~ coin
          y = x
        }
        check P(y | x = 1) == one given a == 0 in m
    """
    assert "defined" in error_of(text).message
