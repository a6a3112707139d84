"""Writes a Whisper as three ONNX graphs, with CTranslate2's own int8 weights.

CTranslate2 repacks every weight matrix for every token on many processors, which is two thirds
of a step. ONNX Runtime packs them once, can check a draft of many tokens in one pass, and can be interrupted.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from wozline.server.graph_network import AUDIO_GRAPH, ENCODER_GRAPH, TEXT_GRAPH

_HEAD_SIZE = 64  # in every Whisper
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_KEYS, _VALUES = (1, 2, 0), (1, 0, 2)  # from (position, head, channel) to what a product needs


class _Graph:
    """Values are named by strings. Any other operand becomes a constant."""

    def __init__(self) -> None:
        self._graph = helper.make_graph([], "whisper", [], [])

    def input(self, name: str, kind: int = TensorProto.FLOAT, shape: list[int | None] | None = None) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str) -> str:
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def op(self, kind: str, *operands: Any, **attributes: Any) -> str:
        names = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        result = f"{kind}{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def save(self, path: Path) -> None:
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(self._graph, opset_imports=versions, ir_version=8)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def product(self, x: str, spec: Any) -> str:
        """Each row is scaled to int8 by itself, so a token's result does not depend on its company."""
        highest, lowest = (self.op(kind, x, axes=[1], keepdims=0) for kind in ("ReduceMax", "ReduceMin"))
        step = self.op("Div", self.op("Max", highest, self.op("Neg", lowest)), np.float32(127))
        one, zero = np.float32(1), np.uint8(128)
        rows = self.op("QuantizeLinear", x, step, self.op("Expand", zero, self.op("Shape", step)), axis=0)
        weights, scales = spec.weight.numpy().T, 1 / spec.weight_scale.numpy()
        product = self.op("MatMulIntegerToFloat", rows, weights, one, scales, zero, domain=_RUNTIME)
        return self.op("Mul", product, self.op("Unsqueeze", step, [1]))

    def linear(self, x: str, spec: Any) -> str:
        return self.op("Add", self.product(x, spec), spec.bias.numpy())

    def feed_forward(self, x: str, spec: Any) -> str:
        hidden = self.product(self.norm(x, spec.layer_norm), spec.linear_0)
        hidden = self.op("BiasGelu", hidden, spec.linear_0.bias.numpy(), domain=_RUNTIME)
        return self.op("Add", x, self.linear(hidden, spec.linear_1))

    def norm(self, x: str, spec: Any) -> str:
        return self.op("LayerNormalization", x, spec.gamma.numpy(), spec.beta.numpy())

    def heads(self, x: str, *orders: tuple[int, int, int]) -> list[str]:
        """Splits fused projections into their parts, and each part into its heads."""
        fused = self.op("Reshape", x, [0, len(orders), -1, _HEAD_SIZE])
        parts = (self.op("Gather", fused, index, axis=1) for index in range(len(orders)))
        return [self.op("Transpose", part, perm=order) for part, order in zip(parts, orders, strict=True)]

    def scores(self, queries: str, keys: str) -> str:
        return self.op("MatMul", self.op("Mul", queries, np.float32(_HEAD_SIZE**-0.5)), keys)

    def attend(self, scores: str, values: str, bias: str) -> str:
        weights = self.op("Softmax", self.op("Add", scores, bias))
        return self.op(
            "Reshape", self.op("Transpose", self.op("MatMul", weights, values), perm=_VALUES), [0, -1]
        )

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def write_graphs(spec: Any, folder: Path) -> None:
    """`spec` is CTranslate2's specification of the model, already quantised."""
    _encoder_graph(spec.encoder).save(folder / ENCODER_GRAPH)
    _audio_graph(spec.decoder).save(folder / AUDIO_GRAPH)
    _text_graph(spec.decoder, spec.config.alignment_heads).save(folder / TEXT_GRAPH)


