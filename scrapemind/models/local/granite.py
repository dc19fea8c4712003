"""Turn a Granite decoder into CTranslate2's format, in which it has the shape of a Llama."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.common_spec import Activation
from numpy.typing import NDArray

from scrapemind.models.local.convert import Weights, vocabulary_of


class _HalfWeights(Weights):
    """Shards of bfloat16, which NumPy lacks. Each number is the upper half of a float32."""

    def __init__(self, source: Path) -> None:
        self._places: dict[str, tuple[Path, int, list[int]]] = {}
        for path in source.glob("model*.safetensors"):
            with path.open("rb") as file:
                header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
                header.pop("__metadata__", None)
                for name, tensor in header.items():
                    start = file.tell() + tensor["data_offsets"][0]
                    self._places[name] = path, start, tensor["shape"]

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        path, start, shape = self._places[name]
        halves = np.fromfile(path, "<u2", int(np.prod(shape)), offset=start).reshape(shape)
        whole: NDArray[np.uint32] = np.left_shift(halves, 16, dtype=np.uint32)
        return whole.view(np.float32)


def convert(source: Path, target: Path) -> None:
    """Granite's four multipliers are folded into the scales of the layers beside them."""
    config, weights = json.loads((source / "config.json").read_bytes()), _HalfWeights(source)
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        activation=Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
        num_heads_kv=config["num_key_value_heads"],
    )

    def scaled(layer: Any, name: str, factor: float) -> None:
        weights.linear(layer, name)
        layer.weight_scale /= np.float32(factor)

    decoder: Any = spec.decoder
    decoder.scale_embeddings = False
    scaled(decoder.embeddings, "model.embed_tokens", config["embedding_multiplier"])
    decoder.projection.weight = decoder.embeddings.weight
    decoder.projection.weight_scale = decoder.embeddings.weight_scale
    weights.norm(decoder.layer_norm, "model.norm")
    decoder.layer_norm.gamma /= config["embedding_multiplier"] * config["logits_scaling"]
    for n, layer in enumerate(decoder.layer):
        at, attention = f"model.layers.{n}", layer.self_attention
        attention.queries_scale = config["attention_multiplier"]
        weights.norm(attention.layer_norm, f"{at}.input_layernorm")
        weights.linear(attention.linear[0], *(f"{at}.self_attn.{name}_proj" for name in "qkv"))
        scaled(attention.linear[1], f"{at}.self_attn.o_proj", config["residual_multiplier"])
        weights.norm(layer.ffn.layer_norm, f"{at}.post_attention_layernorm")
        weights.linear(layer.ffn.linear_0, f"{at}.mlp.gate_proj")
        weights.linear(layer.ffn.linear_0_noact, f"{at}.mlp.up_proj")
        scaled(layer.ffn.linear_1, f"{at}.mlp.down_proj", config["residual_multiplier"])
    vocabulary = vocabulary_of(source, config["vocab_size"])
    spec.register_vocabulary(vocabulary)
    config_of: Any = spec.config
    config_of.bos_token = config_of.eos_token = config_of.unk_token = vocabulary[0]
    config_of.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    decoder.projection.weight = "decoder/embeddings/weight"  # So it is in memory only once.
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
