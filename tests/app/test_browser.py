"""The page in headless Chromium, whose microphone plays a file."""

import csv
import shutil

import numpy as np
import pytest
from encoded_audio import encode
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from legato.audio import SAMPLE_RATE, read_audio
from legato.lessons import skills
from legato.text import read_prompt
from legato.voice import Voice
from legato.voice.files import voice_files

TEACHER = "the-teachers-own-token"
MARKUP = "<img src=x onerror=alert(1)>"
LESSON = next(sentence for skill in skills() for sentence in skill.sentences if sentence.text == "A cup [of] tea.")
SHOWN = "A cup of tea."
SAYS_THE_LESSON = "5789-70653-0035"
"""A LibriSpeech utterance that has those words in it."""


class Page:
    def __init__(self, driver, microphone):
        self.driver, self.microphone = driver, microphone

    def open(self, server, place=""):
        self.driver.get("about:blank")
        self.driver.get(f"{server.address}/{place}")

    def until(self, condition):
        passing = (NoSuchElementException, StaleElementReferenceException)
        try:
            return WebDriverWait(self.driver, 90, 0.1, passing).until(lambda _: condition())
        except Exception as error:
            error.add_note(f"The page says: {self.driver.find_element(By.TAG_NAME, 'body').text}")
            raise

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        return self.until(lambda: next((each for each in self.all(selector) if text in each.text), None))

    def press(self, text, within="main"):
        self.find(f"{within} :is(a, button)", text).send_keys(Keys.ENTER)

    def key(self, letter):
        ActionChains(self.driver).send_keys(letter).perform()

    def allow_microphone(self, setting):
        self.driver.set_permissions("microphone", setting)

    def say(self, samples):
        """By keyboard. Returns the meter's highest level."""
        self.microphone.write_bytes(encode(np.pad(samples, SAMPLE_RATE), codec="pcm_s16le"))
        self.allow_microphone("granted")
        self.find("[data-phase=idle]")
        self.driver.execute_script(
            """const meter = document.querySelector("[role=meter]");
            window.loudest = 0;
            const watcher = new MutationObserver(() => (loudest = Math.max(loudest, meter.ariaValueNow)));
            watcher.observe(meter, { attributes: true });"""
        )
        self.key("r")
        self.find("[data-phase=recording]")
        seconds = len(samples) / SAMPLE_RATE + 2
        self.until(lambda: int(self.find(".clock").text[2:] or 0) >= round(seconds))
        self.key("r")
        self.find("[data-phase=idle]")
        return self.driver.execute_script("return loudest")

    def upload(self, *paths):
        self.find("input[type=file]").send_keys("\n".join(map(str, paths)))

    def sounds_of(self, element, count):
        """The start and the length of what is played when `element` is pressed."""
        self.driver.execute_script(
            """window.played = [];
            AudioBufferSourceNode.prototype.start = function (...given) {
              played.push(given.slice(1));
              setTimeout(() => this.onended());
            };
            AudioBufferSourceNode.prototype.stop = () => {};"""
        )
        element.send_keys(Keys.ENTER)
        self.until(lambda: self.driver.execute_script("return played.length") == count)
        return self.driver.execute_script("return played")

    def begin_as(self, server, name):
        self.open(server, "#/who")
        self.find("input").send_keys(name, Keys.ENTER)
        self.find("h1", "START HERE")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and chromedriver):
        pytest.skip("chromium and chromedriver are not installed")
    microphone = tmp_path_factory.mktemp("browser") / "microphone.wav"
    options = ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in (
        *("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "no-proxy-server", "mute-audio"),
        *("window-size=1200,900", "use-fake-device-for-media-stream"),
        f"use-file-for-fake-audio-capture={microphone}%noloop",
    ):
        options.add_argument(f"--{flag}")
    with Chrome(options, ChromeService(chromedriver)) as driver:
        yield Page(driver, microphone)


@pytest.fixture
def page(browser):
    """Any error in a script, and any request that the page's policy blocks, fails the test."""
    yield browser
    assert [line for line in browser.driver.get_log("browser") if line["source"] != "network"] == []


@pytest.fixture(scope="module")
def server(serve, tmp_path_factory):
    voice_files("en_US-john-medium")
    return serve(tmp_path_factory.mktemp("data"))


@pytest.fixture(params=["a person", "the model voice"])
def lesson_speech(request, assessor):
    if request.param == "the model voice":
        return Voice().fluently(read_prompt(LESSON.text))
    folder = request.getfixturevalue("corpora") / "librispeech"
    with (folder / "manifest.csv").open() as manifest:
        row = next(row for row in csv.DictReader(manifest) if row["id"] == SAYS_THE_LESSON)
    recording = read_audio(folder / row["audio"])
    words = [word for word in assessor.assess(recording, row["text"]).words if word.status == "said"]
    cup = [word.text for word in words].index("CUP")
    return recording.excerpt(words[cup - 1].start, words[cup + 2].end).samples


def test_from_a_lesson_through_recording_to_progress_that_outlives_a_restart(page, server, lesson_speech, request):
    page.begin_as(server, request.node.callspec.id)
    lesson = next(skill for skill in skills() if LESSON in skill.sentences)
    page.press(lesson.title)
    page.find(".explanation", lesson.explanation)
    page.find(f".steps a[title='{SHOWN}']").click()
    page.find(".sentence", SHOWN)

    assert page.say(lesson_speech) > 30
    page.find("button", "Try again")
    assert [word.text for word in page.all(".sentence .word:not(.added, .skipped)")] == ["A", "cup", "of", "tea"]
    assert "weak form" in page.find(".sentence .weak").accessible_name
    page.find("h2", "Advice")
    page.until(lambda: len(page.all(".syllable .bar")) == len(page.all(".bars .hatched")) == 4)
    mine, models = page.sounds_of(page.find(".sentence .word", "cup"), 2)
    assert mine[0] > 0.5 > models[0]  # The microphone's file begins with a second of silence.
    assert 0.1 < mine[1] < 0.6
    assert [phone.text.split()[0] for phone in page.all(".detail .phones > span")][::2] == ["k", "p"]

    page.press("Progress", "nav")
    progress = page.find(".skills", "100% of 1").text
    if request.node.callspec.id == "the model voice":  # This case runs without the corpora.
        server.kill_and_restart()
        page.open(server, "#/progress")
        assert page.find(".skills").text == progress
    page.press(SHOWN)
    assert page.sounds_of(page.find("button", "Hear yourself"), 1)[0][1] > 2


def test_a_refused_microphone_gets_help_and_a_file_does_instead(page, server, example, tmp_path):
    page.begin_as(server, MARKUP)
    page.find("textarea").send_keys(f"{example[1]} <b>")
    page.press("Practise mine")
    page.find(".sentence", "<b>")
    page.allow_microphone("denied")
    page.key("r")
    page.find(".note", "The microphone is blocked")

    for content, place, answer in (
        (b"a shopping list", ".note", "not audio"),
        (encode(np.zeros(8000)), ".note", "No speech was heard"),
        (example[0], ".advice", "can"),
    ):
        (tmp_path / "recording").write_bytes(content)
        page.upload(tmp_path / "recording")
        page.find(place, answer)
    assert page.find(".person").text == MARKUP
    assert not page.all("main img, nav img, .sentence b")

    page.press("Progress", "nav")
    page.press("Delete everything")
    page.press("Delete everything", "dialog")
    page.find("h1", "START HERE")
    assert page.find(".person").text == MARKUP


def test_the_drill_plays_a_sentence_and_marks_picked_and_typed_words(page, server):
    page.begin_as(server, "Listener")
    page.press("Listen", "nav")
    ((_, normal),) = page.sounds_of(page.find("main button", "Listen"), 1)
    page.find("label", "Slow").click()
    ((_, slow),) = page.sounds_of(page.find("main button", "Listen"), 1)
    assert 0.3 < normal < slow
    gaps = page.all("select")
    for gap in gaps:
        Select(gap).select_by_index(1)
    page.press("Check")
    page.find(".verdict")
    assert len(page.all(".caught, .full")) == len(gaps) > 0

    page.key("n")
    page.find("label", "Type it all").click()
    page.find(".dictation").send_keys("zebra", Keys.ENTER)
    page.find(".verdict", "You caught 0 of")


def test_a_check_moves_on_without_feedback(page, server, tmp_path):
    page.begin_as(server, "Checked")
    page.press("check where I stand")
    page.find(".count", "1 OF 12")
    first = page.find(".sentence").text
    (tmp_path / "first.wav").write_bytes(encode(Voice().fluently(read_prompt(first))))
    page.upload(tmp_path / "first.wav")
    page.find(".count", "2 OF 12")
    assert page.find(".sentence").text != first
    assert not page.all(".word, .advice, .listen")