def _encoder_graph(encoder: Any) -> _Graph:
    """From features of any length to half as many frames."""
    graph = _Graph()
    op = graph.op
    width, bands, _ = encoder.conv1.weight.shape
    x = graph.input("features", shape=[1, bands, None])
    for stride, conv in enumerate((encoder.conv1, encoder.conv2), 1):
        weights = conv.weight.numpy() / conv.weight_scale.numpy()[:, None, None]
        x = op(
            "Gelu", op("Conv", x, weights, conv.bias.numpy(), pads=[1, 1], strides=[stride]), domain=_RUNTIME
        )
    positions = op(
        "Gather", encoder.position_encodings.encodings.numpy(), graph.input("positions", TensorProto.INT64)
    )
    x = op("Add", op("Transpose", op("Squeeze", x, [0]), perm=(1, 0)), positions)
    for layer in encoder.layer:
        audio = layer.self_attention
        fused = op(
            "Reshape", graph.product(graph.norm(x, audio.layer_norm), audio.linear[0]), [1, -1, 3, width]
        )
        parts = [op("Gather", fused, index, axis=2) for index in range(3)]
        bias = audio.linear[0].bias.numpy()
        mixed = op("MultiHeadAttention", *parts, bias, num_heads=width // _HEAD_SIZE, domain=_RUNTIME)
        x = graph.feed_forward(
            op("Add", x, graph.linear(op("Squeeze", mixed, [0]), audio.linear[1])), layer.ffn
        )
    graph.output(graph.norm(x, encoder.layer_norm))
    return graph


def _audio_graph(decoder: Any) -> _Graph:
    """From the encoder's output to each layer's keys and values for it."""
    graph = _Graph()
    encoded = graph.input("encoded")
    for layer in decoder.layer:
        for part in graph.heads(graph.linear(encoded, layer.attention.linear[1]), _KEYS, _VALUES):
            graph.output(part)
    return graph


def _text_graph(decoder: Any, alignment_heads: list[tuple[int, int]]) -> _Graph:
    """From new tokens and the past's keys and values, to the longer past, logits and attention.

    The logits are those of the `wanted` rows, and the attention is that of the heads that follow the speech.
    """
    graph = _Graph()
    op, linear, norm = graph.op, graph.linear, graph.norm
    tokens, positions, wanted = (graph.input(n, TensorProto.INT64) for n in ("tokens", "positions", "wanted"))
    mask, log_counts = graph.input("mask"), graph.input("log_counts")
    table = decoder.embeddings  # These are the output weights too.
    x = op("Cast", op("Gather", table.weight.numpy(), tokens), to=TensorProto.FLOAT)
    x = op("Div", x, op("Gather", table.weight_scale.numpy()[:, None], tokens))
    x = op("Add", x, op("Gather", decoder.position_encodings.encodings.numpy(), positions))
    aligned = []
    for number, layer in enumerate(decoder.layer):
        text, audio = layer.self_attention, layer.attention
        fused = linear(norm(x, text.layer_norm), text.linear[0])
        queries, keys, values = graph.heads(fused, _VALUES, _KEYS, _VALUES)
        keys = graph.output(op("Concat", graph.input(f"past{2 * number}"), keys, axis=2))
        values = graph.output(op("Concat", graph.input(f"past{2 * number + 1}"), values, axis=1))
        x = op("Add", x, linear(graph.attend(graph.scores(queries, keys), values, mask), text.linear[1]))

        (queries,) = graph.heads(linear(norm(x, audio.layer_norm), audio.linear[0]), _VALUES)
        keys, values = graph.input(f"audio{2 * number}"), graph.input(f"audio{2 * number + 1}")
        scores = graph.scores(queries, keys)
        aligned += [op("Gather", scores, [head]) for owner, head in alignment_heads if owner == number]
        x = op("Add", x, linear(graph.attend(scores, values, log_counts), audio.linear[2]))
        x = graph.feed_forward(x, layer.ffn)
    graph.output(graph.product(norm(op("Gather", x, wanted), decoder.layer_norm), table))
    # A distilled model may still name heads of layers that it has dropped.
    graph.output(op("Concat", *aligned or [scores], axis=0))
    return graph
