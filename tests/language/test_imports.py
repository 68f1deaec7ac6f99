import pytest

import diagrammar


@pytest.fixture
def load(tmp_path):
    def write_and_load(**files):
        for name, text in files.items():
            path = tmp_path / f"{name.replace('__', '/')}.diag"
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        return diagrammar.load(tmp_path / "main.diag", strict=False)

    return write_and_load


def test_a_file_imported_by_two_routes_is_declared_once_and_its_requests_are_not_run(load):
    document = load(
        base="space X\nkernel p : X\ncheck deterministic(p)",
        lib__left='import "../base.diag"\nkernel k : X -> X',
        main='import "lib/left.diag"\nimport "base.diag"\nrefute p ; k == p',
    )
    assert document.ok
    assert len(document.results) == 1


def test_an_import_under_a_name_keeps_its_names_apart(load):
    assert load(
        lib="space X\nkernel k : X -> X",
        main='import "lib.diag" as lib\nkernel k : lib.X -> lib.X\nrefute k == lib.k',
    ).ok


@pytest.mark.parametrize("alias", ["", " as other"])
def test_a_loop_is_named(load, alias):
    (error,) = load(main=f'import "b.diag"{alias}', b='import "main.diag"').errors
    assert "main.diag -> b.diag -> main.diag" in error.message


def test_a_missing_file_gets_the_nearest_name(load):
    (error,) = load(main='import "lexicn.diag"', lexicon="").errors
    assert (error.at.text, error.hint) == ('"lexicn.diag"', "did you mean `lexicon.diag`?")


def test_an_error_in_an_imported_file_is_placed_there(load):
    (error,) = load(main='import "lib.diag"', lib="\nkernel k : X").errors
    assert (error.at.source.path.name, error.at.line, error.at.column) == ("lib.diag", 2, 12)
