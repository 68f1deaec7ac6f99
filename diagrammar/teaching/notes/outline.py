"""Settles what is a comment and what lies in which `:::` box, before Markdown is parsed.

CommonMark ends a comment at a blank line, and a box at the first `:::` or where a list ends. Each
would show students the rest. Here a comment runs to its `-->`, and boxes nest like brackets.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from diagrammar.errors import InputError, LimitError, Source, Span
from diagrammar.grammar.tokens import statements
from diagrammar.teaching.notes.markdown import CODE_SPAN, fence_words, parsed, with_bars_hidden

BOX_NESTING = 20

_LEAD = r"[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)*"
_FENCE = re.compile(rf"{_LEAD}(`{{3,}}(?!.*`)|~{{3,}})(.*)")
_MARKER = re.compile(rf"({_LEAD}):{{3,}}(.*)")
_COMMENT = re.compile(rf"\\.|{CODE_SPAN}|(?P<comment><!--)")
# No-break and zero-width spaces, which would turn a box or a fence into plain text.
_PASTED_INDENT = re.compile(r"^(?:[^\S\n]|[\u200b\ufeff])++(?=:::|```|~~~)", re.MULTILINE)
_STATEMENTS = "`" * 12


class Line(NamedTuple):
    """`number` is its place in the file."""

    number: int
    text: str


def outline(source: Source) -> tuple[SyntaxTreeNode, list[int]]:
    """The Markdown's tree, and the file's number for each line that the tree counts."""
    text = _PASTED_INDENT.sub(lambda found: re.sub(r"[^\t]", " ", found[0]), source.text)
    lines = [*map(Line._make, enumerate(text.split("\n"), source.first_line))]
    blocks: set[int] = set()
    if source.name.lower().endswith(".diag"):
        lines = [*_as_markdown(source, lines)]
        blocks = {line.number for line in lines if line.text == f"{_STATEMENTS}diag"}
    scanner = _Scanner(source, lines)
    lines = [*scanner.lines()]
    tree = parsed("\n".join(line.text for line in lines))
    numbers = [line.number for line in lines]
    nodes = [(node.type, node.map) for node in tree.walk() if not node.is_root and node.map]
    boxes = {(start, end) for kind, (start, end) in nodes if kind == "container_aside"}
    for start, _ in sorted(boxes ^ scanner.boxes):
        hint = "indent both `:::` alike, and the lines between them at least as far"
        raise InputError("it is not clear where this box ends", _at(source, numbers[start]), hint)
    fences = {numbers[start] for kind, (start, _) in nodes if kind == "fence"}
    for number in sorted((blocks | scanner.blocks) - fences):
        hint = "indent it less, or close the fence or comment that is open before it"
        raise InputError("this block would not be checked", _at(source, number), hint)
    return tree, numbers


def _at(source: Source, number: int) -> Span:
    start = source.line_starts[number - source.first_line]
    return Span(source, start, start + len(source.text[start:].partition("\n")[0]))


def _as_markdown(source: Source, lines: list[Line]) -> Iterator[Line]:
    """Whole-line comments between statements are the prose, and the rest is fenced."""
    inside = {
        line for tokens in statements(source) for line in range(tokens[0].line, tokens[-1].line + 1)
    }
    fenced = False
    for number, text in lines:
        if text.strip() and fenced != (number in inside):
            fenced = not fenced
            yield Line(number - 1, _STATEMENTS + "diag" * fenced)
        yield Line(number, text if fenced else re.sub(r"^\s*#\s*~{4,}\s*$|^\s*# ?", "", text))
    if fenced:
        yield Line(lines[-1].number, _STATEMENTS)


class _Scanner:
    """`boxes` pairs the positions of the `:::` lines given, and `blocks` numbers `diag` fences."""

    def __init__(self, source: Source, lines: Iterable[Line]) -> None:
        self.source, self.rest = source, iter(lines)
        self.boxes: set[tuple[int, int]] = set()
        self.blocks: set[int] = set()

    def lines(self) -> Iterator[Line]:
        """With more colons on outer boxes, which is how the parser tells their ends apart."""
        opened: list[tuple[int, int]] = []
        for position, (is_code, (number, text)) in enumerate(self._without_comments()):
            if is_code or not (marker := _MARKER.fullmatch(text)):
                yield Line(number, text if is_code else with_bars_hidden(text))
                continue
            words = " ".join(marker[2].split()).strip(": ")
            if not words and not opened:
                hint = "a box starts with a line such as `::: solution`"
                raise InputError("this `:::` closes no box", _at(self.source, number), hint)
            if not words:
                self.boxes.add((opened.pop()[0], position))
            if len(opened) == BOX_NESTING:
                message = f"boxes pass the limit of {BOX_NESTING} deep"
                raise LimitError(message, _at(self.source, number))
            yield Line(number, f"{marker[1]}{':' * (3 + BOX_NESTING - len(opened))} {words}")
            opened += [(position, number)] * bool(words)
        if opened:
            raise self._unclosed("box", opened[-1][1], "a line `:::`")

    def _without_comments(self) -> Iterator[tuple[bool, Line]]:
        """Each line, after whether it is fenced code."""
        for line in self.rest:
            line = self._uncommented(line)
            fence = _FENCE.fullmatch(line.text)
            yield bool(fence), line
            if not fence:
                continue
            if fence_words(fence[2])[:1] == ["diag"]:
                self.blocks.add(line.number)
            for code in self.rest:
                yield True, code
                mark = code.text.lstrip(" \t>").rstrip()
                if mark.startswith(fence[1]) and len(set(mark)) == 1:
                    break
            else:
                raise self._unclosed("block", line.number, f"a line {fence[1]}")

    def _uncommented(self, line: Line) -> Line:
        """Takes as many more lines as its comments cover."""
        (number, text), start = line, 0
        while found := _COMMENT.search(text, start):
            start = found.end()
            if found["comment"]:
                start = found.start()
                before, last = text[:start], Line(number, text[start + 2 :])
                while "-->" not in last.text:
                    if (last := next(self.rest, line)) is line:
                        raise self._unclosed("comment", number, "`-->`")
                after = last.text.partition("-->")[2]
                if before.strip():
                    text = before + after
                else:
                    number, text = last.number, before + after.lstrip()
        return Line(number, text)

    def _unclosed(self, what: str, number: int, end: str) -> InputError:
        at = _at(self.source, number)
        return InputError(f"this {what} is never closed", at, f"end it with {end}")
