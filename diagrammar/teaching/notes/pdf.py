"""Notes as PDF, through typst. All of a user's text reaches it inside string literals."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from diagrammar.errors import InputError
from diagrammar.grammar.highlighting import highlighted
from diagrammar.render.formula import formula
from diagrammar.teaching.notes.elements import Element, Notes, Writer
from diagrammar.teaching.notes.html import asset

_LEADS = ("paragraph", "source", "verdict")
_LED = ("block", "figure", "table", "value", "verdict", "proof")
_UNBROKEN_ROWS = 20
_SPECIAL = re.compile(r'[\\"\x00-\x1f\x7f]')
# Typst's own fonts have Latin, Greek, Cyrillic and the mathematical signs.
_BEYOND_OWN_FONTS = re.compile("[\u0530-\u1dff\u2e80-\U0010ffff]")


def _string(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", text) + '"'


def to_pdf(notes: Notes, slides: bool = False) -> bytes:
    import typst

    writer = _TypstWriter(zoom=1.5 if slides else 1)
    if slides:
        pages = [writer.blocks([head, *rest] if head else rest) for head, rest in notes.slides()]
        body = "".join(f"\n#pagebreak()\n{page}\n" for page in pages)
    else:
        body = writer.blocks(notes.body)
    titles = f"{_string(notes.title)}, [{writer.all(notes.shown_title)}]"
    settings = f"{titles}, {_string(notes.byline)}, {str(slides).lower()}"
    source = f"{asset('notes.typ')}\n#show: notes.with({settings})\n\n{body}"
    with TemporaryDirectory() as folder:
        for content, name in writer.files.items():
            Path(folder, name).write_bytes(content)
        main = Path(folder, "notes.typ")
        main.write_text(source, encoding="utf-8")
        try:
            pdf = typst.compile(main, ignore_system_fonts=not _BEYOND_OWN_FONTS.search(source))
        except typst.TypstError as error:
            raise InputError(f"cannot make the PDF: {error}", hint="check its images") from None
    assert isinstance(pdf, bytes)
    return pdf


class _TypstWriter(Writer):
    def __init__(self, zoom: float) -> None:
        self.zoom = zoom
        self.files: dict[bytes, str] = {}

    def blocks(self, elements: Iterable[Element]) -> str:
        """What leads into a figure, a table or a result stays on its page."""
        pairs = pairwise([*elements, Element("rule")])
        return "\n\n".join(
            f"#block(sticky: true, width: 100%)[{self.write(this)}]"
            if this.kind in _LEADS and following.kind in _LED
            else self.write(this)
            for this, following in pairs
        )

    def _file(self, content: bytes, suffix: str = ".svg") -> str:
        return _string(self.files.setdefault(content, f"{len(self.files)}{suffix}"))

    def _each(self, elements: Iterable[Element]) -> str:
        return "".join(f"[{self.write(element)}], " for element in elements)

    def heading(self, element: Element) -> str:
        return f"#heading(level: {element.data})[{self.all(element.children)}]"

    def paragraph(self, element: Element) -> str:
        return self.all(element.children)

    cell = paragraph

    def bullets(self, element: Element) -> str:
        return f"#list({self._each(element.children)})"

    def numbered(self, element: Element) -> str:
        return f"#enum(start: {int(element.data)}, {self._each(element.children)})"

    def item(self, element: Element) -> str:
        return self.blocks(element.children)

    def block(self, element: Element) -> str:
        return f"{self.item(element)}\n\n#v(1.2em, weak: true)"

    def quote(self, element: Element) -> str:
        return f"#quote(block: true)[{self.blocks(element.children)}]"

    def rule(self, element: Element) -> str:
        return "#line(length: 100%, stroke: 0.4pt)"

    def _lines(self, pieces: Iterable[tuple[str, str]]) -> str:
        parts = (
            f'#tint("{role}", {_string(text)})' if role else f"#{_string(text)}"
            for role, text in pieces
        )
        return f"#listing[{''.join(parts)}]"

    def listing(self, element: Element) -> str:
        return self._lines([("", element.text.expandtabs(4))])

    def source(self, element: Element) -> str:
        return self._lines(highlighted(element.text.expandtabs(4)))

    def table(self, element: Element) -> str:
        header, *rows = (self._each(row.children) for row in element.children)
        shape = f"columns: {len(element.data)}, align: ({', '.join(element.data)},)"
        table = f"table({shape}, table.header({header}), {''.join(rows)})"
        return f"#block(breakable: {str(len(rows) > _UNBROKEN_ROWS).lower()}, {table})"

    def display_math(self, element: Element) -> str:
        return f"#align(center)[{self._formula(element.text, True)}]"

    def aside(self, element: Element) -> str:
        title, *rest = element.children
        return f'#aside("{element.data}", [{self.write(title)}])[{self.blocks(rest)}]'

    def _subject(self, element: Element) -> str:
        return f"{self.code(element)} " if element.text else ""

    def verdict(self, element: Element) -> str:
        reason = f"#remark[{self.all(element.children)}]"
        return f'#result[#badge("{element.data[0]}") #h(0.3em) {self._subject(element)}{reason}]'

    def value(self, element: Element) -> str:
        sign = '#"= "' if element.children[0].kind in ("math", "code") else ""
        subject = self._subject(element)
        if subject and not sign:
            subject = f"#block(sticky: true, above: 1.2em, below: 0.4em)[{subject}]"
        return f"#result[{subject}{sign}{self.all(element.children)}]"

    def proof(self, element: Element) -> str:
        return f"#proof({_string(element.text)}, {self._each(element.children)})"

    def step(self, element: Element) -> str:
        reason = f" #h(1em) #remark({_string(element.text)})" if element.text else ""
        return self.all(element.children) + reason

    def figure(self, element: Element) -> str:
        path = self._file(element.data.svg().encode())
        return f"#fitted({path}, {_string(element.data.description)}, zoom: {self.zoom})"

    def fault(self, element: Element) -> str:
        return f"#text(fill: red.darken(30%))[{self.code(element)}]"

    def text(self, element: Element) -> str:
        return f"#{_string(element.text)}"

    def emphasis(self, element: Element) -> str:
        return f"#emph[{self.all(element.children)}]"

    def strong(self, element: Element) -> str:
        return f"#strong[{self.all(element.children)}]"

    def code(self, element: Element) -> str:
        return f"#mono({_string(element.text)})"

    def link(self, element: Element) -> str:
        text = self.all(element.children)
        return f"#link({_string(element.data)})[{text}]" if element.data else text

    def image(self, element: Element) -> str:
        path = self._file(element.data.read_bytes(), element.data.suffix.lower())
        return f"#fitted({path}, {_string(element.text)})"

    def math(self, element: Element) -> str:
        return self._formula(element.text, False)

    def _formula(self, latex: str, displayed: bool) -> str:
        picture = formula(latex, displayed, "#000000")
        path = self._file(picture.svg.encode())
        return f"#formula({path}, {picture.width:.3f}, {picture.depth:.3f}, {_string(latex)})"

    def footnote(self, element: Element) -> str:
        return f"#footnote[{self.item(element)}]"

    def line_break(self, element: Element) -> str:
        return "#linebreak()"
