"""Nothing is sent, and nothing is queued to be sent later."""

import json
import sys

import first_use
import pytest
from offline import run_offline

from legato.runtime import DATA

TEXT = (DATA / "example.txt").read_text().strip()
ASSESS = f"import legato; print(legato.assess({str(DATA / 'example.flac')!r}, {TEXT!r}).status)"


@pytest.mark.parametrize(
    ("program", "complaint"),
    [
        ("import socket; socket.socket().connect_ex(('192.0.2.1', 9))", "tried the network"),
        ("import pathlib; (pathlib.Path.home() / 'device-id').touch()", "left files"),
    ],
)
def test_the_guard_sees_what_it_is_there_for(program, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        run_offline([sys.executable, "-c", program], tmp_path)


def test_the_commands_the_server_and_their_workers(tmp_path):
    pytest.importorskip("distributed")
    pytest.importorskip("fastapi")
    command = [sys.executable, first_use.__file__, DATA / "example.flac", TEXT, "batch", "cluster"]
    output = run_offline(command, tmp_path)
    statuses = {way: result["status"] for way, result in json.loads(output).items()}
    assert statuses == dict.fromkeys(("assess", "serve", "batch", "cluster"), "ok")


@pytest.mark.parametrize(
    ("needed", "first"),
    [("legato", "legato"), ("faster_whisper", "legato.recognition.whisper"), ("torch", "legato.training.export")],
)
def test_the_library_whichever_module_reaches_onnx_runtime_first(needed, first, tmp_path):
    pytest.importorskip(needed)
    assert run_offline([sys.executable, "-c", f"import {first}; {ASSESS}"], tmp_path) == "ok\n"


def test_a_download_would_not_describe_the_computer(tmp_path):
    pytest.importorskip("huggingface_hub")
    program = "import legato; from huggingface_hub.utils import build_hf_headers as h; print(h()['user-agent'])"
    parts = run_offline([sys.executable, "-c", program], tmp_path).split("; ")
    assert {part.partition("/")[0] for part in parts} <= {"unknown", "hf_hub", "python"}
