from dataclasses import replace

from assessments import READING

from legato.assessment import Grade, Scale, Scores
from legato.batch.speakers import COLUMNS, speaker_grade_columns, speaker_rows
from legato.reports.classroom import Submission


def test_a_users_grade_has_its_interval_and_its_level_beside_it():
    scale = Scale(0, 2, ("A2", "B1", "B2"), speaker_error=0.25, reach=2)
    graded = [
        replace(READING, scores=Scores(total, 8, 8, 10, total, total - 3), grades={"cefr": Grade(value, "", scale)})
        for total, value in ((6, 0.5), (8, 1.5))
    ]
    [row] = speaker_rows([("anna", (Submission("", each) for each in graded))], "exclude")
    own = list(speaker_grade_columns(["grade_cefr", "grade_cefr_label"]))
    assert [row[column] for column in own] == [1, 0.5, 1.5, "B1"]
    assert row["total_low"] < row["total"] == 7 < row["total_high"]
    assert row["flow"] == 4
    assert set(row) <= {*COLUMNS, *own}
