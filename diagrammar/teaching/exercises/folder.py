"""Writes a folder of sheets. A file is replaced only if it is as an earlier run left it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from pathlib import Path

from diagrammar.errors import InputError
from diagrammar.files import write_output

RECORD = ".diagrammar-sheets"


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {str(error.strerror).lower()}") from None


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes nothing if any file is in the way. What is left of an earlier run is removed."""
    try:
        ours = _untouched(folder)
        for name, content in files.items():
            path = folder / name
            if path.exists() and name not in ours and path.read_bytes() != content:
                hint = "move it, or choose another folder; nothing was written"
                raise InputError(f"{path} was edited, or is someone else's", hint=hint)
        for name, content in files.items():
            make_folder((folder / name).parent)
            write_output(folder / name, content)
        for name in ours - files.keys():
            (folder / name).unlink()
    except OSError as error:
        raise InputError(f"cannot use {error.filename}: {str(error.strerror).lower()}") from None
    record = "".join(f"{_digest(content)} {name}\n" for name, content in files.items())
    write_output(folder / RECORD, record)


def _untouched(folder: Path) -> set[str]:
    record = folder / RECORD
    lines = record.read_text("utf-8", "replace").splitlines() if record.is_file() else []
    return {
        name
        for digest, _, name in (line.partition(" ") for line in lines)
        if (path := folder / name).is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and _digest(path.read_bytes()) == digest
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
