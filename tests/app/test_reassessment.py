from dataclasses import replace

import pytest

from legato.app.reassessment import Reassessor, is_stale
from legato.app.store import Exercise
from legato.assessment import Assessment
from legato.audio import read_audio
from legato.reports.pages.sound import to_mp3


@pytest.fixture(scope="module")
def reading(assessor, example):
    return assessor.assess(*example), to_mp3(read_audio(example[0]).samples)


def test_a_result_of_other_models_is_assessed_again_once_and_kept(assessor, store, reading):
    (ana,), reassessor, (today, mp3) = store.add_learners(["Ana"]), Reassessor(store, assessor), reading
    store.set_accent(ana.id, "gb")
    old = replace(today, models={"acoustic": "older", "recogniser": "small"}, recognised=True, scores=None)
    attempt = store.add_attempt(ana.id, Exercise(), old, {}, mp3)
    assert is_stale(attempt, reassessor.models)

    again = reassessor.up_to_date(attempt)
    assert (again.id, again.created, store.mp3(again.id)) == (attempt.id, attempt.created, mp3)
    assert again.total == pytest.approx(today.scores.total, abs=0.5)
    assert again.outcomes
    result = store.result(again.id)
    assert (result.models, result.recognised, result.accent) == (today.models | {"recogniser": "small"}, True, "gb")
    assert Assessment.from_json(store.first_result(again.id)) == old
    assert reassessor.up_to_date(again) is again


def test_free_speech_with_no_words_is_left_alone(assessor, store):
    (ana,), silence = store.add_learners(["Ana"]), Assessment(status="no_speech", duration=1, text="", recognised=True)
    attempt = store.add_attempt(ana.id, Exercise(), silence, {}, b"")
    assert Reassessor(store, assessor).up_to_date(attempt) is attempt
