"""The language server: diagnostics, hover, completion, definitions, colours and formatting."""

from __future__ import annotations

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from diagrammar.document.results import Result, Status
from diagrammar.editors.analysis import Analysis
from diagrammar.errors import InputError, Span
from diagrammar.files import source_of
from diagrammar.grammar.formatter import formatted
from diagrammar.grammar.highlighting import highlighted

_TYPING_PAUSE_SECONDS = 0.15
_ROLES = ["keyword", "comment", "string", "number"]
_SEVERITIES = {
    Status.FAILS: types.DiagnosticSeverity.Error,
    Status.UNKNOWN: types.DiagnosticSeverity.Warning,
}

server = LanguageServer("diagrammar", version("diagrammar"))
# One worker, since the provers share caches. The event loop stays free to take edits.
_worker = ThreadPoolExecutor(1)
_analyses: dict[str, tuple[Analysis, asyncio.Future[None]]] = {}


def _analysis(uri: str) -> tuple[Analysis, asyncio.Future[None]]:
    """The analysis of the text as it is now, and its run."""
    document = server.workspace.get_text_document(uri)
    path = Path(document.path) if uri.startswith("file:") else None
    source = source_of(document.source, document.filename or uri, path)
    if uri not in _analyses or _analyses[uri][0].source.text != source.text:
        analysis = Analysis(source)
        _analyses[uri] = analysis, asyncio.ensure_future(_run(uri, analysis))
    return _analyses[uri]


async def _run(uri: str, analysis: Analysis) -> None:
    def is_current() -> bool:
        return _analyses.get(uri, (None,))[0] is analysis

    await asyncio.get_running_loop().run_in_executor(
        _worker, lambda: is_current() and all(is_current() for _ in analysis.run())
    )
    if is_current():
        _publish(uri, [d for o in analysis.outcomes if (d := _diagnostic(uri, analysis, o))])


async def _checked(uri: str) -> Analysis:
    analysis, run = _analysis(uri)
    await asyncio.shield(run)
    return analysis


def _publish(uri: str, diagnostics: list[types.Diagnostic]) -> None:
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))


def _diagnostic(
    uri: str, analysis: Analysis, outcome: Result | InputError
) -> types.Diagnostic | None:
    if isinstance(outcome, Result):
        if outcome.passed:
            return None
        at, severity = outcome.statement, _SEVERITIES[outcome.status]
        message = str(outcome.verdict)
    else:
        severity = types.DiagnosticSeverity.Error
        if outcome.at is not None and outcome.at.source is analysis.source:
            at, message = outcome.at, outcome.full_message
        else:
            at, message = Span(analysis.source, 0, 0), str(outcome)
    return types.Diagnostic(_range(uri, at), message, severity, source="diagrammar")


def _lines(uri: str) -> list[str]:
    """The editor's own lines. Ours have their accents composed, which moves the columns."""
    text = server.workspace.get_text_document(uri).source
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _composed_length(text: str) -> int:
    return len(unicodedata.normalize("NFC", text.removeprefix("\ufeff")))


def _range(uri: str, at: Span) -> types.Range:
    lines, codec = _lines(uri), server.workspace.position_codec

    def position(offset: int) -> types.Position:
        point = Span(at.source, offset, offset)
        line = "".join(lines[point.line - 1 : point.line])
        length = point.column - 1
        while length < len(line) and _composed_length(line[: length + 1]) < point.column:
            length += 1
        return types.Position(point.line - 1, codec.client_num_units(line[:length]))

    return types.Range(position(at.start), position(at.end))


def _offset(uri: str, analysis: Analysis, position: types.Position) -> int:
    lines, starts = _lines(uri), analysis.source.line_starts
    place = server.workspace.position_codec.position_from_client_units(lines, position)
    before = lines[place.line][: place.character]
    return starts[min(place.line, len(starts) - 1)] + _composed_length(before)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _opened_or_saved(
    params: types.DidOpenTextDocumentParams | types.DidSaveTextDocumentParams,
) -> None:
    # Any open file may import the one that was saved.
    for uri in {params.text_document.uri, *_analyses}:
        _analyses.pop(uri, None)
        _analysis(uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
async def _changed(params: types.DidChangeTextDocumentParams) -> None:
    await asyncio.sleep(_TYPING_PAUSE_SECONDS)
    # A file that has been closed meanwhile has no version.
    document = server.workspace.get_text_document(params.text_document.uri)
    if document.version == params.text_document.version:
        _analysis(document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    _analyses.pop(params.text_document.uri, None)
    _publish(params.text_document.uri, [])


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    analysis = await _checked(uri)
    offset = _offset(uri, analysis, params.position)
    text = await asyncio.get_running_loop().run_in_executor(_worker, analysis.hover, offset)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text)) if text else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: types.DefinitionParams) -> types.Location | None:
    uri = params.text_document.uri
    analysis = await _checked(uri)
    at = analysis.definition(_offset(uri, analysis, params.position))
    if at is None:
        return None
    if at.source is not analysis.source and at.source.path:
        uri = at.source.path.resolve().as_uri()
    return types.Location(uri, _range(uri, at))


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
async def _completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    uri = params.text_document.uri
    analysis = await _checked(uri)
    return [
        types.CompletionItem(text, kind=types.CompletionItemKind[kind.title()], detail=detail)
        for text, kind, detail in analysis.completions(_offset(uri, analysis, params.position))
    ]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    uri = params.text_document.uri
    source = source_of(server.workspace.get_text_document(uri).source, uri)
    try:
        return [types.TextEdit(_range(uri, Span(source, 0, len(source.text))), formatted(source))]
    except InputError:
        return None


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(_ROLES, []))
def _colours(params: types.SemanticTokensParams) -> types.SemanticTokens:
    """Five numbers a token: lines and columns since the last one, length, role and modifiers."""
    units = server.workspace.position_codec.client_num_units
    data: list[int] = []
    lines = columns = 0
    for role, text in highlighted("\n".join(_lines(params.text_document.uri))):
        if role:
            data += [lines, columns, units(text), _ROLES.index(role), 0]
            lines = columns = 0
        lines += text.count("\n")
        columns = units(text.rpartition("\n")[2]) + (0 if "\n" in text else columns)
    return types.SemanticTokens(data)
