import pytest

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/app/assignments", {"title": "  ", "text": "Go to bed."}, "The title is empty."),
        ("/app/assignments", {"title": "Week 1"}, "The text is missing."),
        ("/app/learners", {"names": ["Ana", " \t"]}, "The name is empty."),
        ("/app/learners", {"names": []}, "The name is missing."),
        ("/app/learners", {"names": ["x" * 81]}, f"The name “{'x' * 30}…” is too long. It may have 80 characters."),
        ("/app/learners", {"names": ["Ana"] * 501}, "That is too many at once. Send up to 500."),
    ],
)
def test_a_field_that_cannot_be_used_gets_a_sentence(client, path, body, message):
    response = client.post(path, json=body)
    assert (response.status_code, response.json()["error"]["message"]) == (422, message)


@pytest.mark.parametrize(
    ("token", "path", "status", "message"),
    [
        (None, "/app/attempts/9/page", 404, "There is no such recording. It may have been deleted."),
        (None, "/app/assignments/9/class.csv", 404, "There is no such text."),
        (None, "/app/attempts/<b>/page", 422, "The link may be old"),
        (None, "/classes", 404, "The link may be old"),
        ("the-teachers-own-token", "/app/attempts/9/page", 401, "You are not signed in."),
    ],
)
def test_an_old_link_opens_a_page_and_a_program_still_gets_json(make_client, token, path, status, message):
    client = make_client(token)
    page = client.get(path, headers=BROWSER)
    assert (page.status_code, page.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert message in page.text
    assert "error" in client.get(path).json()
    assert "error" in client.get("/v1/assess", headers=BROWSER).json()
