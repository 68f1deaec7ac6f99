import asyncio
import html
import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types
from nbclient import NotebookClient
from pygls.lsp.client import LanguageClient
from pygments.lexers import get_lexer_for_filename
from pygments.token import Token

from diagrammar.editors.analysis import Analysis
from diagrammar.editors.notebook import Cells, outcomes_html
from diagrammar.elaboration import catalogue
from diagrammar.files import source_of
from diagrammar.grammar.formatter import formatted
from diagrammar.grammar.tokens import statements, tokens

ROOT = Path(__file__).parents[2]
EXAMPLES = [path.read_text() for path in sorted((ROOT / "examples").glob("*.diag"))]


def fmt(text):
    return formatted(source_of(text, "test"))


def test_fmt_lays_out_spaces_indents_and_columns():
    messy = (
        "\n\nkernel  k:X*Y->Z={0->{0:1-a,1:-a^2},\n(0,1)->b}#one\nshow I(x;y|z) in m # two\n\n\n"
        "derivation d{\n1:a|-a by Ax\n   # why\n2:a,a\\b|-b by \\L 1,1\n  }\ncheck k;\nh==k in L*"
    )
    assert fmt(messy) == (
        "kernel k : X*Y -> Z = {0 -> {0: 1 - a, 1: -a^2},\n"
        "  (0, 1) -> b}         #one\n"
        "show I(x; y | z) in m  # two\n\n"
        "derivation d {\n  1: a |- a  by Ax\n  # why\n  2: a, a\\b |- b  by \\L 1, 1\n}\n"
        "check k ;\n  h == k in L*\n"
    )


@given(st.sampled_from(EXAMPLES), st.sampled_from([" ", "  ", "\t"]))
def test_fmt_keeps_comments_and_meaning_and_is_idempotent(text, blank):
    def content(text):
        source = source_of(text, "test")
        comments = [token.word.strip() for token in tokens(source) if token.kind == "COMMENT"]
        return comments, [[token.word for token in cut] for cut in statements(source)]

    text = text.replace(" ", blank)
    assert content(fmt(text)) == content(text)
    assert fmt(fmt(text)) == fmt(text)


def test_fmt_changes_a_file_only_when_asked_and_never_a_broken_one(command, tmp_path):
    path = tmp_path / "a.diag"
    path.write_text("check a|-a")
    assert command("fmt", path).stdout == "check a |- a\n"
    assert (command("fmt", "--check", path).exit_code, path.read_text()) == (1, "check a|-a")
    assert (command("fmt", "--write", path).exit_code, path.read_text()) == (0, "check a |- a\n")
    path.write_text("check (a|-a")
    assert (command("fmt", "--write", path).exit_code, path.read_text()) == (2, "check (a|-a")


def test_pygments_finds_the_lexer():
    text = 'word in : n  # a word\ncheck "in" |- n in AB\n'
    found = list(get_lexer_for_filename("a.diag").get_tokens(text))
    assert "".join(piece for _, piece in found) == text
    assert [piece for kind, piece in found if kind is Token.Keyword] == ["word", "check", "in"]


@pytest.mark.parametrize("word", [k.name for topic in catalogue.topics() for k in topic.keywords])
def test_the_textmate_grammar_marks_every_declaration(word):
    grammar = json.loads((ROOT / "editors/vscode/diag.tmLanguage.json").read_text())
    found = {rule["name"]: re.match(rule["match"], f"{word} x = 1") for rule in grammar["patterns"]}
    assert found["storage.type.diag"][0] == word


