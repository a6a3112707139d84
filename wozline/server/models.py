"""Finds a Whisper model, and on first use downloads it and converts it for CTranslate2."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.numpy import load_file

from wozline.errors import WozlineError
from wozline.server.whisper import PADDING, Whisper

log = logging.getLogger(__name__)

FORMAT = 2  # of a converted folder

Fetch = Callable[[str], Path | None]


def hub_file(repository: str, name: str) -> Path | None:
    """A file of a hub repository, downloaded with a progress bar. None if it has no such file."""
    from huggingface_hub import hf_hub_download  # slow to import, and a warm start does without
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        return Path(hf_hub_download(repository, name))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # The hub raises its own, its HTTP client's and the system's errors.
        cause = str(error).strip().partition("\n")[0]
        raise WozlineError(
            f'"{repository}" is not a folder, and downloading it failed: {cause}\n'
            "Check the name and the network, or name a folder that holds the model."
        ) from None


def whisper_folder(model: str, base: Path) -> Path:
    """The CTranslate2 folder for a hub name, or for a folder that may be relative to `base`."""
    given = base / Path(model).expanduser()
    if (given / "model.bin").is_file():
        return given
    if given.is_dir():
        files = [
            (str(path.resolve()), path.stat().st_mtime_ns) for path in sorted(given.glob("*.safetensors"))
        ]
        key = hashlib.sha256(repr(files).encode()).hexdigest()[:16]
        return _cached(key, model, lambda name: given / name if (given / name).is_file() else None)
    return _cached(model.replace("/", "--"), model, lambda name: hub_file(model, name))


def _cached(key: str, model: str, fetch: Fetch) -> Path:
    cache = user_cache_path("wozline") / "whisper"
    folder = cache / f"{key}-v{FORMAT}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "lock"):
        if not folder.is_dir():
            log.info("Fetching and converting %s. This happens once.", model)
            # The folder gets its name only when it is whole, so an interruption leaves nothing to trust.
            unfinished = cache / "unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            try:
                _fill(unfinished, model, fetch)
            except (KeyError, ValueError, TypeError, SafetensorError) as error:
                raise WozlineError(f'"{model}" cannot be read as a Whisper model: {error}') from None
            Whisper(unfinished).padding.save(unfinished / PADDING)
            unfinished.rename(folder)
    return folder


def _fill(folder: Path, model: str, fetch: Fetch) -> None:
    from wozline.server.graphs import write_graphs  # slow to import, and a warm start does without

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
    write_graphs(spec.decoder, folder)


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
