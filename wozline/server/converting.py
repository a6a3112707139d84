"""Converts a Whisper's weights from the Transformers layout to int8, for CTranslate2 and ONNX Runtime."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file

from wozline.errors import WozlineError
from wozline.server.graphs import write_graphs


def convert(folder: Path, model: str, fetch: Callable[[str], Path | None]) -> None:
    def needed(name: str) -> Path:
        if path := fetch(name):
            return path
        raise WozlineError(f'"{model}" is not a Whisper model that can be used: it has no {name}.')

    def read(name: str) -> Any:
        return json.loads(needed(name).read_bytes())

    config = read("config.json")
    shutil.copyfile(needed("tokenizer.json"), folder / "tokenizer.json")
    if "suppress_ids" in config:  # already converted
        for name in ("config.json", "model.bin"):
            shutil.copyfile(needed(name), folder / name)
        vocabulary = fetch("vocabulary.json") or needed("vocabulary.txt")
        shutil.copyfile(vocabulary, folder / vocabulary.name)
        return
    if config.get("model_type") != "whisper":
        raise WozlineError(f'"{model}" is a {config.get("model_type")} model, not a Whisper model.')
    if whole := fetch("model.safetensors"):
        shards = [whole]
    else:
        shards = [needed(name) for name in set(read("model.safetensors.index.json")["weight_map"].values())]
    spec = _specification(config, {k: v for shard in shards for k, v in load_file(shard).items()})
    generation = read("generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.register_vocabulary(_vocabulary(read("tokenizer.json"), config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    write_graphs(spec, folder)


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
    # Older tokenizers leave out the timestamps, which come last.
    return [tokens.get(number, f"<|{(number - len(tokens)) / 50:.2f}|>") for number in range(size)]


def _specification(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    """Hands each tensor of the Transformers layout to its place in CTranslate2's."""

    def tensor(name: str) -> Any:
        return weights[f"model.{name}"].astype(np.float32, copy=False)

    def bias(name: str) -> Any:
        keys = name.endswith("k_proj")  # Whisper's keys have no bias.
        return np.zeros(config["d_model"], np.float32) if keys else tensor(f"{name}.bias")

    def set_linear(target: Any, *fused: str) -> None:
        target.weight = np.concatenate([tensor(f"{name}.weight") for name in fused])
        target.bias = np.concatenate([bias(name) for name in fused])

    def set_norm(target: Any, name: str) -> None:
        target.gamma, target.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def set_attention(target: Any, name: str, *groups: str) -> None:
        for linear, group in zip(target.linear, groups, strict=True):
            set_linear(linear, *(f"{name}.{part}_proj" for part in group.split()))
        set_norm(target.layer_norm, f"{name}_layer_norm")

    sides = ("encoder", "decoder")
    spec = WhisperSpec(
        *(config[f"{side}_{size}"] for side in sides for size in ("layers", "attention_heads"))
    )
    for side in sides:
        stack = getattr(spec, side)
        stack.position_encodings.encodings = tensor(f"{side}.embed_positions.weight")
        set_norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            set_attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                set_attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            set_linear(layer.ffn.linear_0, f"{name}.fc1")
            set_linear(layer.ffn.linear_1, f"{name}.fc2")
            set_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    set_linear(spec.encoder.conv1, "encoder.conv1")
    set_linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = tensor("decoder.embed_tokens.weight")
    return spec
