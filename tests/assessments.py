"""Results built by hand, for testing what shows them."""

from dataclasses import replace
from itertools import accumulate
from random import Random

from legato.assessment import (
    Advice,
    Assessment,
    DeepRhythm,
    Grade,
    Habit,
    InsertedPhone,
    Liaison,
    Phone,
    Reduction,
    ReductionCues,
    Scale,
    Scores,
    Share,
    Shares,
    Sound,
    Span,
    Stress,
    WeighedInterval,
    Word,
)
from legato.rhythm.measures import Rhythm

PHONE = 0.08
PROBABILITIES = {"reduced": 0.94, "linked": 0.81, "unsure": 0.5, "full": 0.06, "separate": 0.1}


def said(text, start, phones, *, reduction=None, liaison=None, expected=True) -> Word:
    edges = [round(start + i * PHONE, 2) for i in range(len(phones.split()) + 1)]
    return Word(
        text,
        "said",
        edges[0],
        edges[-1],
        phones=tuple(map(Phone, phones.split(), edges, edges[1:])),
        reduction=reduction and Reduction(expected, PROBABILITIES[reduction], reduction, 0.9),
        liaison=liaison and Liaison("consonant-vowel", expected, PROBABILITIES[liaison], liaison, 0.8),
    )


def reading(text: str, *words: Word, duration: float = 4.0, **more) -> Assessment:
    """Opened as format 1, which gives each word its offset, and makes a fault of each expected form that was missed."""
    stored = Assessment(format=1, status="ok", duration=duration, text=text, words=words, **more)
    return Assessment.from_json(stored.to_json())


READING = reading(
    "“Pick it up at ten,” I said. We can go to a café!",
    said("Pick", 0.2, "P IH1 K", liaison="linked"),
    said("it", 0.44, "IH0 T", liaison="separate"),
    said("up", 0.7, "AH1 P", liaison="unsure"),
    said("at", 0.86, "AH0 T", reduction="reduced"),
    said("ten", 1.02, "T EH1 N", liaison="separate", expected=False),
    said("I", 1.5, "AY1"),
    Word("said", "skipped", None, None),
    Word(None, "added", 1.7, 1.9),
    said("We", 2.0, "W IY1"),
    said("can", 2.16, "K AE1 N", reduction="full"),
    said("go", 2.4, "G OW1"),
    said("to", 2.56, "T UW0", reduction="unsure", liaison="linked"),
    said("a", 2.72, "AH0", reduction="reduced"),
    said("café", 2.8, "K AE0 F EY1"),
    spans=(Span("gotta", 10, 11, False, 0.9, "reduced"),),
    shares=Shares(Share(3, 2 / 3, 0.7, 1.0), Share(3, 2 / 3, 0.55, 0.9)),
    rhythm=Rhythm(percent_v=41.2, npvi_v=58.0, speech_rate=4.1, pause_count=2, pause_total=440.0),
    advice=(Advice("reduce", 9, "Make “can” short and light.", Sound("kæn", "KAN"), Sound("kən", "kun")),),
    warnings=("The file is cut off: only its first 4.0 s could be read.",),
)


def scored(word: Word, score: float, **more) -> Word:
    """Its first phone has the word's score, and the others are perfect."""
    phones = tuple(replace(phone, score=10.0 if n else score) for n, phone in enumerate(word.phones))
    return replace(word, score=score, phones=phones, **more)


