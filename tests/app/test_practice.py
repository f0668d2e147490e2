import io
import json
import re
from zipfile import ZipFile

import numpy as np
import pytest
from encoded_audio import encode

from legato.app.model_voice import ModelVoice
from legato.app.store import Exercise
from legato.assessment import Assessment
from legato.audio import read_audio
from legato.errors import InputError
from legato.lessons import skills
from legato.voice.files import MODEL_VOICES, voice_files


@pytest.fixture
def ana(store):
    return store.add_learners(["Ana"])[0]


def send(client, learner, audio, **task):
    return client.post(f"/app/learners/{learner.id}/attempts", files={"audio": ("a", audio)}, data=task)


def test_an_export_holds_every_recording_and_result_and_deletion_ends_it(client, ana, example):
    attempt = send(client, ana, example[0], text=f"={example[1]}").json()["attempt"]
    client.post(f"/app/learners/{ana.id}/drill", json={"sentence": "modals-1", "answer": "@I can", "picked": False})
    archive = ZipFile(io.BytesIO(client.get(f"/app/learners/{ana.id}/export").content))
    sound = read_audio(archive.read(f"recordings/{attempt['id']}.mp3"))
    assert sound.duration == pytest.approx(read_audio(example[0]).duration, abs=0.05)
    assert Assessment.from_json(archive.read(f"recordings/{attempt['id']}.json")).status == "ok"
    assert json.loads(archive.read("learner.json"))["attempts"][0]["outcomes"] == attempt["outcomes"] != {}
    assert f"'={example[1]}".encode() in archive.read("attempts.csv")
    assert b",'@I can,2,3" in archive.read("listening.csv")

    assert client.delete(f"/app/learners/{ana.id}").status_code == 204
    assert client.get(f"/app/attempts/{attempt['id']}/audio").status_code == 404


def test_a_full_disk_is_an_error_that_harms_nothing(client, engine, store, ana, example):
    kept = send(client, ana, example[0], text=example[1]).json()

    def limit_pages(count):
        with engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count = {count}")

    limit_pages(1)  # SQLite takes this as the file's present size, and then fails as it does on a full disk.
    refused = send(client, ana, example[0], text=example[1])
    assert (refused.status_code, refused.json()["error"]["code"]) == (507, "disk_full")
    assert client.get(f"/app/attempts/{kept['attempt']['id']}").json() == kept
    limit_pages(1_000_000)
    assert send(client, ana, example[0], text=example[1]).status_code == 201
    assert len(store.attempts_by(ana.id)) == 2


def test_a_check_gives_no_feedback_asks_again_after_silence_and_can_be_resumed(client, store, ana, example):
    check = store.add_check(ana.id, [example[1], "Go to bed."])
    refused = send(client, ana, encode(np.zeros(8000)), check=check.id, text=example[1])
    assert refused.json()["error"]["message"] == "No speech was heard. Please read it again."
    marked = send(client, ana, example[0], check=check.id, text=example[1]).json()
    assert marked["feedback"] is client.get(f"/app/attempts/{marked['attempt']['id']}").json()["feedback"] is None
    resumed = client.post(f"/app/learners/{ana.id}/checks").json()
    assert (resumed["id"], resumed["unread"]) == (check.id, ["Go to bed."])


def test_the_second_check_repeats_the_first_and_is_compared_with_it(client, store, ana):
    begun = []
    for outcomes in ([True, False, False, False], [True, True, True, False]):
        begun.append(check := client.post(f"/app/learners/{ana.id}/checks").json())
        for text in check["unread"]:
            result = Assessment(status="ok", duration=1, text=text)
            store.add_attempt(ana.id, Exercise(check_id=check["id"]), result, {"be": outcomes}, b"")
    change = client.get(f"/app/learners/{ana.id}/progress").json()["change"]
    assert begun[0]["texts"] == begun[1]["texts"]
    assert (change["finding"], change["difference"]) == ("better", 0.5)
    assert 0 < change["low"] < 0.5 < change["high"]


def test_free_speech_is_recognised_where_the_extra_is_there(client, ana, example):
    pytest.importorskip("faster_whisper")
    assert client.get("/app/session").json()["no_free_speech"] is None
    marked = send(client, ana, example[0]).json()
    assert all(f">{word}</button>" in marked["feedback"]["sentence"].lower() for word in ("station", "coffee"))
    assert "recognised" in marked["feedback"]["notes"][0]


def test_the_app_shows_a_result_by_the_same_drawing_as_its_page(client, ana, example):
    marked = send(client, ana, example[0], text=example[1]).json()
    page = client.get(f"/app/attempts/{marked['attempt']['id']}/page").text
    assert 'class="advice"' in marked["feedback"]["sections"]
    assert marked["feedback"]["sections"] in page
    assert re.search('<p class="sentence".*?</p>', marked["feedback"]["sentence"], re.DOTALL)[0] in page


def test_the_page_is_never_sent_the_held_back_sentences(client):
    lessons = client.get("/app/session").json()["lessons"]
    sent = {sentence["text"] for lesson in lessons for sentence in lesson["sentences"]}
    assert len(sent) >= 150
    assert not sent & {sentence.text for skill in skills() for sentence in skill.checks}


def test_a_british_learner_has_british_lessons_and_the_british_voice(client, store, ana):
    store.set_accent(ana.id, "gb")
    voice_files(MODEL_VOICES["gb"])
    session = client.get("/app/session", params={"learner": ana.id}).json()
    lessons = {lesson["id"]: lesson for lesson in session["lessons"]}
    assert (session["accent"], lessons["flap"]["in_course"]) == ("gb", False)
    assert "fuh" in lessons["to-for"]["explanation"]
    assert client.get("/app/session").json()["accent"] == "us"
    said = client.post("/v1/voice", data={"text": "Ask the class.", "accent": "GB", "format": "json"}).json()["result"]
    assert (said["accent"], said["words"][2]["phones"][2]["phone"]) == ("gb", "AA1")


def test_a_folder_may_hold_the_british_voice_alone(assessor, tmp_path, monkeypatch):
    for path in voice_files(MODEL_VOICES["gb"]):
        (tmp_path / path.name).symlink_to(path)
    monkeypatch.setattr("legato.app.model_voice.is_downloaded", lambda _: False)
    states = ModelVoice(assessor, tmp_path).states
    assert (states["gb"].stage, states["us"].stage) == ("ready", "absent")
    with pytest.raises(InputError, match="en_US-john-medium"):
        ModelVoice(assessor, tmp_path / "nothing")


def test_the_voices_download_shows_progress_and_can_be_tried_again(make_client, monkeypatch):
    answers, seen = [ConnectionError(), "settings", "weights"], []

    def fetch(_repository, _file, revision, tqdm_class):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        if tqdm_class:
            with tqdm_class(total=4, initial=1):
                seen.append(client.get("/app/voice").json())
        return answer

    def download():
        state = client.post("/app/voice/download").json()
        while state["stage"] == "downloading":
            state = client.get("/app/voice").json()
        return state

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    with make_client() as client:
        assert client.get("/app/voice").json()["stage"] == "absent"
        assert "check the connection" in download()["message"]
        assert download()["stage"] == "ready"
    assert [(state["stage"], state["share"]) for state in seen] == [("downloading", 0.25)]
