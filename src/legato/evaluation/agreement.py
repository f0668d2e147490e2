"""How many labels there are, and how far their raters agree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from legato.corpus.raters.items import Item
from legato.evaluation.metrics import cohen_kappa, fleiss_kappa


@dataclass(frozen=True)
class PairKappa:
    raters: tuple[str, str]
    items: int
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    raters: list[str]
    yes: int
    no: int
    no_majority: int
    cohen: list[PairKappa]
    """For each pair of raters, on the items that both labelled."""
    fleiss: float | None


def measure_agreement(items: Sequence[Item]) -> Agreement:
    raters = sorted({rater for item in items for rater in item.votes})
    pairs = []
    for one, other in combinations(raters, 2):
        if shared := [item.votes for item in items if one in item.votes and other in item.votes]:
            kappa = cohen_kappa([votes[one] for votes in shared], [votes[other] for votes in shared])
            pairs.append(PairKappa((one, other), len(shared), _defined(kappa)))
    counts = [[list(item.votes.values()).count(side) for side in (True, False)] for item in items]
    labels = [item.label for item in items]
    yes, no, tied = map(labels.count, (True, False, None))
    return Agreement(raters, yes, no, tied, pairs, _defined(fleiss_kappa(counts)))


def _defined(kappa: float) -> float | None:
    return None if math.isnan(kappa) else round(kappa, 4)
