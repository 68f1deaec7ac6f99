"""`measure` on distilgpt2, beside a plain loop of forward passes. Needs the `lm` extra."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import diagrammar
from benchmarks.harness import COMMAND, Row, process, seconds
from diagrammar.formats.spreadsheets import csv_text

MODEL = "distilbert/distilgpt2"
VOCABULARY = 50_257
NOUNS = "key dog author pilot bottle song friend letter farmer window teacher river king road boat"
_LOOPED = 100


def contexts(count: int) -> list[tuple[str, str, int]]:
    """Distinct minimal pairs of five to eight words."""
    nouns, rng = NOUNS.split(), random.Random(0)
    pairs: dict[tuple[str, str], None] = {}
    while len(pairs) < count // 2:
        places = (
            f"{rng.choice(['near', 'of', 'behind', 'with'])} the {rng.choice(nouns)}"
            for _ in range(rng.randint(1, 2))
        )
        pairs[f"{rng.choice(['The', 'My', 'Our'])} {rng.choice(nouns)}", " ".join(places)] = None
    return [
        (f"{subject}{ending} {rest}", value, group)
        for group, (subject, rest) in enumerate(pairs)
        for ending, value in (("", "singular"), ("s", "plural"))
    ]


def against_a_loop() -> Row:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(MODEL)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    table = contexts(1000)

    def loop() -> None:
        with torch.inference_mode():
            for text, _, _ in table[:: len(table) // _LOOPED]:
                model(**tokenizer(text, return_tensors="pt"))

    theirs = seconds(loop, cap=60) * len(table) / _LOOPED
    ours = seconds(lambda: diagrammar.measure(model, table, tokenizer=tokenizer), cap=120)
    note = f"the loop computes no metric; it is timed on {_LOOPED} contexts and scaled"
    return Row("all metrics of 1,000 contexts", ours, "a loop of forward passes", theirs, 2, note)


def memory(count: int) -> Row:
    """The table's size depends on the vocabulary alone, so a small backbone saves minutes."""
    from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

    with tempfile.TemporaryDirectory() as folder:
        config = GPT2Config(vocab_size=VOCABULARY, n_embd=64, n_layer=2, n_head=2)
        GPT2LMHeadModel(config).save_pretrained(folder)
        AutoTokenizer.from_pretrained(MODEL).save_pretrained(folder)
        path = Path(folder, "contexts.csv")
        path.write_text(csv_text([("context", "property", "group"), *contexts(count)]), newline="")
        cpu, peak = process([COMMAND, "measure", folder, str(path)])
    table = count * VOCABULARY * 4 / 2**20
    note = f"peak {peak:,.0f} MB with the model; a contexts × vocabulary table is {table:,.0f} MB"
    job = f"the command on {count:,} contexts, with two random layers and distilgpt2's vocabulary"
    return Row(job, cpu, note=note, met=peak < table)


def rows() -> Iterator[Row]:
    if find_spec("transformers") is not None:
        yield against_a_loop()
        yield memory(10_000)
