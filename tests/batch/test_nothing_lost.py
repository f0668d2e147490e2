"""A command replaces its own untouched output, and nothing else."""

import shutil

import msgspec
import pytest
from encoded_audio import encode
from typer.testing import CliRunner

from legato.audio import read_audio
from legato.batch import settings
from legato.cli import app
from legato.cli.assess import EXAMPLE


def legato(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def edit(path) -> bytes:
    path.write_bytes(path.read_bytes().replace(b"\n", b",mark\n", 1))
    return path.read_bytes()


def as_first_released(out):
    """That release kept no record of tables, pages or the corpus, and none of the audio in a stamp."""
    for record in (*out.glob(".legato/*.written"), out / ".legato" / "corpus"):
        record.unlink()
    for stamp in out.glob(".legato/*.stamp"):
        fields = msgspec.json.decode(stamp.read_bytes()) | {"inputs": "older"}
        stamp.write_bytes(msgspec.json.encode({name: value for name, value in fields.items() if name != "audio"}))


def next_week(corpus, entry_id):
    (corpus.folder / "week2.wav").write_bytes(encode(read_audio(EXAMPLE).samples[:-800]))
    corpus.manifest = corpus.folder / "week2.csv"
    corpus.write((entry_id, "week2.wav", corpus.prompt, "anna"))


@pytest.mark.parametrize("name", ["a.json", "a.TextGrid", "a.csv", "a.html", "a.txt"])
def test_assess_replaces_its_own_file_until_it_is_edited(name, tmp_path):
    out = tmp_path / name
    assert legato("assess", "--example", "--text", "Go on.", "--out", out).exit_code == 0
    first = out.read_bytes()
    assert legato("assess", "--example", "--out", out).exit_code == 0
    assert out.read_bytes() != first
    edited = edit(out)
    refusal = legato("assess", "--example", "--out", out)
    assert (refusal.exit_code, out.read_bytes()) == (1, edited)
    assert f"{name}: this file was edited" in refusal.stderr
    assert {path.name for path in tmp_path.iterdir()} == {name, ".legato"}


def test_a_result_that_there_is_no_record_of_is_backed_up(tmp_path):
    earlier = legato("assess", "--example", "--text", "Go on.", "--format", "json").stdout_bytes
    (tmp_path / "a.json").write_bytes(earlier)
    assert "legato-backup" in legato("assess", "--example", "--out", tmp_path / "a.json").stderr
    assert (tmp_path / "legato-backup" / "a.json").read_bytes() == earlier != (tmp_path / "a.json").read_bytes()


def test_a_plot_does_not_replace_a_users_picture(tmp_path):
    legato("assess", "--example", "--out", tmp_path / "a.TextGrid")
    (tmp_path / "mine.svg").write_text("<svg/>")
    assert legato("rhythm", tmp_path / "a.TextGrid", "--plot", tmp_path / "mine.svg").exit_code == 1
    assert (tmp_path / "mine.svg").read_text() == "<svg/>"
    for pauses in ("join", "exclude"):
        assert (
            legato("rhythm", tmp_path / "a.TextGrid", "--plot", tmp_path / "a.svg", "--pauses", pauses).exit_code == 0
        )


def test_a_batch_keeps_and_names_any_file_that_was_edited(corpus):
    corpus.of("a", "b")
    corpus.run("--html")
    (speakers_page,) = corpus.out.glob("speakers/*.html")
    names = "summary.csv", "speakers.csv", "words.csv", "index.html", "a.json", "b.html"
    for path in (*(corpus.out / name for name in names), speakers_page):
        untouched, edited = path.read_bytes(), edit(path)
        result = corpus.run("--html", "--pauses", "join" if path.name == "b.html" else "exclude")
        assert (result.exit_code, path.read_bytes()) == (1, edited)
        assert f"{path.name}: this file was edited" in result.stderr
        path.write_bytes(untouched)


@pytest.mark.parametrize(("entry_id", "released"), [("a", False), ("a", True), ("other", False)])
def test_another_corpus_is_refused_the_folder(entry_id, released, corpus):
    corpus.of("a")
    corpus.run()
    if released:
        as_first_released(corpus.out)
    before = corpus.files()
    next_week(corpus, entry_id)
    result = corpus.run()
    assert (result.exit_code, corpus.files()) == (1, before)
    assert "a.json: " in result.stderr


def test_a_corpus_that_was_moved_keeps_its_results(corpus):
    corpus.of("a")
    corpus.run()
    (corpus.folder / "moved").mkdir()
    shutil.move(corpus.folder / "a.flac", corpus.folder / "moved")
    corpus.manifest = shutil.move(corpus.manifest, corpus.folder / "moved")
    assert corpus.redone() == set()


def test_the_first_releases_folder_is_renewed_unless_a_column_was_added(corpus):
    corpus.of("a")
    corpus.run()
    as_first_released(corpus.out)
    summary = corpus.out / "summary.csv"
    earlier = summary.read_bytes().replace(b",anna,", b",Anna Li,")
    edited = edit(summary)
    assert (corpus.run().exit_code, summary.read_bytes()) == (1, edited)
    summary.write_bytes(earlier)
    assert corpus.redone() == {"a"}
    assert [path.read_bytes() for path in (corpus.out / "legato-backup").iterdir()] == [earlier]


def test_another_release_of_onnx_runtime_changes_the_fingerprint(tmp_path, monkeypatch):
    before = settings.BatchSettings().fingerprint()
    (tmp_path / "onnxruntime-0.1.dist-info").mkdir()
    (tmp_path / "onnxruntime-0.1.dist-info" / "METADATA").write_text("Name: onnxruntime\nVersion: 0.1\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert settings.BatchSettings().fingerprint() != before
