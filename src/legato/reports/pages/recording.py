"""One recording's page."""

from dataclasses import asdict
from textwrap import shorten

from legato.assessment import Assessment
from legato.audio import Recording
from legato.phonetics.phones import Seconds
from legato.reports import findings
from legato.reports.counts import form_counts
from legato.reports.digest import advice_time, digest, is_long
from legato.reports.pages.passages import cut_clip, show_passages
from legato.reports.pages.rhythm import show_rhythm
from legato.reports.pages.templating import fill
from legato.reports.placement import place, segments_of
from legato.reports.sentence import MEANINGS
from legato.rhythm.intervals import Pauses

UNMATCHED_CLIP: Seconds = 60
UNMATCHED_CHARACTERS = 600
"""How much of its sound and its text a page with no result holds: enough to tell what went wrong."""
SHORTEST_AXIS: Seconds = 0.35
"""The bars' scale is never finer than this, so that quick speech looks quick."""


def recording_page(
    assessment: Assessment,
    recording: Recording | None = None,
    *,
    title: str = "Your reading",
    pauses: Pauses = "exclude",
) -> str:
    """Without `recording` the page has no sound. `pauses` is the rule that the assessment was made with."""
    common = {"title": title, "assessment": assessment, "notes": findings.notes(assessment)}
    if assessment.status != "ok":
        finding = findings.NO_RESULT[assessment.status]
        prompt = shorten(assessment.text, UNMATCHED_CHARACTERS, placeholder=" …")
        clip = cut_clip(recording, 0, UNMATCHED_CLIP)
        return fill("no_result.html", "recording.js", **common, finding=finding, prompt=prompt, clip=clip)

    summary = digest(assessment) if is_long(assessment) else None
    passages = show_passages(assessment, recording, summary.passages if summary else [range(len(assessment.words))])
    words = [word for passage in passages for word in passage.words]
    marks = {mark for word in words for mark in (word.marked.mark, word.marked.join)}
    return fill(
        "recording.html",
        "recording.js",
        **common,
        findings=findings,
        counts=form_counts(assessment.words),
        summary=summary,
        passages=passages,
        words=words,
        legend={mark: meaning for mark, meaning in MEANINGS.items() if mark in marks},
        scores=asdict(assessment.scores) if assessment.scores else {},
        longest=max([SHORTEST_AXIS, *(syllable.duration for word in words for syllable in word.syllables)]),
        heaviest=max((phone.weight or 0 for word in words for phone in word.phones), default=0),
        advice=[(each, advice_time(assessment, each)) for each in assessment.advice[: findings.MOST_LISTED]],
        rhythm=show_rhythm("This recording", place(segments_of(assessment), pauses), pauses),
    )
