"""The speech model: Whisper, converted without PyTorch and run by faster-whisper."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs.whisper_spec import WhisperSpec
from faster_whisper import WhisperModel
from numpy.typing import NDArray
from tokenizers import Tokenizer

from scrapemind.models.local import hub
from scrapemind.models.local.convert import Weights, save
from scrapemind.models.local.runtime import cores
from scrapemind.models.registry import WHISPER
from scrapemind.progress import Progress
from scrapemind.settings import Settings


def transcriber(settings: Settings, progress: Progress) -> WhisperModel:
    return _started(hub.obtain(WHISPER, _convert, settings, progress))


@cache
def _started(folder: Path) -> WhisperModel:
    return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=cores())


class _WhisperWeights(Weights):
    """Keys have no bias, but are stacked with queries and values, which do."""

    def __contains__(self, name: str) -> bool:
        return name.endswith("k_proj.bias") or super().__contains__(name)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name.endswith("k_proj.bias"):
            return np.zeros_like(self[name.replace("k_proj", "v_proj")])
        return super().__getitem__(name)


def _convert(source: Path, target: Path) -> None:
    config, weights = json.loads((source / "config.json").read_bytes()), _WhisperWeights(source)
    sizes = (
        f"{side}_{n}" for side in ("encoder", "decoder") for n in ("layers", "attention_heads")
    )
    spec: Any = WhisperSpec(*(config[size] for size in sizes))
    for name in ("conv1", "conv2"):
        convolution = getattr(spec.encoder, name)
        convolution.weight = weights[f"model.encoder.{name}.weight"]
        convolution.bias = weights[f"model.encoder.{name}.bias"]
    weights.linear(spec.decoder.embeddings, "model.decoder.embed_tokens")
    weights.linear(spec.decoder.projection, "model.decoder.embed_tokens")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        weights.norm(stack.layer_norm, f"model.{side}.layer_norm")
        for n, layer in enumerate(stack.layer):
            _layer(layer, weights, f"model.{side}.layers.{n}")

    generation = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    # One token is the empty string, by which CTranslate2 knows a multilingual model.
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(n) for n in range(config["vocab_size"])])
    save(spec, source, target)


def _layer(layer: Any, weights: Weights, at: str) -> None:
    attentions = [(layer.self_attention, "self_attn", ("qkv",))]
    if cross := getattr(layer, "attention", None):
        attentions.append((cross, "encoder_attn", ("q", "kv")))  # type: ignore[arg-type]
    for attention, name, groups in attentions:
        for linear, group in zip(attention.linear, [*groups, ["out"]], strict=True):
            weights.linear(linear, *(f"{at}.{name}.{part}_proj" for part in group))
        weights.norm(attention.layer_norm, f"{at}.{name}_layer_norm")
    weights.linear(layer.ffn.linear_0, f"{at}.fc1")
    weights.linear(layer.ffn.linear_1, f"{at}.fc2")
    weights.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
