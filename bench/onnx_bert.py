"""A BERT checkpoint as an ONNX graph of ONNX Runtime's own fused transformer operators.

Its optimiser aims at this graph, but finds the patterns only in some exporters' output.
"""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

FUSED = "com.microsoft"


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def add(self, operator: str, *inputs: Any, **settings: Any) -> str:
        """Adds a node whose inputs are names or tensors, and returns its output's name."""
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        output = f"value{len(self.nodes)}"
        outputs = [output, "lengths"] if operator == "EmbedLayerNormalization" else [output]
        self.nodes.append(helper.make_node(operator, names, outputs, f"to_{output}", **settings))
        return output

    def constant(self, tensor: Any) -> str:
        name = f"weight{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(tensor.detach().contiguous().numpy(), name))
        return name


def add_layer(graph: Graph, state: str, layer: Any, heads: int) -> str:
    def project_and_normalise(values: str, residual: str, part: Any) -> str:
        norm, update = part.LayerNorm, graph.add("MatMul", values, part.dense.weight.T)
        inputs = update, residual, norm.weight, norm.bias, part.dense.bias
        return graph.add("SkipLayerNormalization", *inputs, epsilon=norm.eps, domain=FUSED)

    parts = [getattr(layer.attention.self, name) for name in ("query", "key", "value")]
    weight, bias = torch.cat([p.weight for p in parts]).T, torch.cat([p.bias for p in parts])
    mixed = graph.add("Attention", state, weight, bias, "lengths", num_heads=heads, domain=FUSED)
    state = project_and_normalise(mixed, state, layer.attention.output)
    expand = layer.intermediate.dense
    expanded = graph.add("MatMul", state, expand.weight.T)
    expanded = graph.add("BiasGelu", expanded, expand.bias, domain=FUSED)
    return project_and_normalise(expanded, state, layer.output)


def export(model: Any, folder: Path) -> dict[str, Path]:
    """Writes the model with the inputs `ids`, `segments` and `mask`, in each precision."""
    graph, tables, norm = Graph(), model.embeddings, model.embeddings.LayerNorm
    kinds = ("word", "position", "token_type")
    weights = [getattr(tables, f"{kind}_embeddings").weight for kind in kinds]
    given = "ids", "segments", *weights, norm.weight, norm.bias, "mask"
    state = graph.add("EmbedLayerNormalization", *given, epsilon=norm.eps, domain=FUSED)
    for layer in model.encoder.layer:
        state = add_layer(graph, state, layer, model.config.num_attention_heads)

    describe, shape = helper.make_tensor_value_info, ["batch", "length"]
    inputs = [describe(name, TensorProto.INT32, shape) for name in ("ids", "segments", "mask")]
    outputs = [describe(state, TensorProto.FLOAT, [*shape, model.config.hidden_size])]
    whole = helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.weights)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    files = {precision: folder / f"{precision}.onnx" for precision in ("f32", "int8")}
    onnx.save(helper.make_model(whole, opset_imports=operators, ir_version=9), files["f32"])
    quantize_dynamic(
        files["f32"],
        files["int8"],
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    return files
