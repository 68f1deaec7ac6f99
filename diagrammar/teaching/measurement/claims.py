"""Measured figures as claims that some distribution with the model's shape meets them all."""

from __future__ import annotations

import math
from collections.abc import Mapping

HEADING = "# Written by `diagrammar measure`."
MODEL = """\
space Property, Hidden, Token
kernel prior : Property
kernel encode : Property -> Hidden
kernel head : Hidden -> Token

diagram step {
  S ~ prior
  H ~ encode(S)
  W ~ head(H)
}
"""
_CLAIMS = (
    ("The hidden state knows no more than S holds, and the token no more than the hidden state.",
     ("H(S)", "I(S;H)", "I(S;W)")),
    ("The token knows no more of S than of the hidden state.", ("I(H;W)", "I(S;W)")),
    ("The token's entropy is the head's own, and what the hidden state adds.",
     ("H(W)", "H(W|H)", "I(H;W)")),
)  # fmt: skip
_SCALE = 10_000


def claims(metrics: Mapping[str, float]) -> str:
    lines = [f"{HEADING} Each figure, in bits, is given with its rounding error.", "", MODEL]
    for comment, names in _CLAIMS:
        if ranges := [_range(name, metrics[name]) for name in names if name in metrics]:
            lines += [f"# {comment}", "check consistent(", ",\n".join(ranges), ") in step", ""]
    return "\n".join(lines)


def _range(name: str, value: float) -> str:
    low, high = max(0, math.floor(value * _SCALE - 0.5)), math.ceil(value * _SCALE + 0.5)
    formula = name.replace(";", "; ").replace("|", " | ")
    return f"  {low / _SCALE:.4f} <= {formula} <= {high / _SCALE:.4f}"
