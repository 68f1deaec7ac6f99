r"""Formulas as lecturers write them, made plain: macros expanded, and `align` as `aligned`."""

from __future__ import annotations

import re

from diagrammar.errors import InputError, LimitError
from diagrammar.render.formula import FORMULA_CHARACTERS

_EXPANSIONS = 1000
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(rf"{_COMMAND.pattern}|\S", re.DOTALL)
_ARITY = re.compile(r"\s*\[(\d)\]")
_ENVIRONMENTS = {
    "align": "aligned", "flalign": "aligned", "split": "aligned", "eqnarray": "aligned",
    "gather": "gathered", "multline": "gathered", "equation": "", "displaymath": "",
}  # fmt: skip
_OUTER = re.compile(rf"\\(begin|end)\{{({'|'.join(_ENVIRONMENTS)})\*?\}}")


class Macros:
    """Those that the notes have defined so far, each with its number of arguments."""

    def __init__(self) -> None:
        self.known = {
            r"\label": (1, ""),
            r"\nonumber": (0, ""),
            r"\notag": (0, ""),
            r"\tag": (1, r"\qquad\text{(#1)}"),
        }

    def plain(self, latex: str) -> str:
        """Takes note of the formula's definitions, and leaves them out."""
        latex = self._expanded(re.sub(r"(?m)(^|\s)%.*\n", r"\1", latex))
        if "{eqnarray" in latex:
            latex = re.sub(r"&([^&\n]*)&", r"&\1 ", latex)
        latex = _OUTER.sub(_inner_environment, latex).strip()
        if "\\\\" in latex and r"\begin" not in latex and r"\substack" not in latex:
            name = "aligned" if "&" in latex else "gathered"
            return rf"\begin{{{name}}}{latex}\end{{{name}}}"
        return latex

    def _expanded(self, latex: str) -> str:
        start = expansions = 0
        while found := _COMMAND.search(latex, start):
            if found[0] in (r"\newcommand", r"\renewcommand", r"\DeclareMathOperator"):
                body, end = "", self._define(latex, found)
            elif found[0] in self.known:
                body, end = self._use(latex, found)
            else:
                start = found.end()
                continue
            start, expansions = found.start(), expansions + 1
            is_script = latex[:start].rstrip().endswith(("_", "^"))
            latex = latex[:start] + (f"{{{body}}}" if is_script else f" {body} ") + latex[end:]
            if expansions > _EXPANSIONS or len(latex) > FORMULA_CHARACTERS:
                hint = "a macro cannot use itself"
                raise LimitError(f"`{found[0]}` makes the formula too long", hint=hint)
        return latex

    def _define(self, latex: str, command: re.Match[str]) -> int:
        name, end = _argument(latex, command.end() + latex.startswith("*", command.end()))
        arity = _ARITY.match(latex, end)
        body, end = _argument(latex, arity.end() if arity else end)
        if body == "[":
            raise InputError(f"`{name}` cannot have an optional argument")
        body = rf"\operatorname{{{body}}}" if "Operator" in command[0] else body
        self.known[name.strip()] = int(arity[1]) if arity else 0, body
        return end

    def _use(self, latex: str, command: re.Match[str]) -> tuple[str, int]:
        (arity, body), end = self.known[command[0]], command.end()
        arguments = {}
        for number in range(1, arity + 1):
            arguments[f"#{number}"], end = _argument(latex, end)
        return re.sub(r"#\d", lambda mark: arguments.get(mark[0], ""), body), end


def _inner_environment(found: re.Match[str]) -> str:
    name = _ENVIRONMENTS[found[2]]
    return name and f"\\{found[1]}{{{name}}}"


def _argument(latex: str, start: int) -> tuple[str, int]:
    """One token, or what a pair of braces holds, and where it ends."""
    depth = 0
    for token in _TOKEN.finditer(latex, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            text = latex[start : token.end()].strip()
            return text[1:-1] if token[0] == "}" else text, token.end()
    raise InputError("a macro lacks an argument or a closing brace")
