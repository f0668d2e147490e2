from hashlib import sha256
from urllib.parse import unquote

import pytest
from assessments import READING
from hypothesis import example, given
from hypothesis import strategies as st
from textgrids import tier, write_textgrid

from legato.batch.result_files import ResultFiles, ResultFolder
from legato.batch.stored import StoredResult
from legato.errors import InputError
from legato.files import file_stem, replacing
from legato.reports.praat import to_textgrid


@given(st.text(min_size=1))
@example("../../x")
@example("/x")
@example("..\\x")
@example("NUL")
@example("%2F")
def test_an_id_stays_inside_the_folder_and_can_be_read_back_from_the_name(entry_id):
    stem = file_stem(entry_id)
    assert not set(stem) & set("/\\:\0")
    assert not stem.startswith(".")
    assert stem.upper() != "NUL"
    assert unquote(stem) == entry_id


@pytest.mark.parametrize("twin", ["café", "CAFÉ", "cafe\u0301"])
def test_an_id_cannot_take_anothers_files(twin, tmp_path):
    folder = ResultFolder(tmp_path)
    folder.claim("café")
    with pytest.raises(InputError, match="taken by an earlier recording"):
        folder.claim(twin)


def test_an_input_is_not_replaced_under_any_of_its_names(tmp_path):
    (tmp_path / "a.TextGrid").write_text("mine")
    (tmp_path / "link").symlink_to(tmp_path / "a.TextGrid")
    folder = ResultFolder(tmp_path)
    folder.protect(tmp_path / "link")
    with pytest.raises(InputError, match="is an input"):
        folder.claim("a")


def test_a_users_own_files_are_not_replaced_but_a_single_assessments_are(tmp_path):
    for name in "ad":
        (tmp_path / f"{name}.json").write_text(READING.to_json(), encoding="utf-8")
    write_textgrid(tmp_path / "a.TextGrid", tier("c v"))
    (tmp_path / "b.json").write_text('{"notes": 1}')
    (tmp_path / "d.TextGrid").write_bytes(to_textgrid(READING).encode())
    (tmp_path / ".legato").mkdir()
    for entry_id in "ab":
        with pytest.raises(InputError, match="not an earlier result"):
            StoredResult(ResultFiles.of(entry_id, tmp_path)).replace(READING, "inputs", "audio")
    StoredResult(ResultFiles.of("d", tmp_path)).replace(READING, "inputs", "audio")


def test_a_stamp_of_format_1_marks_its_result_as_finished(tmp_path):
    files = ResultFiles.of("a", tmp_path)
    files.stamp.parent.mkdir()
    files.json.write_bytes(READING.to_json().encode())
    files.textgrid.write_bytes(to_textgrid(READING).encode())
    json, textgrid = (sha256(path.read_bytes()).hexdigest() for path in (files.json, files.textgrid))
    files.stamp.write_text(f'{{"format":1,"inputs":"these","json":"{json}","textgrid":"{textgrid}","page_title":""}}')
    assert StoredResult(files).finished("these") == READING
    assert StoredResult(files).finished("others") is None


def test_two_batches_cannot_share_a_folder(tmp_path):
    with ResultFolder(tmp_path).held(), pytest.raises(InputError, match="another batch"), ResultFolder(tmp_path).held():
        pass


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def write_half():
        with replacing(tmp_path / "a.json") as partial:
            partial.write_text("new")
            raise KeyboardInterrupt

    (tmp_path / "a.json").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_being_written_cannot_be_taken_for_a_result(tmp_path):
    with replacing(tmp_path / "a.json") as partial:
        partial.write_text("{")
        assert not list(tmp_path.glob("*.json"))
