"""Write GPT-2's checkpoint as an ONNX graph: `python graph.py CHECKPOINT OUT`.

The checkpoint's own weights go into one graph that serves every comparison. Its inputs are `ids` and their
`places`, the `mask` to add to the attention scores, the rows to be `scored`, and each block's past keys and
values, which are empty for a full pass. It holds the embedding table once.
"""

import sys
from typing import Any

import numpy as np
import onnx  # type: ignore[import-not-found, unused-ignore]
from numpy.typing import NDArray
from safetensors.numpy import load_file

LAYERS, HEADS, HEAD_WIDTH, VOCABULARY = 12, 12, 64, 50257
CONSTANTS = {
    "by_head": np.array([-1, HEADS, HEAD_WIDTH], np.int64),
    "joined": np.array([-1, HEADS * HEAD_WIDTH], np.int64),
    "scale": np.array(HEAD_WIDTH**-0.5, np.float32),
}


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []

    def add(self, operator: str, *inputs: str, out: str = "", **attributes: Any) -> str:
        out = out or f"{operator}.{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(operator, inputs, [out], **attributes))
        return out

    def linear(self, x: str, name: str) -> str:
        return self.add("Gemm", x, f"{name}.weight", f"{name}.bias")

    def norm(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, f"{name}.weight", f"{name}.bias", epsilon=1e-5)

    def attention(self, x: str, layer: int) -> str:
        parts = [f"{part}.{layer}" for part in "qkv"]
        fused = self.linear(x, f"h.{layer}.attn.c_attn")
        self.nodes.append(onnx.helper.make_node("Split", [fused], parts, axis=1, num_outputs=3))
        q, k, v = (self.add("Transpose", self.add("Reshape", p, "by_head"), perm=[1, 0, 2]) for p in parts)
        k = self.add("Concat", f"past.keys.{layer}", k, axis=1, out=f"keys.{layer}")
        v = self.add("Concat", f"past.values.{layer}", v, axis=1, out=f"values.{layer}")
        scores = self.add("Mul", self.add("MatMul", q, self.add("Transpose", k, perm=[0, 2, 1])), "scale")
        mixed = self.add("MatMul", self.add("Softmax", self.add("Add", scores, "mask")), v)
        joined = self.add("Reshape", self.add("Transpose", mixed, perm=[1, 0, 2]), "joined")
        return self.linear(joined, f"h.{layer}.attn.c_proj")

    def block(self, x: str, layer: int) -> str:
        x = self.add("Add", x, self.attention(self.norm(x, f"h.{layer}.ln_1"), layer))
        wide = self.linear(self.norm(x, f"h.{layer}.ln_2"), f"h.{layer}.mlp.c_fc")
        fired = self.add("Gelu", wide, approximate="tanh")
        return self.add("Add", x, self.linear(fired, f"h.{layer}.mlp.c_proj"))


def gpt2(tensors: dict[str, NDArray[Any]]) -> Any:
    graph = Graph()
    x = graph.add(
        "Add", graph.add("Gather", "wte.weight", "ids"), graph.add("Gather", "wpe.weight", "places")
    )
    for layer in range(LAYERS):
        x = graph.block(x, layer)
    graph.add(
        "Gemm", graph.norm(graph.add("Gather", x, "scored"), "ln_f"), "wte.weight", transB=1, out="logits"
    )

    declare, whole, real = onnx.helper.make_tensor_value_info, onnx.TensorProto.INT32, onnx.TensorProto.FLOAT
    kept = [f"{kind}.{layer}" for layer in range(LAYERS) for kind in ("keys", "values")]
    inputs = [declare(name, whole, ["new"]) for name in ("ids", "places")]
    inputs += [declare("scored", whole, ["rows"]), declare("mask", real, ["new", "all"])]
    inputs += [declare(f"past.{name}", real, [HEADS, "past", HEAD_WIDTH]) for name in kept]
    outputs = [declare("logits", real, ["rows", VOCABULARY])]
    outputs += [declare(name, real, [HEADS, "all", HEAD_WIDTH]) for name in kept]
    used = {name for node in graph.nodes for name in node.input}
    weights = [
        onnx.numpy_helper.from_array(t, name) for name, t in (tensors | CONSTANTS).items() if name in used
    ]
    made = onnx.helper.make_graph(graph.nodes, "gpt2", inputs, outputs, weights)
    return onnx.helper.make_model(made, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 20)])


if __name__ == "__main__":
    onnx.save(gpt2(load_file(sys.argv[1])), sys.argv[2])
