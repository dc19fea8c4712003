"""Turn safetensors weights into CTranslate2's int8 format, a tensor at a time, without PyTorch."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.common_spec import Activation, EmbeddingsMerge
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from scrapemind.models.local.reader import REFUSAL_HANDICAP, REFUSAL_TOKEN

HEAD = "head.npy"
"""A cross-encoder's last layer: its weights, then its bias."""
_BASE_MODEL = re.compile(r"^(bert|roberta)\.")


class Weights:
    """Copies named tensors into the layers of a CTranslate2 specification."""

    def __init__(self, source: Path) -> None:
        self._path = source / "model.safetensors"
        with safe_open(self._path, "numpy") as file:
            self._names = {_BASE_MODEL.sub("", name): name for name in file.keys()}  # noqa: SIM118

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        # Reopened each time, so that the pages of a 3 GB file do not pile up in memory.
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(self._names[name]), dtype=np.float32)

    def linear(self, layer: Any, *names: str) -> None:
        """Several names are stacked into one matrix. Each row is scaled to fill an int8."""
        weight = np.concatenate([self[f"{name}.weight"] for name in names])
        largest = np.maximum(weight.max(axis=1), -weight.min(axis=1))
        layer.weight_scale = 127 / np.where(largest > 1e-30, largest, np.float32(127))
        weight *= layer.weight_scale[:, None]
        layer.weight = np.rint(weight, out=weight).astype(np.int8)
        if f"{names[0]}.bias" in self:
            layer.bias = np.concatenate([self[f"{name}.bias"] for name in names])

    def norm(self, layer: Any, name: str) -> None:
        layer.gamma = self[f"{name}.weight"]
        if f"{name}.bias" in self:
            layer.beta = self[f"{name}.bias"]


def bert(source: Path, target: Path) -> None:
    """For BERT and XLM-RoBERTa, with or without a cross-encoder's head."""
    config, weights = json.loads((source / "config.json").read_bytes()), Weights(source)
    encoder: Any = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    weights.linear(encoder.embeddings[0], "embeddings.word_embeddings")
    weights.linear(encoder.embeddings[1], "embeddings.token_type_embeddings")
    is_roberta = config["model_type"] == "xlm-roberta"
    first = config["pad_token_id"] + 1 if is_roberta else 0  # It counts on from its padding.
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first:]
    weights.norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for n, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{n}", layer.self_attention
        projections = (f"{at}.attention.self.{name}" for name in ("query", "key", "value"))
        weights.linear(attention.linear[0], *projections)
        weights.linear(attention.linear[1], f"{at}.attention.output.dense")
        weights.norm(attention.layer_norm, f"{at}.attention.output.LayerNorm")
        weights.linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        weights.linear(layer.ffn.linear_1, f"{at}.output.dense")
        weights.norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")

    # Both heads are a dense layer, tanh and a projection, on the first token.
    dense, head = (
        ("classifier.dense", "classifier.out_proj")
        if is_roberta
        else ("pooler.dense", "classifier")
    )
    scores = f"{head}.weight" in weights
    spec = specs.TransformerEncoderModelSpec(encoder, pooling_layer=scores)
    if scores:
        weights.linear(spec.pooler_dense, dense)
        np.save(target / HEAD, np.append(weights[f"{head}.weight"], weights[f"{head}.bias"]))
    vocabulary = vocabulary_of(source, config["vocab_size"])
    spec.register_vocabulary(vocabulary)
    spec.config.unk_token = "[UNK]" if "[UNK]" in vocabulary else "<unk>"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    save(spec, source, target)


def t5(source: Path, target: Path) -> None:
    """For T5 1.1 and Flan-T5: gated GELU, and an output layer not tied to the embeddings."""
    config, weights = json.loads((source / "config.json").read_bytes()), Weights(source)
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    weights.linear(spec.encoder.embeddings[0], "shared")
    weights.linear(spec.decoder.embeddings, "shared")
    weights.linear(spec.decoder.projection, "lm_head")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        weights.norm(stack.layer_norm, f"{side}.final_layer_norm")
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for n, layer in enumerate(stack.layer):
            _t5_layer(layer, weights, f"{side}.block.{n}.layer")
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config["relative_attention_max_distance"]
            )
    vocabulary = vocabulary_of(source, config["vocab_size"])
    spec.decoder.projection.bias = np.zeros(len(vocabulary), np.float32)
    spec.decoder.projection.bias[vocabulary.index(REFUSAL_TOKEN)] = -REFUSAL_HANDICAP
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    save(spec, source, target)


def _t5_layer(layer: Any, weights: Weights, at: str) -> None:
    own = layer.self_attention
    own.queries_scale = 1.0
    weights.linear(own.linear[0], *(f"{at}.0.SelfAttention.{name}" for name in "qkv"))
    weights.linear(own.linear[1], f"{at}.0.SelfAttention.o")
    weights.norm(own.layer_norm, f"{at}.0.layer_norm")
    if cross := getattr(layer, "attention", None):
        cross.queries_scale = 1.0
        for linear, names in zip(cross.linear, ("q", "kv", "o"), strict=True):
            weights.linear(linear, *(f"{at}.1.EncDecAttention.{name}" for name in names))
        weights.norm(cross.layer_norm, f"{at}.1.layer_norm")
    ffn = f"{at}.{2 if cross else 1}"
    weights.linear(layer.ffn.linear_0, f"{ffn}.DenseReluDense.wi_0")
    weights.linear(layer.ffn.linear_0_noact, f"{ffn}.DenseReluDense.wi_1")
    weights.linear(layer.ffn.linear_1, f"{ffn}.DenseReluDense.wo")
    weights.norm(layer.ffn.layer_norm, f"{ffn}.layer_norm")


def vocabulary_of(source: Path, size: int) -> list[str]:
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    return [tokenizer.id_to_token(n) or f"<unused_{n}>" for n in range(size)]


def save(spec: Any, source: Path, target: Path) -> None:
    spec.validate()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
