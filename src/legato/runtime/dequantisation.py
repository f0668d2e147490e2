"""Undoes ONNX Runtime's dynamic quantisation, which writes each product of `a` and `b` as

    Mul(Cast(MatMulInteger(a's integers, b's integers, their zero points)), Mul(a's scale, b's scale))

The weights keep their rounded values. Only the rounding of the activations goes.
"""

import onnx
from onnx import NodeProto, TensorProto
from onnx.helper import make_node

FLOAT_OPERATORS = {"MatMulInteger": "MatMul", "ConvInteger": "Conv"}


def dequantised(model_bytes: bytes) -> bytes:
    """A graph with no such products comes back as it was."""
    model = onnx.load_from_string(model_bytes)
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}
    nodes = [new for node in graph.node for new in _float_product(node, makers) or [node]]

    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            kept.append(node)
            needed.update(node.input)
    graph.CopyFrom(onnx.helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, graph.initializer))
    return model.SerializeToString()


def _float_product(node: NodeProto, makers: dict[str, NodeProto]) -> list[NodeProto]:
    """What replaces the last node of a quantised product. Nothing for any other node."""
    match node.op_type, [makers.get(name) for name in node.input]:
        case "Mul", [NodeProto(op_type="Cast") as cast, NodeProto(op_type="Mul") as scales]:
            product = makers.get(cast.input[0])
        case _:
            return []
    if product is None or product.op_type not in FLOAT_OPERATORS or len(product.input) != 4:
        return []
    nodes, operands = [], []
    for side, scale in enumerate(scales.input):
        integers, zero_point = product.input[side], product.input[side + 2]
        if (maker := makers.get(integers)) and maker.op_type == "DynamicQuantizeLinear":
            operands.append(maker.input[0])
        else:
            operands.append(f"{node.output[0]}:operand{side}")
            nodes += _float_weights(integers, zero_point, scale, operands[-1])
    replacement = make_node(FLOAT_OPERATORS[product.op_type], operands, node.output)
    replacement.attribute.extend(product.attribute)
    return [*nodes, replacement]


def _float_weights(integers: str, zero_point: str, scale: str, name: str) -> list[NodeProto]:
    """ONNX Runtime folds these into one constant as it loads. So no tensor is read here, and none can name a file."""
    return [
        make_node("Cast", [integers], [f"{name}:integers"], to=TensorProto.FLOAT),
        make_node("Cast", [zero_point], [f"{name}:zero"], to=TensorProto.FLOAT),
        make_node("Sub", [f"{name}:integers", f"{name}:zero"], [f"{name}:centred"]),
        make_node("Mul", [f"{name}:centred", scale], [name]),
    ]