def test_the_server_answers_a_client(tmp_path):
    (tmp_path / "lib.diag").write_text("space X, Y\nkernel noise : X -> Y\n")
    uri = (tmp_path / "a.diag").as_uri()
    text = 'import "lib.diag"\ncheck noise ; discard == discard\nlet 𝔸e\u0301=nosie\n'
    here = types.TextDocumentIdentifier(uri)

    async def talk():
        client, published = LanguageClient("test", "1"), asyncio.Queue()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: published.put_nowait(params.diagnostics)
        )
        await client.start_io(sys.executable, "-m", "diagrammar", "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        item = types.TextDocumentItem(uri, "diag", 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        (slip,) = await published.get()
        assert "did you mean `noise`" in slip.message
        assert slip.range == types.Range(types.Position(2, 9), types.Position(2, 14))

        on_noise = types.Position(1, 8)
        hover = await client.text_document_hover_async(types.HoverParams(here, on_noise))
        assert "kernel noise : X -> Y" in hover.contents.value
        assert "true" in hover.contents.value
        home = await client.text_document_definition_async(types.DefinitionParams(here, on_noise))
        assert (home.uri, home.range.start) == (
            (tmp_path / "lib.diag").as_uri(),
            types.Position(1, 7),
        )
        items = await client.text_document_completion_async(types.CompletionParams(here, on_noise))
        assert {"noise", "kernel", "deterministic", "check"} <= {item.label for item in items}
        colours = await client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(here)
        )
        assert list(colours.data[:15]) == [0, 0, 6, 0, 0, 0, 7, 10, 2, 0, 1, 0, 5, 0, 0]
        options = types.FormattingOptions(2, True)
        (edit,) = await client.text_document_formatting_async(
            types.DocumentFormattingParams(here, options)
        )
        assert " = nosie" in edit.new_text

        change = types.TextDocumentContentChangeWholeDocument("check a |- a\ncheck a |- b")
        newer = types.VersionedTextDocumentIdentifier(2, uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(newer, [change]))
        (failure,) = await published.get()
        assert (failure.range.start.line, failure.message.startswith("false")) == (1, True)
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()

    asyncio.run(asyncio.wait_for(talk(), 120))


def test_the_server_follows_edits_whatever_the_uri_escapes(tmp_path):
    folders = ["my notes", "c:", "Zürich", "100%25"]

    async def talk():
        client, published = LanguageClient("test", "1"), asyncio.Queue()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: published.put_nowait((params.uri, len(params.diagnostics)))
        )
        await client.start_io(sys.executable, "-m", "diagrammar", "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        for folder in map(tmp_path.joinpath, folders):
            folder.mkdir()
            (folder / "lib.diag").write_text("space X\n")
            uri, text = (folder / "a.diag").as_uri(), 'import "lib.diag"\nkernel k : X\n'
            item = types.TextDocumentItem(uri, "diag", 1, text)
            client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            assert await published.get() == (uri, 0)
            change = types.TextDocumentContentChangeWholeDocument(text + "check a |- b")
            newer = types.VersionedTextDocumentIdentifier(2, uri)
            client.text_document_did_change(types.DidChangeTextDocumentParams(newer, [change]))
            assert await published.get() == (uri, 1)
            here = types.TextDocumentIdentifier(uri)
            client.text_document_did_close(types.DidCloseTextDocumentParams(here))
            assert await published.get() == (uri, 0)
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()

    asyncio.run(asyncio.wait_for(talk(), 120))


def test_the_magic_runs_in_a_real_kernel():
    cells = [
        "%load_ext diagrammar",
        "%%diag\nspace Bit = {0, 1}\nkernel fair : Bit = {0: 1/2, 1: 1/2}",
        "%%diag found\ncheck H(fair) == 1\ndraw fair ; copy",
        "found['fair']",
        "found.prove('a |- a')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(notebook, timeout=120, kernel_name="python3").execute()
    checked, diagram, verdict = (cell.outputs[0].data for cell in notebook.cells[2:])
    assert 'badge true"' in checked["text/html"]
    assert "<svg" in checked["text/html"]
    assert diagram["image/svg+xml"].startswith("<svg")
    assert "true" in verdict["text/html"]


@pytest.mark.parametrize("cell_id", ["first", None])
def test_a_cell_run_again_replaces_what_it_declared(cell_id):
    cells = Cells()
    cells.run("word Ada : np", cell_id)
    cells.run("word Ada : s", cell_id)
    _, outcomes = cells.run('check "Ada" |- s\nrefute "Ada" |- np')
    assert [outcome.status for outcome in outcomes] == ["holds", "holds"]


def test_a_shown_value_keeps_its_proviso():
    text = "param a in [0, 1]\nshow 1/a"
    _, (result,) = Cells().run(text)
    assert "a != 0" in result.proviso
    analysis = Analysis(source_of(text, "test"))
    list(analysis.run())
    assert analysis.hover(len(text) - 4).endswith(result.proviso)
    assert result.proviso in html.unescape(re.sub("<.*?>", "", outcomes_html([result])))
