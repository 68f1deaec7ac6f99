"""The Markdown of notes: CommonMark, tables, footnotes, mathematics, `:::` and `{{ … }}`."""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

CODE_SPAN = r"(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)"

_DISPLAYED = r"""
    \$\$ (?P<dollars> (?:\\.|[^\\$]|\$(?!\$))++ ) \$\$
  | \\\[ (?P<brackets> (?:\\[^][]|[^\\])++ ) \\\]
  | (?P<environment> \\begin\{(?P<name>[a-zA-Z]+\*?)\} .{0,20000}? \\end\{(?P=name)\} )
"""
# Prices are no formulas: `$5 and $6`, `$5-$6`, `5$ or 6$`, `5 $ or 6 $`.
_INLINE = r"""
    (?<!\d) \$ (?!\s) (?P<tight> (?:\\.|[^\\$`])++ ) (?<!\s) \$ (?!\d)
  | (?<!\d) (?!(?<=\d\ )\$\s) \$ (?P<spaced> (?:\\.|[^\\$`])++ ) \$ (?![\w\\])
  | \\\( (?P<parentheses> (?:\\[^()]|[^\\`])++ ) \\\)
"""
_PIECE = re.compile(rf"{_DISPLAYED}|{_INLINE}|\{{\{{(?P<value>.{{0,5000}}?)\}}\}}", re.S | re.X)
_TOKENS = {
    "dollars": "display_math", "brackets": "display_math", "environment": "display_math",
    "tight": "math", "spaced": "math", "parentheses": "math", "value": "quoted_value",
}  # fmt: skip
_UNSPLIT = re.compile(rf"{CODE_SPAN}|{_PIECE.pattern}|\\.", re.X)
_OPENS_DISPLAY = re.compile(r"\$\$|\\\[|\\begin\{")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|DeclareMathOperator)\b")
_DISPLAY_LINES = 200
_BAR = "\ufdd0"


@cache
def _parser() -> MarkdownIt:
    # A block of HTML would swallow the fences and boxes that follow it.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("html_block")
    parser.use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    # Any name opens a container, so that a slip in "solution" is an error and not a leak.
    parser.use(container_plugin, "aside", validate=lambda info, *_: bool(info.strip()))
    parser.block.ruler.before("table", "display", _display, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "piece", _piece)
    return parser


def parsed(text: str, inline: bool = False) -> SyntaxTreeNode:
    tokens = _parser().parseInline(text) if inline else _parser().parse(text)
    for token in [*tokens, *(child for block in tokens for child in block.children or ())]:
        token.content = token.content.replace(_BAR, "|")
    return SyntaxTreeNode(tokens)


def with_bars_hidden(line: str) -> str:
    """So that `$P(y | x)$`, `{{ x | 3 }}` and `a |- b` in code do not split a table's cell."""
    if "|" not in line:
        return line
    return _UNSPLIT.sub(lambda found: re.sub(r"(?<!\\)\|", _BAR, found[0]), line)


def fence_words(info: str) -> list[str]:
    """A fence's language and options, also as other tools spell them: `{diag}`, `{.diag .hide}`."""
    return re.findall(r"[^\s{}.,]+", info.lower())


def _piece(state: StateInline, silent: bool) -> bool:
    r"""Mathematics or a quoted value. The backslash of `a\(b/c)` stays, and is no escape."""
    if found := _PIECE.match(state.src, state.pos, state.posMax):
        if not silent:
            group = str(found.lastgroup)
            token = state.push(_TOKENS[group], "", 0)
            token.content, token.markup = found[group], found[0].replace(_BAR, "|")
        state.pos = found.end()
    elif state.src.startswith("\\(", state.pos):
        state.pending += "" if silent else "\\("
        state.pos += 2
    else:
        return False
    return True


def _display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which may start with `+`, `-` or `=` and mean no list."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    text, last = line(first), first
    if state.is_code_block(first):
        return False
    if _DEFINITION.match(text):
        text = f"$${text}$$"
    if not _OPENS_DISPLAY.match(text):
        return False
    while not (found := _PIECE.match(text)):
        last += 1
        if last == min(end, first + _DISPLAY_LINES) or line(last).startswith((":::", "```", "~~~")):
            return False
        text += "\n" + line(last)
    if text[found.end() :].strip():
        return False
    if not silent:
        token = state.push("display_math", "", 0)
        token.content, token.map = found[str(found.lastgroup)], [first, last + 1]
        state.line = last + 1
    return True