GRADED = reading(
    "We can think about it at the hotel.",
    scored(said("We", 0.2, "W IY1"), 9.5),
    Word("we", "added", 0.4, 0.55, slip="repeat"),
    scored(said("can", 0.6, "K AE1 N", reduction="full"), 9.0),
    Word("um", "added", 0.9, 1.1, slip="filler"),
    scored(said("think", 1.2, "TH IH1 NG K", liaison="separate"), 4.2),
    scored(said("about", 1.6, "AH0 B AW1 T", liaison="linked"), 8.0, stress=Stress("right", 1, 1)),
    scored(said("it", 1.92, "IH0 T"), 9.0),
    Word("at", "skipped", None, None),
    Word("the", "skipped", None, None),
    Word(None, "added", 2.2, 2.4, slip="false-start"),
    scored(said("hotel", 2.5, "HH OW0 T EH1 L"), 7.0, stress=Stress("misplaced", 1, 0)),
    shares=Shares(Share(1, 0.0, 0.7, 1.0), Share(2, 0.5, 0.55, 0.9)),
    rhythm=Rhythm(percent_v=40.0, npvi_v=30.0, speech_rate=3.0, pause_count=1, pause_total=200.0),
    deep_rhythm=DeepRhythm(
        (0.5, -1.0, 0.25),
        (
            WeighedInterval("consonantal", 0.2, 0.28, 1.0),
            WeighedInterval("vocalic", 0.28, 0.36, 0.25),
            WeighedInterval("vocalic", 0.68, 0.76, 0.75),
        ),
    ),
    scores=Scores(7.4, 6.9, 6.1, 7.5, 6.8),
    grades={"cefr": Grade(1.2, "B1", Scale(0, 2, ("A2", "B1", "B2"))), "exam": Grade(21.5, None, Scale(0, 30))},
    l1={"dutch": 0.25, "french": 0.75},
    advice=(Advice("reduce", 2, "Make “can” short and light.", Sound("kæn", "KAN"), Sound("kən", "kuhn")),),
)


def judged(word: Word, verdicts: str, **more) -> Word:
    """`.` is right, `?` unsure, `_` missing, `x` wrong, and a phone's name is what was heard in a wrong one's place."""
    names = {".": "right", "?": "unsure", "_": "missing", "x": "wrong"}
    phones = tuple(
        replace(phone, verdict=names.get(mark, "wrong"), heard=None if mark in names else mark)
        for phone, mark in zip(word.phones, verdicts.split(), strict=True)
    )
    return replace(word, phones=phones, **more)


_TO = replace(said("to", 1.8, "T UW1"), reduction=Reduction(True, 0.05, "full", cues=ReductionCues(0.1, 0.9, 0.8)))
ACCENTED = reading(
    "This ship sailed very far to school, Anna.",
    judged(said("This", 0.2, "DH IH1 S"), "? IY ."),
    judged(said("ship", 0.44, "SH IH1 P"), ". IY ."),
    judged(said("sailed", 0.7, "S EY1 L D"), ". . . _"),
    judged(said("very", 1.1, "V EH1 R IY0"), "x . . ."),
    judged(scored(said("far", 1.5, "F AA1 R"), 5.0), "? . ?"),
    judged(_TO, ". ."),
    judged(said("school", 2.1, "S K UW1 L"), ". . . .", inserted=(InsertedPhone("EH", 2.02, 2.12),)),
    judged(said("Anna", 2.6, "AE1 N AH0"), ". . AA"),
    habits=(Habit("IH", "IY", 2, 2),),
    scores=Scores(6, 6, 6, 10, 6),
)


def lecture(sentences: int, seed: int = 0, missing: range = range(0)) -> Assessment:
    """`We can pick it up.` every two seconds, with phones of uneven lengths. In `missing` sentences, *can* is full."""
    random, words = Random(seed), []
    for number in range(sentences):
        can = ("K AE1 N", "full") if number in missing else ("K AH0 N", "reduced")
        start = 2.0 * number
        for word in (
            said("We", 0, "W IY1"),
            said("can", 0, can[0], reduction=can[1]),
            said("pick", 0, "P IH1 K", liaison="linked"),
            said("it", 0, "IH0 T", liaison="unsure"),
            said("up", 0, "AH1 P"),
        ):
            edges = list(accumulate((random.randint(3, 15) / 100 for _ in word.phones), initial=start))
            phones = tuple(map(Phone, (phone.phone for phone in word.phones), edges, edges[1:]))
            words.append(replace(word, start=start, end=edges[-1], phones=phones, score=9.0))
            start = edges[-1]
    return reading(
        "We can pick it up. " * sentences,
        *words,
        duration=2.0 * sentences,
        shares=Shares(Share(sentences, 1 - len(missing) / sentences, 0.7, 1.0), Share(sentences, 1.0, 0.6, 1.0)),
        rhythm=Rhythm(speech_rate=2.5),
    )
