"""Models on disk. One is ONNX and JSON, so loading it never runs code from it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import numpy as np
import onnxruntime

from legato import files
from legato.errors import InputError
from legato.extras import install_hint

DATA = files.DATA
DESCRIPTION = "model.json"
ENCODER, ENCODER_DESCRIPTION = ENCODER_FILES = "acoustic.onnx", "acoustic.json"


@dataclass(frozen=True)
class ModelFormat:
    """What the models of one format were trained on, where formats differ. Nothing else looks at a format's number.

    A network takes its inputs by name, so a new input needs only a new name. To change what an old name means, add a
    field here that keeps the old meaning for the old formats. `tests/stored_models` holds each to its answers.
    """

    describes_encoder: bool
    """Whether `ENCODER_DESCRIPTION` lies beside the model's copy of its encoder."""
    shifts_boundaries: bool
    """Whether the times that the model reads have the encoder's boundary offsets added."""
    scores: tuple[str, ...]
    """The packaged grader's scores that a user's grader reads, in order."""


_FIVE_SCORES = ("accuracy", "fluency", "prosody", "completeness", "total")
FORMATS = {
    1: ModelFormat(describes_encoder=False, shifts_boundaries=False, scores=_FIVE_SCORES),
    2: ModelFormat(describes_encoder=True, shifts_boundaries=True, scores=_FIVE_SCORES),
}
MODEL_FORMAT = max(FORMATS)
"""That of the models which are trained today."""

Device = Literal["cpu", "cuda"]
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
NO_GPU = "ONNX Runtime has no CUDA GPU here: it needs onnxruntime-gpu in place of onnxruntime, and NVIDIA's driver"
NOT_ONNX = "this is not an ONNX model, or it is damaged"

T = TypeVar("T")

# The switch in `legato/__init__.py` comes too late for a program that imported ONNX Runtime first. This one then stops
# the events that describe models and their runs.
onnxruntime.disable_telemetry_events()


class OnnxModel:
    optimisation = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL

    def __init__(self, path: Path, threads: int | None = 1, device: Device = "cpu") -> None:
        if PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise InputError(NO_GPU)
        # From bytes, because a model opened by its path may name other files to read its weights from.
        weights = read_file(path)
        self.path = path
        self.fingerprint = fingerprint(weights)
        to_run = float_graph(weights, path) if device == "cuda" else weights
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.graph_optimization_level = self.optimisation
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(to_run, options, [PROVIDERS[device]])
        except Exception as error:  # ONNX Runtime's errors have no common base but this.
            raise InputError(f"{path}: {NOT_ONNX}") from error
        if PROVIDERS[device] not in self._session.get_providers():  # It falls back to the CPU without an error.
            raise InputError(NO_GPU)
        self.inputs = [node.name for node in self._session.get_inputs()]
        self.outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        """Inputs that the model has no use for are left out."""
        return self._session.run(None, {name: inputs[name] for name in self.inputs})


class SmallModel(OnnxModel):
    """One whose graph would take longer to optimise, at every start, than many recordings take to run through it."""

    optimisation = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL


def float_graph(weights: bytes, path: Path) -> bytes:
    """For CUDA, whose `MatMulInteger` does not take the unsigned bytes that `DynamicQuantizeLinear` gives."""
    try:
        from google.protobuf.message import DecodeError

        from legato.runtime.dequantisation import dequantised
    except ImportError as error:
        raise InputError(f"the GPU needs the onnx package. {install_hint('cuda')}") from error
    try:
        return dequantised(weights)
    except DecodeError as error:
        raise InputError(f"{path}: {NOT_ONNX}") from error


def read_file(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path}: this file of the model is missing")
    return path.read_bytes()


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


class Header(msgspec.Struct):
    """What every model's description begins with."""

    format: int
    task: str


def read_description(folder: Path, kind: type[T]) -> T:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(f"{folder}: this is not a folder that `legato train` wrote: it has no {DESCRIPTION}")
    text = path.read_bytes()
    try:
        if (stored := msgspec.json.decode(text, type=Header).format) > MODEL_FORMAT:
            raise InputError(f"{folder}: the model has format {stored}; upgrade Legato, which reads {MODEL_FORMAT}")
        if stored not in FORMATS:
            raise InputError(f"{path}: there is no format {stored}")
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from error


def write_json(path: Path, content: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n")
