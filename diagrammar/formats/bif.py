"""Reads a Bayesian network in the Interchange Format, BIF, and in its older spellings.

Commas and the bar are optional, and names may be quoted. In a `table`, the variable's own value
varies slowest and its last parent's fastest. Rows within 1/1000 of summing to 1 are normalised.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.errors import InputError, Source, Span, did_you_mean
from diagrammar.numbers.decimals import decimal_text
from diagrammar.semantics.finite.table import (
    FiniteSpaces,
    Table,
    check_entries,
    index_of,
    point_at,
    size,
)

ROUNDING = 1000

_QUOTED = r'"[^"\n]*+"'
# A property's text is free, so there a `//` inside a word, as in an address, starts no comment.
_PROPERTY_LINE = (
    rf"\bproperty[ \t]+(?![,|])"
    rf"(?:{_QUOTED}|\{{[^{{}};\n]*+\}}|\([^();\n]*+\)|(?!(?<=\s)//|/\*)[^;{{}}()\n])*+(?=[;}}])"
)
_COMMENT = re.compile(
    rf"{_QUOTED}|(?<![^\s;{{}}/]){_PROPERTY_LINE}|//[^\n]*|/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))",
    re.I,
)
_NAME = re.compile(r'"([^"\n]*)"|([^\s,|"]+)')
_SPACE = re.compile(r"[\s;]*")
_BLOCK = re.compile(rf'(network|variable|probability)\b((?:{_QUOTED}|[^{{}};"])*+)\{{', re.I)
_PROPERTY = rf"property\b(?:{_QUOTED}|\{{[^{{}};]*+\}}|[^;}}])*+"
_TYPE = rf'type\s+discrete\s*(?:\[\s*(\d{{1,9}})\s*\])?\s*\{{((?:{_QUOTED}|[^{{}}"])*+)\}}'
_ROW = rf'(?:(table|default)\b|\(((?:{_QUOTED}|[^)";]++)*+)\))([^;(){{}}]*+)'
_ENTRIES = {
    "network": (re.compile(_PROPERTY, re.I), "`property …;`"),
    "variable": (re.compile(f"{_TYPE}|{_PROPERTY}", re.I), "`type discrete [ 2 ] { yes, no };`"),
    "probability": (re.compile(f"{_ROW}|{_PROPERTY}", re.I), "`table …;` or `(values) …;`"),
}
_NUMBER = re.compile(
    r"[-+]?(\d{1,999}/[1-9]\d{0,999}|(\d{1,999}\.?\d{0,999}|\.\d{1,999})(e[-+]?\d{1,3})?)",
    re.A | re.I,
)

Weights = tuple[list[int], int]


class _Family(NamedTuple):
    parents: list[str]
    table: Table
    at: Span


def read_bif(source: Source) -> Wiring:
    """The network as a state, with a named wire for each variable, in the order declared."""
    return _Reader(source).network()


def _names(text: str, count: int | None = None) -> list[str]:
    """Between commas a name may have spaces, if `count` shows that they are meant."""
    names = [quoted or bare for quoted, bare in _NAME.findall(text)]
    if count is not None and len(names) != count and '"' not in text:
        phrases = [" ".join(phrase.split()) for phrase in text.split(",")]
        if len(phrases) == count and all(phrases):
            return phrases
    return names


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = _COMMENT.sub(self._blank, source.text) if "/" in source.text else source.text
        self.spaces: dict[str, FiniteSpace] = {}
        self.declared: dict[str, Span] = {}
        self.families: dict[str, _Family] = {}
        self.numbers: dict[str, tuple[int, int]] = {}
        self.rows: dict[tuple[str, ...], Weights] = {}

    def at(self, match: re.Match[str]) -> Span:
        return Span(self.source, *match.span())

    def _blank(self, match: re.Match[str]) -> str:
        if match["unclosed"] is not None:
            at = Span(self.source, match.start(), match.start() + 2)
            raise InputError("this comment is never closed", at, "end it with `*/`")
        return " " * len(match[0]) if match[0][0] == "/" else match[0]

    def network(self) -> Wiring:
        blocks = list(self._blocks())
        for word, header, entries in blocks:
            if word == "variable":
                self._variable(header, entries)
        if not self.spaces:
            raise InputError(f"{self.source.name} declares no variable", hint="is it a BIF file?")
        for word, header, entries in blocks:
            if word == "probability":
                self._probability(header, entries)
        for name, at in self.declared.items():
            if name not in self.families:
                hint = f"add `probability ( {name} ) {{ … }}`"
                raise InputError(f"the variable `{name}` has no probabilities", at, hint)
        builder, names = WiringBuilder(), dict.fromkeys(self.spaces, (0,))
        for name in self._parents_first():
            parents, table, _ = self.families[name]
            box = Box(name, table.dom, table.cod, Kind.KERNEL, table)
            (wire,) = builder.add(box, tuple([names[parent][0] for parent in parents]))
            names[name] = (wire,)
        return builder.finish([wire for (wire,) in names.values()], names)

    def _parents_first(self) -> list[str]:
        graph = {name: self.families[name].parents for name in self.spaces}
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            cycle = error.args[1]
            message = f"the variables form a cycle: {' -> '.join(cycle)}"
            hint = "a variable cannot be its own ancestor"
            raise InputError(message, self.families[cycle[0]].at, hint) from None

    def _skip(self, position: int) -> int:
        match = _SPACE.match(self.text, position)
        return match.end() if match else position

    def _blocks(self) -> Iterator[tuple[str, re.Match[str], list[re.Match[str]]]]:
        text, position = self.text, self._skip(0)
        while position < len(text):
            header = _BLOCK.match(text, position)
            if header is None:
                hint = "this is XML: save it as plain BIF" if text[position] == "<" else ""
                raise self._unexpected(position, "`variable … {` or `probability ( … ) {`", hint)
            word, entries = header[1].lower(), []
            pattern, expected = _ENTRIES[word]
            position = self._skip(header.end())
            while entry := pattern.match(text, position):
                if entry.lastindex:
                    entries.append(entry)
                position = self._skip(entry.end())
            if not text.startswith("}", position):
                raise self._unexpected(position, f"{expected} or `}}`", "")
            yield word, header, entries
            position = self._skip(position + 1)

    def _unexpected(self, position: int, expected: str, hint: str) -> InputError:
        found = self.text[position : position + 30].split("\n")[0].strip()
        message = f"expected {expected}, but " + (f"found `{found}`" if found else "the file ends")
        start = min(position, len(self.text.rstrip()))
        return InputError(message, Span(self.source, start, start + len(found)), hint)

    def _variable(self, header: re.Match[str], entries: list[re.Match[str]]) -> None:
        names, at = _names(header[2], 1), self.at(header)
        if len(names) != 1 or len(entries) != 1:
            hint = "write `variable NAME { type discrete [ 2 ] { yes, no }; }`"
            raise InputError("a variable has one name and one type", at, hint)
        (name,), (entry,) = names, entries
        if name in self.spaces:
            message = (
                f"the variable `{name}` is already declared at line {self.declared[name].line}"
            )
            raise InputError(message, at, "remove one")
        count = int(entry[1]) if entry[1] else None
        values = _names(entry[2], count)
        if not values or count not in (None, len(values)):
            message = f"`{name}` lists {len(values)} values, but should have {count or 'some'}"
            raise InputError(message, self.at(entry), "quote a value that has a comma or a space")
        if len(set(values)) < len(values):
            message = f"`{name}` lists the value `{Counter(values).most_common(1)[0][0]}` twice"
            raise InputError(message, self.at(entry), "remove one")
        self.spaces[name], self.declared[name] = FiniteSpace(name, tuple(values)), at

    def _probability(self, header: re.Match[str], entries: list[re.Match[str]]) -> None:
        inside, at = header[2].strip(), self.at(header)
        names = _names(inside[1:-1])
        if not self.spaces.keys() >= {*names}:
            phrases = [" ".join(phrase.split()) for phrase in re.split("[|,]", inside[1:-1])]
            names = phrases if self.spaces.keys() >= {*phrases} else names
        if inside[:1] + inside[-1:] != "()" or not names:
            raise InputError("expected `probability ( variable | parents )`", at)
        for name in names:
            if name not in self.spaces:
                hint = did_you_mean(name, self.spaces) or f"declare it: `variable {name} {{ … }}`"
                raise InputError(f"unknown variable `{name}`", at, hint)
        name, *parents = names
        if "|" in inside and '"' not in inside and inside[1:].split("|")[0].split() != name.split():
            raise InputError("one variable stands before the bar", at, "give each its own block")
        if len(set(parents)) < len(parents):
            raise InputError(f"`{name}` lists a parent twice", at, "remove one")
        if name in self.families:
            message = f"`{name}` already has probabilities at line {self.families[name].at.line}"
            raise InputError(message, at, "remove one block")
        dom = tuple([self.spaces[parent] for parent in parents])
        try:
            self.families[name] = _Family(parents, self._table(dom, self.spaces[name], entries), at)
        except InputError as error:
            error.at = error.at or at
            raise

    def _table(self, dom: FiniteSpaces, cod: FiniteSpace, entries: list[re.Match[str]]) -> Table:
        height, width = size(dom), len(cod.values)
        check_entries(height * width, f"the table of `{cod.name}`")
        rows: dict[int | None, Weights] = {}
        for entry in entries:
            try:
                for index, numerals in self._written_rows(dom, cod, entry):
                    if index in rows:
                        raise InputError(f"{_row(dom, cod, index)} is repeated", hint="remove one")
                    rows[index] = self._weights(dom, cod, index, numerals)
            except InputError as error:
                error.at = self.at(entry)
                raise
        numerators, denominators, default = [], [], rows.get(None)
        for index in range(height):
            row = rows.get(index, default)
            if row is None:
                hint = "add it, or a `default` row" if dom else "add `table …;`"
                raise InputError(f"{_row(dom, cod, index)} is missing", hint=hint)
            numerators += row[0]
            denominators.append(row[1])
        return Table(dom, (cod,), numerators, denominators)

    def _written_rows(
        self, dom: FiniteSpaces, cod: FiniteSpace, entry: re.Match[str]
    ) -> Sequence[tuple[int | None, tuple[str, ...]]]:
        word, labels, numbers = entry.groups()
        numerals = tuple(numbers.replace(",", " ").split())
        if labels is not None:
            point = _names(labels, len(dom))
            try:
                return [(index_of(dom, point), numerals)]
            except ValueError:
                fault, hint = f"names {len(point)} values", f"it has {len(dom)} parents"
            except InputError as error:
                fault, hint = f"is wrong: {error.message}", error.hint
            raise InputError(f"the row ({labels.strip()}) of `{cod.name}` {fault}", hint=hint)
        if word.lower() == "default":
            return [(None, numerals)]
        height = size(dom)
        if dom and len(numerals) != height * len(cod.values):
            message = f"the table of `{cod.name}` has {len(numerals)} entries"
            raise InputError(f"{message}, but needs {height * len(cod.values)}")
        return [(index, numerals[index::height]) for index in range(height)]

    def _weights(
        self, dom: FiniteSpaces, cod: FiniteSpace, index: int | None, numerals: tuple[str, ...]
    ) -> Weights:
        def fault(words: str, hint: str = "") -> InputError:
            return InputError(f"{_row(dom, cod, index)} {words}", hint=hint)

        if len(numerals) != len(cod.values):
            hint = "write one for each value, with a decimal point, and end the row with `;`"
            raise fault(f"has {len(numerals)} entries, but needs {len(cod.values)}", hint)
        if numerals in self.rows:
            return self.rows[numerals]
        for numeral in numerals:
            if numeral not in self.numbers:
                if not _NUMBER.fullmatch(numeral):
                    raise fault(f"has `{numeral[:30]}`, which is not a number")
                self.numbers[numeral] = Fraction(numeral).as_integer_ratio()
                if self.numbers[numeral][0] < 0:
                    raise fault(f"has the negative entry {numeral}")
        ratios = [self.numbers[numeral] for numeral in numerals]
        common = math.lcm(*[bottom for _, bottom in ratios])
        tops = [top * (common // bottom) for top, bottom in ratios]
        total = sum(tops)
        if abs(total - common) * ROUNDING > common:
            hint = f"a row must sum to 1, give or take {1 / ROUNDING}"
            raise fault(f"sums to {decimal_text(Fraction(total, common))}", hint)
        divisor = math.gcd(*tops)
        self.rows[numerals] = [top // divisor for top in tops], total // divisor
        return self.rows[numerals]


def _row(dom: FiniteSpaces, cod: FiniteSpace, index: int | None) -> str:
    if index is None:
        return f"the default row of `{cod.name}`"
    point = ", ".join(point_at(dom, index))
    return f"the row ({point}) of `{cod.name}`" if dom else f"the row of `{cod.name}`"
