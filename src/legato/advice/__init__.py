"""What to tell the learner: a few points, the most useful first."""

from collections.abc import Mapping

from legato.advice.blends import blend_faults
from legato.advice.links import link_faults
from legato.advice.omissions import omissions
from legato.advice.passage import Passage
from legato.advice.praise import praise
from legato.advice.ranking import Fault, most_useful
from legato.advice.slips import slip_faults
from legato.advice.weak import weak_form_faults
from legato.advice.words import sound_faults, stress_faults
from legato.assessment import Advice, Assessment
from legato.text.words import PromptWord

MOST_POINTS = 3


def advise(result: Assessment, typed: Mapping[int, PromptWord]) -> tuple[Advice, ...]:
    """`typed` holds the prompt's words by their position in `result.words`."""
    if result.status != "ok":
        return ()
    passage = Passage(result.words, result.spans, typed)
    # A recogniser drops, adds and mishears words, so its text is no ground for saying that the speaker did.
    missing = [] if result.recognised else omissions(passage)
    unclear = [] if result.recognised else sound_faults(passage)
    faults = [*form_faults(passage), *unclear, *slip_faults(passage, has_script=not result.recognised)]
    good = praise(passage, faults)
    return (*missing, *most_useful(faults, MOST_POINTS - len(missing) - len(good)), *good)


def form_faults(passage: Passage) -> list[Fault]:
    """The sure verdicts against expected forms, less those that standard British speech or a blend accounts for."""
    return [*blend_faults(passage), *weak_form_faults(passage), *link_faults(passage), *stress_faults(passage)]
