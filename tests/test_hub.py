import re

import pytest

from legato.hub import REVISIONS, cached_file, fetch_file
from legato.recognition.recogniser import DEFAULT_MODEL
from legato.voice.files import REPOSITORY

constants = pytest.importorskip("huggingface_hub.constants")


@pytest.mark.parametrize("repository", [f"openai/whisper-{DEFAULT_MODEL}", "openai/whisper-tiny", REPOSITORY])
def test_what_is_downloaded_by_default_is_pinned_to_a_commit(repository):
    assert re.fullmatch("[0-9a-f]{40}", REVISIONS[repository])


def test_a_newer_main_branch_in_the_cache_is_passed_over_for_the_pinned_commit(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    repository, newer, folder = "openai/whisper-tiny", "f" * 40, tmp_path / "models--openai--whisper-tiny"
    for path, text in ((folder / "refs/main", newer), (folder / "snapshots" / newer / "config.json", "{}")):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert cached_file(repository, "config.json") is None
    fetched = fetch_file(repository, "config.json")
    assert fetched == folder / "snapshots" / REVISIONS[repository] / "config.json"
    assert "whisper" in fetched.read_text()
