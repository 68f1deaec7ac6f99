"""LaTeX mathematics as outlines, through ziamath. No TeX is run."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from diagrammar.errors import InputError, LimitError
from diagrammar.render.glyphs import Command, Outline
from diagrammar.render.labels import Label
from diagrammar.render.svg import escape, label_markup

FORMULA_CHARACTERS = 20_000


class Formula(NamedTuple):
    """Sizes are in ems. `depth` is how far the picture reaches below the baseline."""

    svg: str
    width: float
    height: float
    depth: float


@lru_cache(maxsize=4096)
def formula(latex: str, display: bool = False, colour: str = "currentColor") -> Formula:
    """An SVG that sits on the baseline of HTML text, and takes its size and colour."""
    label = typeset(latex, display)
    width, height, depth = label.width + 0.6, label.height + 0.6, label.descent + 0.3
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(latex)}" '
        f'width="{width / 10:.3f}em" height="{height / 10:.3f}em" '
        f'viewBox="0 0 {width:.2f} {height:.2f}" style="vertical-align:{-depth / 10:.3f}em">'
        f"{label_markup(label, 0.3, height - depth, escape(colour))}</svg>"
    )
    return Formula(svg, width / 10, height / 10, depth / 10)


def typeset(latex: str, display: bool = False) -> Label:
    """Any formula as a label, which TikZ draws as outlines. `labels.latex` keeps the source."""
    if len(latex) > FORMULA_CHARACTERS:
        raise LimitError(f"the formula passes the limit of {FORMULA_CHARACTERS:,} characters")
    if not latex.strip():
        return Label("", "", (), 0, 0, 0)
    import ziamath
    from ziamath.tex import tex2mml

    ziamath.config.svg2 = False  # plain paths, with no ids
    try:
        mathml = tex2mml(_plain_texts(latex), inline=not display)
        unknown = re.search(r"<m[io][^>]*>(\\[A-Za-z]+)<", mathml)
        math = ziamath.Math(mathml, size=10, margin=0)
        picture = math.svgxml()
    except Exception as error:  # the two libraries share no base class for bad formulas
        cause = re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        hint = cause if type(error).__module__.startswith("latex2mathml") else "check its arguments"
        raise InputError(f"cannot typeset `{latex[:80]}`", hint=hint) from None
    if unknown:
        raise InputError(f"unknown LaTeX command `{unknown[1]}`")
    commands: list[Command] = []
    for element in picture.iter():
        if element.tag == "path" and "stroke" not in element.attrib:
            for letter, numbers in re.findall(r"([MLQC])([^A-Z]*)", element.attrib["d"]):
                values = numbers.replace(",", " ").split()
                commands.append((letter, *(round(100 * float(value)) for value in values)))
        elif element.tag == "rect" and "stroke" not in element.attrib:
            x, y, w, h = (
                round(100 * float(element.attrib[k])) for k in ("x", "y", "width", "height")
            )
            commands += [("M", x, y), ("L", x + w, y), ("L", x + w, y + h), ("L", x, y + h)]
    xs = [x / 100 for command in commands for x in command[1::2]] or [0]
    ys = [y / 100 for command in commands for y in command[2::2]] or [0]
    left = min(0, *xs)
    parts = ((Outline(tuple(commands)), -100 * left, 0.0),)
    return Label(latex, None, parts, max(xs) - left + 0.3, max(0, -min(ys)), max(0, *ys))


_ESCAPED = re.compile(
    r"\\text(backslash|asciicircum|asciitilde|less|greater|bar)\{\}|\\([&%$#_{}])|([<>&])"
)
_CHARACTERS = dict(
    zip(
        ["backslash", "asciicircum", "asciitilde", "less", "greater", "bar"], "\\^~<>|", strict=True
    )
)


def _plain_texts(latex: str) -> str:
    """Undo TeX's escapes inside `\\text{…}`, which the converter would print as they stand."""

    def entity(escaped: re.Match[str]) -> str:
        return f"&#x{ord(escaped[2] or escaped[3] or _CHARACTERS[escaped[1]]):05X};"

    def plain(found: re.Match[str]) -> str:
        return f"{found[1]}{{{_ESCAPED.sub(entity, found[2])}}}" if found[2] else "{}"

    return re.sub(r"(\\text(?:rm|it|bf|sf|tt)?)\{((?:\\[a-z]+\{\}|\\.|[^{}\\])*)\}", plain, latex)
