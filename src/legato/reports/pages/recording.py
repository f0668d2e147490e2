"""One recording's page."""

from dataclasses import replace
from textwrap import shorten

from legato.assessment import Assessment
from legato.audio import Recording
from legato.phonetics.phones import Seconds
from legato.reports import findings
from legato.reports.overview import is_long, make_overview
from legato.reports.pages.hearing import Speaker, point_sound
from legato.reports.pages.passages import cut_clip, show_passages
from legato.reports.pages.result import ResultView
from legato.reports.pages.rhythm import show_rhythm
from legato.reports.pages.templating import fill
from legato.reports.placement import place, segments_of
from legato.rhythm.intervals import Pauses

UNMATCHED_CLIP: Seconds = 60
UNMATCHED_CHARACTERS = 600
"""How much of its sound and its text a page with no result holds: enough to tell what went wrong."""
SCRIPTS = ("sound.js", "result.js", "recording.js")


def recording_page(
    assessment: Assessment,
    recording: Recording | None = None,
    *,
    title: str = "Your reading",
    pauses: Pauses = "exclude",
    say: Speaker | None = None,
) -> str:
    """Without `recording` the page has no sound. `pauses` is the rule that the assessment was made with.

    With `say`, each correction also has the model voice's reading of its phrase.
    """
    common = {"title": title, "assessment": assessment, "notes": findings.notes(assessment)}
    if assessment.status != "ok":
        finding = findings.NO_RESULT[assessment.status]
        prompt = shorten(assessment.text, UNMATCHED_CHARACTERS, placeholder=" …")
        clip = cut_clip(recording, 0, UNMATCHED_CLIP)
        return fill("no_result.html", (), **common, finding=finding, prompt=prompt, clip=clip)

    summary = make_overview(assessment) if is_long(assessment) else None
    passages = show_passages(assessment, recording, summary.passages if summary else [range(len(assessment.words))])
    phones = (phone for passage in passages for word in passage.words for phone in word.phones)
    view = ResultView(assessment, passages, audible=any(passage.clip for passage in passages))
    sounds = {
        point: point_sound(assessment, point, None if view.hears(point) else recording, say) for point, _ in view.advice
    }
    return fill(
        "recording.html",
        SCRIPTS,
        **common,
        summary=summary,
        view=replace(view, point_sounds=sounds),
        heaviest=max((phone.weight or 0 for phone in phones), default=0),
        rhythm=show_rhythm("This recording", place(segments_of(assessment), pauses), pauses),
    )
