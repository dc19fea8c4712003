"""A Granite model of a few thousand seeded weights, saved as the real one is."""

import json

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

from scrapemind.models.registry import ModelFile, ModelSpec

SHARDS = ("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors")
TINY_GRANITE = ModelSpec(
    "acme/tiny-granite",
    "b" * 40,
    tuple(ModelFile(name, 0, "") for name in ("config.json", "tokenizer.json", *SHARDS)),
)
MARKS = ["<|end_of_text|>", "<|start_of_role|>", "<|end_of_role|>"]
WORDS = [*MARKS, "?", "Yes", "No", "user", "assistant", "system", "Page", "Passage", "dog", "fare"]
CONFIG = {
    "model_type": "granite",
    "vocab_size": len(WORDS),
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "attention_multiplier": 0.1,
    "embedding_multiplier": 6.0,
    "residual_multiplier": 0.6,
    "logits_scaling": 0.5,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500.0,
    "tie_word_embeddings": True,
}
_LAYER = {
    "input_layernorm": [64],
    "self_attn.q_proj": [64, 64],
    "self_attn.k_proj": [32, 64],
    "self_attn.v_proj": [32, 64],
    "self_attn.o_proj": [64, 64],
    "post_attention_layernorm": [64],
    "mlp.gate_proj": [96, 64],
    "mlp.up_proj": [96, 64],
    "mlp.down_proj": [64, 96],
}


def write_granite(folder):
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_special_tokens(MARKS)
    tokenizer.save(str(folder / "tokenizer.json"))
    layers = {f"layers.{n}.{name}": shape for n in (0, 1) for name, shape in _LAYER.items()}
    random = np.random.RandomState(7)
    _write_shard(folder / SHARDS[0], {"embed_tokens": [len(WORDS), 64], **layers}, random)
    _write_shard(folder / SHARDS[1], {"norm": [64]}, random)


def _write_shard(path, shapes, random):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, shape in shapes.items():
        values = random.normal(len(shape) == 1, 0.2, shape).astype(np.float32)
        halves = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        offsets = [len(data), len(data) + len(halves)]
        header[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
        data += halves
    encoded = json.dumps(header).encode()
    path.write_bytes(len(encoded).to_bytes(8, "little") + encoded + data)
