"""Real and small models, against reference values and plain unbatched passes."""

import json
from pathlib import Path

import numpy as np
import pytest

from diagrammar import InputError, measure

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

AGREEMENT = Path(__file__).parents[2] / "examples" / "agreement.csv"
SMALL = {
    "vocab_size": 30, "hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2,
    "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 8, "pad_token_id": 0,
    "bos_token_id": 1, "eos_token_id": 2, "max_position_embeddings": 16, "initializer_range": 0.3,
}  # fmt: skip
TEXTS = [f"abcdefghijk{a}{b}" for a in "xyz" for b in "uvw"] + ["a", "cab", "cab", "p" * 16]
ROWS = [(text, "st"[row % 2]) for row, text in enumerate(TEXTS)]


def letters(text, **_):
    return {"input_ids": [ord(letter) - ord("a") for letter in text]}


letters.decode = str


def small(kind, **changes):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SMALL | changes)
    return transformers.AutoModelForCausalLM.from_config(config)


@pytest.mark.parametrize("batch_size", [None, 1, 5])
def test_distilgpt2_on_agreement(batch_size):
    measured = measure("distilbert/distilgpt2", AGREEMENT, batch_size=batch_size)
    expected = {"H(W|H)": 6.569489, "I(H;W)": 1.057945, "I(S;W)": 0.282939, "I(S;H)": 1}
    assert {name: measured.metrics[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    first, *_, last = measured.layers
    assert first.p_value > 0.05 >= last.p_value


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("llama", {}),
        ("gemma2", {"final_logit_softcapping": 1.0, "sliding_window": 4}),
        ("mamba", {}),
    ],
)
def test_batches_agree_with_plain_passes(kind, changes):
    model = small(kind, **changes).eval()
    with torch.no_grad():
        logits = [model(torch.tensor([letters(t)["input_ids"]])).logits[0, -1] for t in TEXTS]
    p = torch.stack(logits).double().softmax(-1).numpy()

    def entropy(law):
        return -(law * np.log2(law)).sum(-1)

    whole, noise = entropy(p.mean(0)), entropy(p).mean()
    given = sum(len(part) / len(p) * entropy(part.mean(0)) for part in (p[::2], p[1::2]))
    expected = {"H(W|H)": noise, "I(H;W)": whole - noise, "I(S;W)": whole - given}
    metrics = measure(model.train(), ROWS, tokenizer=letters).metrics
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=1e-5)
    assert model.training


def test_a_context_that_fills_the_window_is_noted():
    model = small("llama")
    for rows, noted in (ROWS, True), (ROWS[:-1], False):
        notes = " ".join(measure(model, rows, tokenizer=letters).notes)
        assert ("1 of the contexts fill the model's window" in notes) == noted


def test_a_folder_whose_tokenizer_adds_a_first_token_and_cannot_pad(tmp_path):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = Tokenizer(models.WordLevel({"?": 0, "<s>": 1, "a": 3, "b": 4}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(tmp_path)
    model = small("llama").eval()
    model.save_pretrained(tmp_path)
    with torch.no_grad():
        logits = [model(torch.tensor([ids])).logits[0, -1] for ids in ([1, 3], [1, 4, 3])]
    noise = torch.distributions.Categorical(logits=torch.stack(logits)).entropy().mean() / np.log(2)
    measured = measure(tmp_path, [("a", "s"), ("b a", "t")])
    assert measured.metrics["H(W|H)"] == pytest.approx(float(noise), abs=1e-5)


def test_the_successor_is_the_state_after_the_drawn_token():
    from diagrammar.semantics.measured.samples import silently
    from diagrammar.semantics.measured.transformer import Transformer

    model = small("llama").eval()
    contexts = [tuple(letters(text)["input_ids"]) for text in TEXTS]
    found = Transformer(model, letters, "m").activations(contexts, None, 0, silently)
    for tokens, successor in zip(contexts, found.successors, strict=True):
        with torch.no_grad():
            every = model.model(torch.tensor([(*tokens, w)[-16:] for w in range(30)]))
        assert np.abs(every.last_hidden_state[:, -1].numpy() - successor).max(1).min() < 1e-4


def test_a_context_that_is_too_long_names_its_row():
    with pytest.raises(InputError, match="row 2 is too long: it has 17 tokens"):
        measure(small("llama"), [("a", "s"), ("a" * 17, "t")], tokenizer=letters)


def test_models_that_are_not_causal_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"not a causal .* later tokens"):
        measure(small("bert", initializer_range=0.02), ROWS, tokenizer=letters)
    transformers.T5Config().save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"not a causal .* encoder-decoder"):
        measure(tmp_path, ROWS)


def test_a_models_own_code_is_not_run(tmp_path):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="code of its own"):
        measure(tmp_path, ROWS)
    assert not (tmp_path / "ran").exists()
