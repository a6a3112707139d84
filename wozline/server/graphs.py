"""Writes a Whisper's text decoder as two ONNX graphs, with CTranslate2's own int8 weights.

CTranslate2 repacks every weight matrix for every token on many processors, which is two thirds
of a step. ONNX Runtime packs them once, and can check a draft of many tokens in one pass.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from wozline.server.decoders import AUDIO_GRAPH, HEAD_SIZE, TEXT_GRAPH

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_KEYS, _VALUES = (1, 2, 0), (1, 0, 2)  # from (position, head, channel) to what a product needs


class _Graph:
    """Values are named by strings. Any other operand becomes a constant."""

    def __init__(self) -> None:
        self._graph = helper.make_graph([], "whisper", [], [])

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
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

    def linear(self, x: str, spec: Any) -> str:
        """Each row is scaled to int8 by itself, so a token's result does not depend on its company."""
        peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        step = self.op("Div", peak, np.float32(127))
        one, zero = np.float32(1), np.uint8(128)
        rows = self.op("QuantizeLinear", self.op("Div", x, step), one, zero)
        weights, scales = spec.weight.numpy().T, 1 / spec.weight_scale.numpy()
        product = self.op("MatMulIntegerToFloat", rows, weights, one, scales, zero, domain=_RUNTIME)
        product = self.op("Mul", product, step)
        return self.op("Add", product, spec.bias.numpy()) if hasattr(spec, "bias") else product

    def norm(self, x: str, spec: Any) -> str:
        return self.op("LayerNormalization", x, spec.gamma.numpy(), spec.beta.numpy())

    def heads(self, x: str, *orders: tuple[int, int, int]) -> list[str]:
        """Splits fused projections into their parts, and each part into its heads."""
        fused = self.op("Reshape", x, [0, len(orders), -1, HEAD_SIZE])
        parts = (self.op("Gather", fused, index, axis=1) for index in range(len(orders)))
        return [self.op("Transpose", part, perm=order) for part, order in zip(parts, orders, strict=True)]

    def attend(self, queries: str, keys: str, values: str, bias: str) -> str:
        scores = self.op("MatMul", self.op("Mul", queries, np.float32(HEAD_SIZE**-0.5)), keys)
        weights = self.op("Softmax", self.op("Add", scores, bias))
        return self.op(
            "Reshape", self.op("Transpose", self.op("MatMul", weights, values), perm=_VALUES), [0, -1]
        )

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def write_graphs(decoder: Any, folder: Path) -> None:
    """`decoder` is CTranslate2's specification of it, already quantised."""
    _audio_graph(decoder).save(folder / AUDIO_GRAPH)
    _text_graph(decoder).save(folder / TEXT_GRAPH)


def _audio_graph(decoder: Any) -> _Graph:
    """From the encoder's output to each layer's keys and values for it."""
    graph = _Graph()
    encoded = graph.input("encoded")
    for layer in decoder.layer:
        for part in graph.heads(graph.linear(encoded, layer.attention.linear[1]), _KEYS, _VALUES):
            graph.output(part)
    return graph


def _text_graph(decoder: Any) -> _Graph:
    """From new tokens and the past's keys and values, to the longer past and the logits of `wanted` rows."""
    graph = _Graph()
    op, linear, norm = graph.op, graph.linear, graph.norm
    tokens, positions, wanted = (graph.input(n, TensorProto.INT64) for n in ("tokens", "positions", "wanted"))
    mask, log_counts = graph.input("mask"), graph.input("log_counts")
    table = decoder.embeddings  # These are the output weights too.
    x = op("Cast", op("Gather", table.weight.numpy(), tokens), to=TensorProto.FLOAT)
    x = op("Div", x, op("Gather", table.weight_scale.numpy()[:, None], tokens))
    x = op("Add", x, op("Gather", decoder.position_encodings.encodings.numpy(), positions))
    for number, layer in enumerate(decoder.layer):
        text, audio, ffn = layer.self_attention, layer.attention, layer.ffn
        fused = linear(norm(x, text.layer_norm), text.linear[0])
        queries, keys, values = graph.heads(fused, _VALUES, _KEYS, _VALUES)
        keys = graph.output(op("Concat", graph.input(f"past{2 * number}"), keys, axis=2))
        values = graph.output(op("Concat", graph.input(f"past{2 * number + 1}"), values, axis=1))
        x = op("Add", x, linear(graph.attend(queries, keys, values, mask), text.linear[1]))

        (queries,) = graph.heads(linear(norm(x, audio.layer_norm), audio.linear[0]), _VALUES)
        keys, values = graph.input(f"audio{2 * number}"), graph.input(f"audio{2 * number + 1}")
        x = op("Add", x, linear(graph.attend(queries, keys, values, log_counts), audio.linear[2]))

        hidden = op("Gelu", linear(norm(x, ffn.layer_norm), ffn.linear_0), domain=_RUNTIME)
        x = op("Add", x, linear(hidden, ffn.linear_1))
    graph.output(linear(norm(op("Gather", x, wanted), decoder.layer_norm), table))
    return graph
