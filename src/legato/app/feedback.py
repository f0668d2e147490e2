"""A result as the practice page shows it."""

from dataclasses import asdict, dataclass

from legato.assessment import Advice, Assessment, Shares
from legato.phonetics.phones import Seconds
from legato.reports import findings
from legato.reports.pages.passages import show_passages
from legato.reports.sentence import MEANINGS, MarkedWord


@dataclass(frozen=True)
class HeardWord:
    marked: MarkedWord
    typed: int | None
    """Its place in the text, which pairs it with the model's word. None for one that was added."""
    start: Seconds | None
    end: Seconds | None
    score: float | None
    unclear: bool
    notes: list[str]
    ipa: str
    syllables: list[Seconds]


@dataclass(frozen=True)
class Feedback:
    text: str
    finding: str | None
    """Why there are no words."""
    notes: list[str]
    words: list[HeardWord]
    legend: dict[str, str]
    advice: tuple[Advice, ...]
    scores: dict[str, float] | None
    shares: Shares
    remarks: list[str]


def give_feedback(result: Assessment) -> Feedback:
    words = heard_words(result)
    marks = {mark for word in words for mark in (word.marked.mark, word.marked.join)}
    spans = [findings.describe_span(span, result) for span in findings.notable_spans(result)]
    return Feedback(
        text=result.text,
        finding=findings.NO_RESULT.get(result.status),
        notes=findings.notes(result),
        words=words,
        legend={mark: meaning for mark, meaning in MEANINGS.items() if mark in marks},
        advice=result.advice,
        scores=asdict(result.scores) if result.scores else None,
        shares=result.shares,
        remarks=[*spans, *findings.slips(result)],
    )


def heard_words(result: Assessment) -> list[HeardWord]:
    if not result.words:
        return []
    (passage,) = show_passages(result, None, [range(len(result.words))])
    places = iter(range(len(result.words)))
    return [
        HeardWord(
            marked=shown.marked,
            typed=None if shown.word.status == "added" else next(places),
            start=shown.word.start,
            end=shown.word.end,
            score=shown.word.score,
            unclear=shown.unclear,
            notes=shown.notes,
            ipa="".join(phone.ipa for phone in shown.phones),
            syllables=[round(syllable.duration, 3) for syllable in shown.syllables],
        )
        for shown in passage.words
    ]
