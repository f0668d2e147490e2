"""Which of a prompt's labels, numbers and directions were read aloud. Readers differ, so the search decides."""

from legato.acoustics.description import Costs
from legato.acoustics.spectra import Matrix
from legato.alignment.reading import align_reading
from legato.text.prompt import as_spoken, with_asides
from legato.text.words import Prompt


def settle_asides(scores: Matrix, prompt: Prompt, costs: Costs) -> Prompt:
    """The prompt with the asides that were spoken, and with no others."""
    if (offered := with_asides(prompt)) is None:
        return prompt
    return as_spoken(offered, align_reading(scores, offered, costs).places.keys())
