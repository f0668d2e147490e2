import csv
import io
import json
import subprocess
import sys

import pytest
from textgrids import tier, write_textgrid
from typer.testing import CliRunner

from legato.cli import app
from legato.version import __version__


def legato(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def grid(tmp_path):
    """Vocalic intervals of 100, 200 and 300 ms, and one pause."""
    return write_textgrid(tmp_path / "[red]a.TextGrid", tier("sil c v c v v sp c v v v"))


def test_json_is_a_list_with_each_file_and_its_measures(grid):
    [row] = json.loads(legato("rhythm", grid, "--format", "json").stdout)
    assert row["file"] == str(grid)
    assert (row["npvi_v"], row["varco_v"], row["percent_v"]) == pytest.approx((53.33, 50, 66.67), abs=0.005)


def test_csv_has_a_row_for_each_file_and_pauses_can_be_joined(grid):
    rows = csv.DictReader(io.StringIO(legato("rhythm", grid, grid, "--format", "csv", "--pauses", "join").stdout))
    assert [float(row["percent_v"]) for row in rows] == [60, 60]


def test_the_terminal_view_names_the_file_as_it_is_spelt(grid):
    shown = legato("rhythm", grid).stdout
    assert "[red]a.TextGrid" in shown
    assert "53.3" in shown


def test_a_bad_file_is_named_and_the_others_are_still_measured(grid, tmp_path):
    bad = write_textgrid(tmp_path / "bad.TextGrid", tier("B IY1 XX"))
    result = legato("rhythm", bad, grid, tmp_path / "absent", "--format", "json")
    assert result.exit_code == 1
    assert [row["file"] for row in json.loads(result.stdout)] == [str(grid)]
    first, second = result.stderr.splitlines()
    assert "bad.TextGrid: tier 'phones': unknown label 'XX'" in first
    assert "absent: No such file" in second


def test_two_speakers_need_the_tier_option(tmp_path):
    path = write_textgrid(tmp_path / "a", tier("c v", "Anna - phones"), tier("v v", "Ben - phones"))
    refused = legato("rhythm", path)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "--tier" in refused.stderr
    assert (
        json.loads(legato("rhythm", path, "--tier", "Ben - phones", "--format", "json").stdout)[0]["percent_v"] == 100
    )


def test_a_tier_is_chosen_by_praats_number_which_counts_point_tiers(tmp_path):
    tiers = """"TextTier" "tones" 0 1 1 0.5 "H" "IntervalTier" "x" 0 1 1 0 1 "c" "IntervalTier" "x" 0 1 1 0 1 "v" """
    (tmp_path / "a").write_text(f'"ooTextFile" "TextGrid" 0 1 <exists> 3 {tiers}')
    assert json.loads(legato("rhythm", tmp_path / "a", "--tier", 3, "--format", "json").stdout)[0]["percent_v"] == 100
    for number in (0, 1, 4):
        assert "the interval tiers are: 2 'x', 3 'x'" in legato("rhythm", tmp_path / "a", "--tier", number).stderr


@pytest.fixture
def study(tmp_path):
    """Anna's two files have a %V of 50 and 75, Ben's 25, and Cy's 80."""
    for name, labels in (("anna/1", "c v"), ("anna/2", "c v v v"), ("ben/1", "c c c v"), ("cy/1", "c v v v v")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_textgrid(tmp_path / f"{name}.TextGrid", tier(labels))
    (tmp_path / "list.csv").write_text(
        "Week 2\n\nTextGrid;Speaker;L1;audio\nanna/1.TextGrid;anna;Thai\nanna\\2.TextGrid;anna;Thai\n"
        "ben/1.TextGrid;ben;thai\n;cy;Dutch;cy/1.wav\n;dee;Dutch;dee/1.wav\n"
    )
    return tmp_path


def test_a_folders_files_are_measured_and_its_subfolders_are_speakers(study):
    rows = json.loads(legato("rhythm", study, "--format", "json").stdout)
    assert [row["speaker"] for row in rows] == ["anna", "anna", "ben", "cy"]
    rows = json.loads(legato("rhythm", study, "--group-by", "speaker", "--format", "json").stdout)
    assert [(row["speaker"], row["files"], row["percent_v"]) for row in rows[:2]] == [("anna", 2, 62.5), ("ben", 1, 25)]


def test_many_files_get_a_line_each_without_their_shared_folder(study):
    assert legato("rhythm", study, study, study).stdout.splitlines()[2].split()[:2] == ["anna/2.TextGrid", "75.0"]


def test_a_manifests_columns_reach_the_rows_and_rows_without_a_textgrid_are_counted(study):
    result = legato("rhythm", study / "list.csv", "--format", "csv")
    assert [row["l1"] for row in csv.DictReader(io.StringIO(result.stdout))] == ["Thai", "Thai", "thai", "Dutch"]
    assert (result.exit_code, "(1 of 5)" in result.stderr) == (0, True)


def test_each_speaker_counts_once_in_a_groups_mean(study):
    thai, dutch = json.loads(legato("rhythm", study / "list.csv", "--group-by", "L1", "--format", "json").stdout)
    assert (thai["l1"], thai["files"], thai["speakers"], thai["percent_v"]) == ("Thai", 3, 2, 43.75)
    assert (thai["percent_v_sd"], dutch["percent_v_sd"]) == (pytest.approx(37.5 / 2**0.5, abs=1e-3), None)
    assert "Thai 2 43.8" in " ".join(legato("rhythm", study / "list.csv", "--group-by", "l1").stdout.split())


def test_an_unknown_column_or_an_empty_folder_is_refused_with_its_cause(study):
    result = legato("rhythm", study / "list.csv", "--group-by", "age")
    assert (result.exit_code, "the columns are speaker, l1" in result.stderr) == (1, True)
    (study / "empty").mkdir()
    result = legato("rhythm", study / "empty")
    assert (result.exit_code, "no TextGrid" in result.stderr) == (1, True)


def test_unknown_speech_is_mentioned_and_is_no_failure(tmp_path):
    result = legato("rhythm", write_textgrid(tmp_path / "a", tier("B IY1 spn T")))
    assert result.exit_code == 0
    assert "spn" in result.stderr


def test_stress_marks_give_the_time_from_stress_to_stress(tmp_path):
    path = write_textgrid(tmp_path / "a", tier("T AA1 T AH0 T AA1 T AH0 T AA1"))
    assert "From stress to stress: 400 ms" in legato("rhythm", path).stdout


@pytest.mark.parametrize(("name", "opening"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_plots_name_chooses_its_format_and_the_measures_are_still_printed(name, opening, grid, tmp_path):
    result = legato("rhythm", grid, "--plot", tmp_path / name, "--format", "json")
    assert (result.exit_code, len(json.loads(result.stdout))) == (0, 1)
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_the_plot_names_each_file_and_a_file_that_is_too_short_for_it_is_mentioned(grid, tmp_path):
    result = legato("rhythm", grid, write_textgrid(tmp_path / "tiny", tier("c v")), "--plot", tmp_path / "a.svg")
    assert result.exit_code == 0
    assert "tiny: it has too few vowels" in result.stderr
    assert ">[red]a " in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_plot_of_real_speakers_has_a_region_for_each(corpora, tmp_path):
    grids = [corpora / "accent-archive" / "alignments" / f"{name}.TextGrid" for name in ("arabic1", "french26")]
    assert legato("rhythm", *grids, "--plot", tmp_path / "a.svg").exit_code == 0
    picture = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(f">{label}<" in picture for label in ("arabic1", "french26", "Likely region", "Mandarin"))


def test_a_wrong_call_has_status_two(grid):
    assert legato("rhythm", grid, "--pauses", "never").exit_code == 2
    assert legato("rhythm", grid, "--plot", grid.with_suffix(".doc")).exit_code == 2


def test_the_version_is_shown_without_loading_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "legato", "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == f"legato {__version__}\n"
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert not imported & {"numpy", "av", "onnxruntime", "numba", "torch"}
