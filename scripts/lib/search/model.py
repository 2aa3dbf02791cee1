"""An ONNX embedding model, from a folder or from Hugging Face. Part of the `semantic` extra."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ..errors import MooringsError
from ..memory import Memory

_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_MOST_TOKENS = 256
_RETRY_SECONDS = 600
_ADVICE = "Check `semantic_model` in config.yaml, or set `semantic: false` there."


class Model:
    def __init__(self, weights: str, tokenizer_file: str) -> None:
        # The files name the model, so that other weights under the same name never meet old vectors.
        self.key = f"{os.path.realpath(weights)}:{os.path.getsize(weights)}:{os.path.getmtime(weights)}"
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        tokenizer = Tokenizer.from_file(tokenizer_file)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        # An English vocabulary has a few hundred Han characters, and these everyday ones are not among them.
        self.multilingual = "缓存" in self._tokenizer.decode(self._tokenizer.encode("缓存").ids).replace(
            " ", ""
        )

    def embed(self, text: str) -> NDArray[np.float32]:
        """A unit vector. Texts go one at a time, since a quantised model's output depends on its batch."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        vector = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)


def load(memory: Memory) -> Model | str:
    """The model, or the reason why it cannot be downloaded now. A folder may be relative to the store."""
    name = memory.config["semantic_model"]
    folder = Path(memory.home, os.path.expanduser(name))
    if folder.is_dir() or name.startswith((".", "~")) or os.path.isabs(name):
        files = _locate(lambda file: str(folder / file) if (folder / file).is_file() else None)
        if files is None:
            raise MooringsError("bad_model", f"{folder} has no model.onnx with a {_TOKENIZER}.", _ADVICE)
        return _open(*files)
    if (files := _downloaded(name)) is None:
        # A failure is remembered for a while, or every search without a network would wait for one.
        attempt = f"{name} {time.time() // _RETRY_SECONDS}"
        if failure := memory.index.memo("model download", attempt, lambda: _download(name)):
            return failure
        files = _downloaded(name)
    return _open(*files) if files else f"{name} is not in the download cache"


@cache
def _open(weights: str, tokenizer: str) -> Model:
    try:
        return Model(weights, tokenizer)
    except Exception as error:  # the failures of onnxruntime and tokenizers share no base class
        raise MooringsError("bad_model", f"{weights} cannot be loaded: {error}", _ADVICE) from None


def _downloaded(name: str) -> tuple[str, str] | None:
    def cached(file: str) -> str | None:
        found = try_to_load_from_cache(name, file)
        return found if isinstance(found, str) else None

    try:
        return _locate(cached)
    except ValueError as error:
        raise MooringsError("bad_model", f"{name!r} names no model: {error}", _ADVICE) from None


def _download(name: str) -> str | None:
    """Returns what went wrong, if anything."""

    def fetched(file: str) -> str | None:
        try:
            return str(hf_hub_download(name, file))
        except RemoteEntryNotFoundError:
            return None

    try:
        return None if _locate(fetched) else f"{name} has no ONNX weights with a {_TOKENIZER}"
    except Exception as error:  # nor do those of the hub client
        return f"{name} could not be downloaded ({type(error).__name__})"


def _locate(find: Callable[[str], str | None]) -> tuple[str, str] | None:
    weights = next(filter(None, map(find, _WEIGHTS)), None)
    tokenizer = weights and find(_TOKENIZER)
    return (weights, tokenizer) if weights and tokenizer else None
