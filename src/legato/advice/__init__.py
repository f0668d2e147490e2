"""What to tell the learner: a few points, the most useful first."""

from legato.advice.blends import blend_corrections
from legato.advice.faults import decide_faults
from legato.advice.links import link_corrections
from legato.advice.omissions import omissions
from legato.advice.passage import Passage
from legato.advice.praise import praise
from legato.advice.ranking import most_useful
from legato.advice.slips import slip_corrections
from legato.advice.weak_forms import weak_form_corrections
from legato.advice.words import sound_corrections, stress_corrections
from legato.assessment import Advice, Assessment
from legato.text.words import Prompt

__all__ = ["advise", "decide_faults"]

MOST_POINTS = 3


def advise(result: Assessment, prompt: Prompt) -> tuple[Advice, ...]:
    """`result` has been through `decide_faults`."""
    if result.status != "ok":
        return ()
    passage = Passage.of(result, prompt)
    # A recogniser drops, adds and mishears words, so its text is no ground for saying that the speaker did.
    missing = [] if result.recognised else omissions(passage)
    unclear = [] if result.recognised else sound_corrections(passage)
    forms = [
        *blend_corrections(passage),
        *weak_form_corrections(passage),
        *link_corrections(passage),
        *stress_corrections(passage),
    ]
    corrections = [*forms, *unclear, *slip_corrections(passage, has_script=not result.recognised)]
    good = praise(passage, corrections)
    return (*missing, *most_useful(corrections, MOST_POINTS - len(missing) - len(good)), *good)
