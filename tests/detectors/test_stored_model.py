"""A detector that a user trained must load in every later release. Never change `format-1`: add a folder beside it.

Its `detector.onnx` takes 25 by 40 MFCCs, and answers 1 for the first entity, -1 for the second and 0 for any other.
"""

import json
import math
import shutil
from pathlib import Path

import pytest

from legato import Assessor
from legato.errors import InputError
from legato.runtime import DATA


@pytest.fixture
def folder(tmp_path):
    copy = shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "model")
    shutil.copyfile(Path(__file__).parents[1] / "stored_models" / "format-1" / "acoustic.onnx", copy / "acoustic.onnx")
    return copy


def test_a_detector_of_format_1_means_what_it_did(folder):
    text = (DATA / "example.txt").read_text(encoding="utf-8")
    result = Assessor([folder], threads=1).assess(DATA / "example.flac", text)
    found = {word.text.lower(): word.reduction for word in result.words if word.reduction}
    odds = {"can": 2.5, "of": -1.5, "at": 0}
    assert set(found) > set(odds)
    for word, reduction in found.items():
        assert reduction.probability == pytest.approx(1 / (1 + math.exp(-odds.get(word, 0.5))), abs=0.001)
    assert [found[word].verdict for word in odds] == ["reduced", "full", "unsure"]


def test_a_detector_of_a_later_format_is_refused(folder):
    (folder / "model.json").write_text(json.dumps({"format": 99, "task": "reduction"}))
    with pytest.raises(InputError, match="upgrade"):
        Assessor([folder])
