"""A result as the practice page gets it: drawn by the same templates as a recording's page."""

from dataclasses import dataclass

from legato.assessment import Assessment
from legato.reports import findings
from legato.reports.pages.result import ResultView


@dataclass(frozen=True)
class Feedback:
    text: str
    finding: str | None
    """Why there are no words."""
    notes: list[str]
    first_advice: str = ""
    """For a screen reader to announce."""
    sentence: str = ""
    sections: str = ""
    """This and `sentence` are HTML."""


def give_feedback(result: Assessment) -> Feedback:
    if result.status != "ok":
        return Feedback(result.text, findings.NO_RESULT[result.status], findings.notes(result))
    view, first_advice = ResultView.whole(result), result.advice[0].message if result.advice else ""
    return Feedback(
        result.text, None, findings.notes(result), first_advice, view.draw("sentence"), view.draw("sections")
    )


def compare_with_model(result: Assessment, model: Assessment | None) -> str:
    """The syllables and the tune again, with the model voice's beside the learner's where it could be timed."""
    beside = ResultView.whole(model, name="the model") if model and model.status == "ok" else None
    view = ResultView.whole(result, beside=beside) if result.status == "ok" else None
    return view.draw("syllables") + view.draw("melody") if view else ""
