"""Reads notes, and runs their `diag` blocks and quoted values in one scope, in order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it.tree import SyntaxTreeNode

from diagrammar import limits
from diagrammar.document import session
from diagrammar.document.results import Result
from diagrammar.document.scope import Scope
from diagrammar.errors import InputError, LimitError, Source, Span, did_you_mean
from diagrammar.files import read_source
from diagrammar.grammar.parser import parse_expression
from diagrammar.grammar.tokens import statements
from diagrammar.render.formula import formula
from diagrammar.teaching.notes import exhibits
from diagrammar.teaching.notes.elements import Element, Notes
from diagrammar.teaching.notes.markdown import markdown

BLOCK_OPTIONS = ("hide", "silent", "brief", "worked", "fails")
ASIDES = ("exercise", "solution", "instructor", "note", "definition", "theorem", "example")
IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}

_FOR_INSTRUCTORS = ("solution", "instructor")
_SAME_SHAPE = {
    "paragraph": "paragraph", "blockquote": "quote", "bullet_list": "bullets", "list_item": "item",
    "em": "emphasis", "strong": "strong", "hr": "rule", "hardbreak": "line_break", "tr": "row",
    "th": "cell", "td": "cell",
}  # fmt: skip
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_DECIMALS = re.compile(r"\|\s*(\d{1,2})\s*$")

OnStart = Callable[[Span], None] | None


def read_notes(path: Path, instructor: bool = False, on_start: OnStart = None) -> Notes:
    return notes_of(read_source(path), instructor, on_start)


def notes_of(source: Source, instructor: bool = False, on_start: OnStart = None) -> Notes:
    """Markdown, or with a name that ends in `.diag`, statements whose comments are the prose."""
    reader = _Reader(source, instructor, on_start)
    notes = reader.notes
    if source.name.lower().endswith(".diag"):
        for is_prose, text, line in _passages(source):
            notes.body += reader.prose(text, line) if is_prose else reader.block(text, line, [])
    else:
        notes.body += reader.prose(source.text, source.first_line)
    titles = [element for element in notes.body if element.kind == "heading" and element.data == 1]
    if not notes.title and len(titles) == 1 and titles[0] is notes.body[0]:
        notes.title = notes.body.pop(0).plain_text()
    notes.title = notes.title or Path(source.name).stem
    return notes


def _passages(source: Source) -> Iterator[tuple[bool, str, int]]:
    """Runs of whole-line comments between statements, and the runs of source between those."""
    inside = {
        line for tokens in statements(source) for line in range(tokens[0].line, tokens[-1].line + 1)
    }
    run: list[str] = []
    was_prose, start = False, source.first_line
    for number, line in enumerate(source.text.split("\n"), source.first_line):
        is_prose = number not in inside if line.strip() else was_prose
        if is_prose != was_prose:
            yield was_prose, "\n".join(run), start
            run, was_prose, start = [], is_prose, number
        run.append(re.sub(r"^\s*# ?", "", line) if is_prose else line)
    yield was_prose, "\n".join(run), start


class _Reader:
    def __init__(self, source: Source, instructor: bool, on_start: OnStart) -> None:
        self.source, self.instructor, self.on_start = source, instructor, on_start
        self.scope = Scope()
        self.notes = Notes("", inputs=self.scope.files)
        self.scope.files += [source.path] if source.path else []
        self.exercises = 0
        self.first_line = self.line = 1

    def prose(self, text: str, first_line: int) -> list[Element]:
        self.first_line = first_line
        return self.inside(SyntaxTreeNode(markdown().parse(text)))

    def inside(self, node: SyntaxTreeNode) -> list[Element]:
        elements: list[Element] = []
        for child in node.children:
            if child.map:
                self.line = self.first_line + child.map[0]
            try:
                elements += self.convert(child)
            except InputError as error:
                error.at = error.at or self.locate(child.content)
                elements += self.fault(error)
        return elements

    def fault(self, outcome: session.Outcome) -> list[Element]:
        self.notes.outcomes.append(outcome)
        self.notes.faults.append(outcome)
        return [*exhibits.exhibits(outcome)]

    def locate(self, text: str) -> Span:
        """Where a piece of the current paragraph stands in the file."""
        line_start = self.source.line_starts[self.line - self.source.first_line]
        text = text.strip().partition("\n")[0]
        start = max(self.source.text.find(text, line_start), line_start)
        return Span(self.source, start, start + len(text))

    def convert(self, node: SyntaxTreeNode) -> list[Element]:
        match node.type:
            case "paragraph" if node.children[0].content == ":::":
                return []
            case kind if kind in _SAME_SHAPE:
                return [Element(_SAME_SHAPE[kind], self.inside(node))]
            case "inline" | "thead" | "tbody":
                return self.inside(node)
            case "softbreak":
                return [Element("text", text=" ")]
            case "html_inline" | "html_block":
                text = [Element("text", text=_COMMENT.sub("", node.content))]
                if not text[0].text.strip():
                    return []
                return [Element("paragraph", text)] if node.block else text
            case "heading":
                return [Element("heading", self.inside(node), data=int(node.tag[1]))]
            case "ordered_list":
                return [Element("numbered", self.inside(node), data=node.attrs.get("start", 1))]
            case "table":
                styles = [str(cell.attrs.get("style", "left")) for cell in node[0][0].children]
                aligned = [style.removeprefix("text-align:") for style in styles]
                return [Element("table", self.inside(node), data=aligned)]
            case "link":
                return [Element("link", self.inside(node), data=str(node.attrs["href"]))]
            case "image":
                path = self.image(str(node.attrs["src"]))
                return [Element("image", text=node.content, data=path, at=self.locate(path.name))]
            case "code_inline":
                return [Element("code", text=node.content)]
            case "fence" if node.info.lower().split()[:1] == ["diag"]:
                return self.block(node.content, self.line + 1, node.info.lower().split()[1:])
            case "fence" | "code_block":
                return [Element("listing", text=node.content.rstrip("\n"))]
            case "math_inline" | "math_inline_double" | "math_block":
                latex, displayed = node.content.strip(), node.type != "math_inline"
                formula(latex, displayed)  # An unknown command is an error in every format.
                return [Element("display_math" if displayed else "math", text=latex)]
            case "quoted_value":
                return self.quoted_value(node.content)
            case "container_aside":
                return self.aside(node)
            case "front_matter":
                fields = dict(re.findall(r"^(\w+):\s*[\"']?(.*?)[\"']?\s*$", node.content, re.M))
                self.notes.title = fields.get("title", "")
                self.notes.byline = ", ".join(fields[k] for k in ("author", "date") if k in fields)
                return []
        return [Element("text", text=node.content)]

    def image(self, address: str) -> Path:
        if urlsplit(address).scheme:
            hint = "save it beside the notes, so that they work offline"
            raise InputError("an image must be a local file", self.locate(address), hint)
        path = (self.source.path.parent if self.source.path else Path()) / unquote(address)
        self.scope.files.append(path)
        if path.suffix.lower() not in IMAGE_TYPES or not path.is_file():
            raise InputError(f"there is no PNG, JPEG or SVG file {path}", self.locate(address))
        if path.stat().st_size > limits.FILE_BYTES:
            raise LimitError(f"{path} passes the limit of {limits.FILE_BYTES:,} bytes")
        return path

    def aside(self, node: SyntaxTreeNode) -> list[Element]:
        written, _, title = node.info.strip().partition(" ")
        kind = written.lower()
        if kind not in ASIDES:
            hint = did_you_mean(kind, ASIDES) or f"the kinds are {', '.join(ASIDES)}"
            raise InputError(f"unknown kind of box `{written}`", self.locate(written), hint)
        self.exercises += kind == "exercise"
        heading = f"Exercise {self.exercises}" if kind == "exercise" else kind.capitalize()
        exercises, content = self.exercises, self.inside(node)
        if kind in _FOR_INSTRUCTORS:
            self.exercises = exercises
            if not self.instructor:
                return []
        return [Element("aside", content, f"{heading} ({title})" if title else heading, kind)]

    def block(self, text: str, line: int, options: list[str]) -> list[Element]:
        for option in options:
            if option not in BLOCK_OPTIONS:
                hint = did_you_mean(option, BLOCK_OPTIONS) or f"use {', '.join(BLOCK_OPTIONS)}"
                raise InputError(f"unknown option `{option}`", self.locate(option), hint)
        source = Source(self.source.name, text, self.source.path, line)
        outcomes = [*map(exhibits.laid_out, session.run(source, self.scope, self.on_start))]
        faults = [o for o in outcomes if not (isinstance(o, Result) and o.passed)]
        if "fails" not in options:
            self.notes.outcomes += outcomes
            self.notes.faults += faults
        elif not faults:
            raise InputError("this block is marked `fails`, but it passes", self.locate("fails"))
        if "silent" in options:
            outcomes, options = faults, ["hide"]
        block = exhibits.block(source, outcomes, options)
        return [block] if block.children else []

    def quoted_value(self, written: str) -> list[Element]:
        at = self.locate(written)
        decimals = _DECIMALS.search(written)
        expression = " " * (at.column - 1) + _DECIMALS.sub("", written).strip()
        source = Source(self.source.name, expression, self.source.path, at.line)
        result = session.run_statement(parse_expression(source, "show"), self.scope)
        assert result is not None
        if result.display is None:
            return self.fault(result)
        if decimals is None:
            return [exhibits.inline_value(result.display)]
        if result.display.number is None:
            raise InputError("only one finite number can be rounded", at, "remove the `| N`")
        return [Element("math", text=f"{result.display.number:.{decimals[1]}f}")]
