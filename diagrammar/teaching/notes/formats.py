"""Chooses the writer for an output path."""

from __future__ import annotations

from pathlib import Path

from diagrammar.errors import InputError
from diagrammar.teaching.notes.elements import Notes

SUFFIXES = (".html", ".pdf", ".tex")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        hint = f"end its name in {', '.join(SUFFIXES)}"
        raise InputError(f"{path} does not name a format of notes", hint=hint)


def written(notes: Notes, path: Path, slides: bool = False) -> str | bytes:
    """What belongs in the file at `path`."""
    check_suffix(path)
    if path.suffix.lower() == ".pdf":
        from diagrammar.teaching.notes.pdf import to_pdf

        return to_pdf(notes, slides)
    if path.suffix.lower() == ".tex":
        from diagrammar.teaching.notes.latex import to_latex

        return to_latex(notes, slides, path.parent)
    from diagrammar.teaching.notes.html import to_html

    return to_html(notes, slides)
