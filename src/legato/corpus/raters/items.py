"""Raters' marks, gathered into one item for each word or pair, with its majority label."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from legato.connected.sites import Task
from legato.corpus.raters.placing import Times, place, word_times
from legato.corpus.raters.tiers import Sheet
from legato.phonetics.phones import unstressed
from legato.text.words import Prompt

NO_WORDS = "(no word)"


@dataclass(frozen=True)
class Item:
    word: int | None
    """The word, or the first of the pair. None for a mark on no word, and for a reduction across several."""
    text: str
    entity: str
    """What the text alone tells: the word, or the two phones that meet."""
    votes: dict[str, bool]
    """By rater."""
    across: tuple[int, int] | None = None
    """The first and last word of a reduction across several, such as *got you*."""

    @property
    def label(self) -> bool | None:
        """What more than half of its raters said."""
        yes = sum(self.votes.values())
        return None if 2 * yes == len(self.votes) else 2 * yes > len(self.votes)


def gather_items(sheets: Iterable[Sheet], task: Task, prompt: Prompt, ours: Times) -> list[Item]:
    """A rater who gave one item both labels has no vote on it."""
    said: dict[range, dict[str, set[bool]]] = defaultdict(lambda: defaultdict(set))
    strays = []
    for sheet in sheets:
        times = word_times(prompt, ours, sheet.words)
        for mark in sheet.marks:
            if words := place(mark, task, times):
                said[words][sheet.rater].add(mark.yes)
            else:
                strays.append(Item(None, NO_WORDS, NO_WORDS, {sheet.rater: mark.yes}))
    items = []
    for words in sorted(said, key=lambda run: (run.start, run.stop)):
        votes = {rater: all(labels) for rater, labels in said[words].items() if len(labels) == 1}
        typed = prompt.words[words.start : words.stop]
        text = " ".join(word.spelling for word in typed)
        if task == "liaison":
            meeting = f"{unstressed(typed[0].citation[-1])} {unstressed(typed[1].citation[0])}"
            items.append(Item(words.start, text, meeting, votes))
        elif len(words) == 1:
            items.append(Item(words.start, text, text, votes))
        else:
            items.append(Item(None, text, text, votes, (words[0], words[-1])))
    return items + strays
