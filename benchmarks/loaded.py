"""`loaded.py AUDIO TEXT`: one recording with the models loaded, and its encoder against the core's arithmetic."""

import json
import math
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from timeit import repeat

import legato  # noqa: F401  It switches ONNX Runtime's telemetry off, which must be done before that is imported.

# isort: split
import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from legato import Assessor
from legato.acoustics.spectra import HOP, Matrix, spectra
from legato.acoustics.windows import LONGEST_WINDOW
from legato.audio import read_audio

REPEATS = 21
SIDE = 1024
"""Of the square matrices whose product shows what the core can do."""
PRODUCTS = {"MatMulInteger": "int8", "MatMul": "float32"}


def times(work: Callable[[], object]) -> list[float]:
    work()
    return repeat(work, number=1, repeat=REPEATS)


def session(model: bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def operations(model: Path, window: Matrix) -> Counter[str]:
    """Multiplications and additions in the model's matrix products, by the shapes that they are run with."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    with tempfile.TemporaryDirectory() as folder:
        options.enable_profiling, options.profile_file_prefix = True, f"{folder}/profile"
        traced = session(model.read_bytes(), options)
        traced.run(None, {"spectra": window})
        events = json.loads(Path(traced.end_profiling()).read_bytes())
    counts: Counter[str] = Counter()
    for node in (event["args"] for event in events if event.get("args", {}).get("op_name") in PRODUCTS):
        [left], [product] = node["input_type_shape"][0].values(), node["output_type_shape"][0].values()
        counts[PRODUCTS[node["op_name"]]] += 2 * math.prod(product) * left[-1]
    return counts


def best_rate(operator: str) -> float:
    """Operations a second in one large product, through the same runtime."""
    types = (np.uint8, np.int8) if operator == "MatMulInteger" else (np.float32, np.float32)
    left, right = (np.random.default_rng(0).integers(0, 64, (SIDE, SIDE)).astype(kind) for kind in types)
    graph = helper.make_graph(
        [helper.make_node(operator, ["left", "right"], ["product"])],
        "product",
        [helper.make_tensor_value_info("left", helper.np_dtype_to_tensor_dtype(left.dtype), left.shape)],
        [
            helper.make_tensor_value_info(
                "product", TensorProto.INT32 if types[0] is np.uint8 else TensorProto.FLOAT, None
            )
        ],
        [numpy_helper.from_array(right, "right")],
    )
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)])
    product = session(model.SerializeToString(), onnxruntime.SessionOptions())
    return 2 * SIDE**3 / min(times(lambda: product.run(None, {"left": left})))


def main(audio: str, text: str) -> None:
    assessor = Assessor(threads=1)
    encoder, samples = assessor.models.acoustic.network, read_audio(audio).samples
    window = spectra(samples[: min(len(samples) // (2 * HOP) * 2, LONGEST_WINDOW) * HOP])
    figures = {
        "assess": statistics.median(times(lambda: assessor.assess(audio, text))),
        "encoder": statistics.median(times(lambda: encoder(spectra=window))),
        "operations": operations(encoder.path, window),
        "rates": {kind: best_rate(operator) for operator, kind in PRODUCTS.items()},
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
