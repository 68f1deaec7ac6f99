"""Activations that users saved themselves, as `.npy` or `.npz`. Nothing is ever unpickled."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError

import numpy as np

from diagrammar.errors import InputError, LimitError, did_you_mean
from diagrammar.semantics.measured.divergences import Array
from diagrammar.semantics.measured.samples import Activations, Head

SUFFIXES = (".npy", ".npz")
ARCHIVE_BYTES = 1_500_000_000

_OPTIONAL = (
    "logits", "probabilities", "head", "bias", "tokens", "next_hidden",
    "property", "group", "context",
)  # fmt: skip
_NUMBERED = re.compile(r"(\D*)(\d{1,9})")


def load_arrays(path: Path) -> dict[str, Array]:
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return {"hidden": loaded}
        with loaded:
            if sum(member.file_size for member in loaded.zip.infolist()) > ARCHIVE_BYTES:
                raise LimitError(
                    f"{path} unpacks to more than the limit of {ARCHIVE_BYTES:,} bytes",
                    hint="save the head's weights as `head` in place of `logits`, or fewer layers",
                )
            return {name: np.asarray(loaded[name]) for name in loaded.files}
    except OSError as error:
        raise InputError(f"cannot read {path}: {str(error.strerror or error).lower()}") from None
    except (ValueError, EOFError, MemoryError, TokenError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{path} is damaged, or holds Python objects, which are never unpickled",
            hint="save arrays of numbers or strings with numpy.save or numpy.savez",
        ) from None


def as_array(values: object, name: str) -> Array:
    try:
        return np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:  # ragged, or a tensor that is in use
        raise InputError(f"`{name}` cannot be read as an array: {error}") from None


def activations_of(arrays: Mapping[str, Array], count: int) -> Activations:
    """The activations of `count` contexts, from arrays under their documented names."""
    layers = _layers({name: a for name, a in arrays.items() if name not in _OPTIONAL}, count)
    successors = (
        _matrix(arrays["next_hidden"], "next_hidden", count) if "next_hidden" in arrays else None
    )
    return Activations(layers, _head(arrays, layers[-1]), successors)


def _layers(arrays: Mapping[str, Array], count: int) -> list[Array]:
    if len(arrays) == 1:
        ((name, hidden),) = arrays.items()
        return [_matrix(layer, name, count) for layer in _split(hidden, name, count)]
    numbered = {name: match for name in arrays if (match := _NUMBERED.fullmatch(name))}
    stems = {match[1] for match in numbered.values()}
    if len(numbered) == len(arrays) and len(stems) == 1:
        names = sorted(arrays, key=lambda name: int(numbered[name][2]))
        return [_matrix(arrays[name], name, count) for name in names]
    hint = "save the hidden states as `hidden`, or as `layer0`, `layer1`, …"
    for name in arrays:
        if name != "hidden" and name not in numbered:
            hint = did_you_mean(name, _OPTIONAL) or f"{hint}; the others are {', '.join(_OPTIONAL)}"
            raise InputError(f"the array `{name}` has no known meaning", hint=hint)
    raise InputError("cannot tell which arrays are the hidden states", hint=hint)


def _split(hidden: Array, name: str, count: int) -> list[Array]:
    """Layers from an array of layers × contexts × width, or contexts × layers × width."""
    if hidden.ndim != 3:
        return [hidden[:, None] if hidden.ndim == 1 else hidden]
    if hidden.shape[:2].count(count) != 1 or 0 in hidden.shape:
        raise InputError(
            f"`{name}` has shape {hidden.shape}, where exactly one of the first two axes "
            f"should count the {count:,} contexts",
            hint="if there are as many layers as contexts, save them as `layer0`, `layer1`, …",
        )
    return list(hidden if hidden.shape[1] == count else hidden.swapaxes(0, 1))


def _matrix(array: Array, name: str, rows: int | None, finite: bool = True) -> Array:
    if array.dtype.kind not in "biuf":
        raise InputError(f"`{name}` must hold real numbers, and holds {array.dtype}")
    if array.ndim != 2 or array.size == 0:
        raise InputError(f"`{name}` must be a matrix, and has shape {array.shape}")
    if rows is not None and len(array) != rows:
        raise InputError(f"`{name}` has {len(array):,} rows, and there are {rows:,} contexts")
    if finite and not (good := np.isfinite(array).all(1)).all():
        raise InputError(f"row {good.argmin() + 1} of `{name}` has a NaN or an infinity")
    return array


def _head(arrays: Mapping[str, Array], hidden: Array) -> Head | None:
    given = [name for name in ("logits", "probabilities", "head") if name in arrays]
    if len(given) > 1:
        raise InputError(f"give `{given[0]}` or `{given[1]}`, not both")
    if "bias" in arrays and given != ["head"]:
        raise InputError("`bias` needs `head`, the matrix that it is added to")
    if not given:
        return None
    (name,) = given
    table = _matrix(arrays[name], name, None if name == "head" else len(hidden), name != "logits")
    vocabulary = len(table) if name == "head" else table.shape[1]
    for other in ("bias", "tokens"):
        if other in arrays and arrays[other].shape != (vocabulary,):
            raise InputError(f"`{other}` must have one entry for each of {vocabulary:,} tokens")
    if name == "probabilities":
        _require_distributions(table)
    if name == "head" and table.shape[1] != hidden.shape[1]:
        raise InputError(
            f"`head` has shape {table.shape}, and must be vocabulary × {hidden.shape[1]}"
        )
    bias = _matrix(arrays["bias"][None], "bias", 1, finite=False) if "bias" in arrays else 0

    def logits(rows: slice) -> Array:
        if name == "head":
            return np.asarray(hidden[rows].astype(np.float64) @ table.T + bias)
        if name == "logits":
            return table[rows]
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(table[rows], dtype=np.float64))

    tokens = arrays.get("tokens")
    return Head(logits, vocabulary, lambda i: f"#{i}" if tokens is None else text_of(tokens[i]))


def _require_distributions(table: Array) -> None:
    bad = (table.min(1) < 0) | (np.abs(table.sum(1, dtype=np.float64) - 1) > 1e-2)
    if bad.any():
        raise InputError(
            f"row {bad.argmax() + 1} of `probabilities` is negative or does not sum to 1",
            hint="save logits and log-probabilities as `logits`",
        )


def text_of(entry: object) -> str:
    return entry.decode(errors="replace") if isinstance(entry, bytes) else str(entry)
