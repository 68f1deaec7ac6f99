"""Loading a causal language model of transformers. Code that comes with a model is never run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from diagrammar.errors import InputError

_CAUSAL = "measure a decoder-only model, such as distilbert/distilgpt2"


def not_causal(name: str, cause: str) -> InputError:
    return InputError(f"{name} is not a causal language model: {cause}", hint=_CAUSAL)


def load_pretrained(name: str, device: str | None) -> tuple[object, object]:
    """The model, in single precision on its device, and its tokenizer."""
    try:
        import torch
        import transformers
    except ImportError as error:
        raise InputError(
            f"measuring a model needs the `lm` extra, and {error.name or 'it'} is not installed",
            hint='install it with: pip install "diagrammar[lm]"',
        ) from None

    path = Path(name)
    if path.is_file():
        raise InputError(
            f"{name} is not a model",
            hint="give a model's name or folder, or activations as .npy or .npz; then the table",
        )
    if not path.is_dir() and (path.is_absolute() or name.startswith(".")):
        raise InputError(f"there is no folder {name}")
    if device is None:
        gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        device = next((kind for kind, present in gpus.items() if present), "cpu")

    with _loading(name, transformers.utils.logging):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise not_causal(name, "it is an encoder-decoder")
        if type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            raise not_causal(name, f"`{config.model_type}` models do not predict the next token")
        model, report = transformers.AutoModelForCausalLM.from_pretrained(
            name,
            trust_remote_code=False,
            weights_only=True,
            # A config may name an attention kernel to fetch from the hub; this overrules it.
            attn_implementation=None,
            # In half precision the figures would depend on the batch size.
            dtype=torch.float32,
            output_loading_info=True,
        )
        if report["missing_keys"]:
            raise not_causal(name, f"it has no weights for `{min(report['missing_keys'])}`")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    try:
        return model.to(device), tokenizer
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"cannot use the device `{device}`: {first_line(error)}") from None


def first_line(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")


@contextmanager
def _loading(name: str, logging: ModuleType) -> Iterator[None]:
    """Turns the loaders' warnings off, and their many kinds of failure into one message."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise InputError(
                f"{name} needs code of its own, which is never run",
                hint="choose an architecture that transformers has built in",
            ) from None
        raise InputError(f"cannot load the model {name}: {first_line(error)}") from None
    finally:
        logging.set_verbosity(verbosity)
