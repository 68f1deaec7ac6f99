"""Notes as one HTML page that needs no other file and no network."""

from __future__ import annotations

import base64
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from diagrammar.grammar.highlighting import highlighted
from diagrammar.render.formula import formula
from diagrammar.render.svg import escape
from diagrammar.teaching.notes.elements import Element, Notes, Writer
from diagrammar.teaching.notes.reading import IMAGE_TYPES


@cache
def asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


def to_html(notes: Notes, slides: bool = False) -> str:
    return page(notes.title, content(notes, slides), slides)


def page(title: str, body: str, slides: bool = False, script: str = "") -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>\n{asset('page.css')}{asset('blocks.css')}</style>\n</head>\n"
        f'<body class="diagrammar{" slides" if slides else ""}">\n<main>\n{body}\n</main>\n'
        f"<script>\n{asset('page.js')}{script}</script>\n</body>\n</html>\n"
    )


def content(notes: Notes, slides: bool = False) -> str:
    writer = HtmlWriter()
    byline = f'<p class="byline">{escape(notes.byline)}</p>' if notes.byline else ""
    header = f"<header><h1>{writer.all(notes.shown_title)}</h1>{byline}</header>"
    if not slides:
        return f"{header}\n{writer.page(notes.body)}"
    pages = [writer.page([head, *rest] if head else rest) for head, rest in notes.slides()]
    return "\n".join(f"<section>{slide}</section>" for slide in [header, *pages])


class HtmlWriter(Writer):
    def __init__(self) -> None:
        self.footnotes: list[Element] = []
        self.written = 0

    def page(self, elements: Iterable[Element]) -> str:
        """With its footnotes below. A footnote may add another as it is written."""
        body, first, items = self.blocks(elements), self.written + 1, []
        while self.written < len(self.footnotes):
            self.written += 1
            items.append(
                self._tag("li", self.footnotes[self.written - 1], f' id="n{self.written}"')
            )
        below = f'\n<ol class="footnotes" start="{first}">{"".join(items)}</ol>'
        return body + below * bool(items)

    def blocks(self, elements: Iterable[Element]) -> str:
        return self.all(elements, "\n")

    def _tag(self, tag: str, element: Element, attributes: str = "") -> str:
        return f"<{tag}{attributes}>{self.all(element.children)}</{tag}>"

    def heading(self, element: Element) -> str:
        return self._tag(f"h{element.data}", element)

    def paragraph(self, element: Element) -> str:
        return self._tag("p", element)

    def bullets(self, element: Element) -> str:
        return self._tag("ul", element)

    def numbered(self, element: Element) -> str:
        return self._tag("ol", element, f' start="{int(element.data)}"')

    def item(self, element: Element) -> str:
        return self._tag("li", element)

    def quote(self, element: Element) -> str:
        return self._tag("blockquote", element)

    def rule(self, element: Element) -> str:
        return "<hr>"

    def listing(self, element: Element) -> str:
        return f"<pre>{escape(element.text)}</pre>"

    def table(self, element: Element) -> str:
        rows = []
        for number, row in enumerate(element.children):
            tag = "td" if number else "th"
            cells = zip(row.children, element.data, strict=False)
            rows.append("".join(self._tag(tag, cell, f' class="{side}"') for cell, side in cells))
        return f'<div class="scroll"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>'

    def display_math(self, element: Element) -> str:
        return f'<span class="display scroll">{formula(element.text, True).svg}</span>'

    def aside(self, element: Element) -> str:
        title, *rest = element.children
        heading = self._tag("p", title, ' class="kind"')
        return f'<aside class="{element.data}">{heading}{self.blocks(rest)}</aside>'

    def block(self, element: Element) -> str:
        return self._tag("div", element, f' class="block{" listed" if element.data else ""}"')

    def source(self, element: Element) -> str:
        pieces = (
            f'<span class="{role}">{escape(text)}</span>' if role else escape(text)
            for role, text in highlighted(element.text)
        )
        return f'<pre class="source">{"".join(pieces)}</pre>'

    def verdict(self, element: Element) -> str:
        truth, passed = element.data
        badge = f'<span class="badge {truth}">{truth}</span>'
        subject = f"<code>{escape(element.text)}</code> " if element.text else ""
        reason = self._tag("span", element, ' class="reason"')
        return f'<div class="verdict{"" if passed else " failed"}">{badge} {subject}{reason}</div>'

    def value(self, element: Element) -> str:
        subject = f"<code>{escape(element.text)}</code> " if element.text else ""
        sign = "= " if element.children[0].kind in ("math", "code") else ""
        return f'<div class="value">{subject}{sign}{self.all(element.children)}</div>'

    def proof(self, element: Element) -> str:
        return (
            f'<details class="proof"{" open" if element.data else ""}>'
            f"<summary>{escape(element.text)}</summary>{self._tag('ol', element)}</details>"
        )

    def step(self, element: Element) -> str:
        reason = f' <span class="reason">{escape(element.text)}</span>' if element.text else ""
        return f"<li>{self.all(element.children)}{reason}</li>"

    def figure(self, element: Element) -> str:
        return f"<figure>{element.data.svg()}</figure>"

    def fault(self, element: Element) -> str:
        return f'<span class="fault" role="alert">{escape(element.text)}</span>'

    def text(self, element: Element) -> str:
        return escape(element.text)

    def emphasis(self, element: Element) -> str:
        return self._tag("em", element)

    def strong(self, element: Element) -> str:
        return self._tag("strong", element)

    def code(self, element: Element) -> str:
        return f"<code>{escape(element.text)}</code>"

    def link(self, element: Element) -> str:
        return self._tag("a", element, f' href="{escape(element.data)}"')

    def image(self, element: Element) -> str:
        kind = IMAGE_TYPES[element.data.suffix.lower()]
        data = base64.b64encode(element.data.read_bytes()).decode()
        return f'<img alt="{escape(element.text)}" src="data:image/{kind};base64,{data}">'

    def math(self, element: Element) -> str:
        return formula(element.text).svg

    def footnote(self, element: Element) -> str:
        self.footnotes.append(element)
        return f'<sup><a href="#n{len(self.footnotes)}">{len(self.footnotes)}</a></sup>'

    def line_break(self, element: Element) -> str:
        return "<br>"
