"""The function words that have weak forms, with their strong forms.

The commonest General American form stands first on each side; British forms follow it.
"""

from legato.phonetics.phones import is_vowel
from legato.text.words import Form, Prompt

_TABLE = {
    "a": ("EY1", "AH0"),
    "am": ("AE1 M", "AH0 M"),
    "an": ("AE1 N", "AH0 N|IH0 N"),
    "and": ("AE1 N D|AE1 N", "AH0 N|AH0 N D|IH0 N|IH0 N D|N"),
    "are": ("AA1 R|AA1", "ER0|AH0"),
    "as": ("AE1 Z", "AH0 Z|IH0 Z"),
    "at": ("AE1 T", "AH0 T|IH0 T"),
    "be": ("B IY1", "B IH0"),
    "been": ("B IH1 N|B IY1 N", "B IH0 N|B AH0 N"),
    "but": ("B AH1 T", "B AH0 T"),
    "can": ("K AE1 N", "K AH0 N|K IH0 N|K N"),
    "could": ("K UH1 D", "K AH0 D|K IH0 D"),
    "do": ("D UW1", "D AH0|D IH0"),
    "does": ("D AH1 Z", "D AH0 Z|D IH0 Z"),
    "for": ("F AO1 R|F AO1", "F ER0|F AH0"),
    "from": ("F R AH1 M|F R AA1 M", "F R AH0 M|F ER0 M"),
    "had": ("HH AE1 D", "HH AH0 D|HH IH0 D|AH0 D|IH0 D"),
    "has": ("HH AE1 Z", "HH AH0 Z|HH IH0 Z|AH0 Z|IH0 Z"),
    "have": ("HH AE1 V", "HH AH0 V|AH0 V|IH0 V"),
    "he": ("HH IY1", "IY0|HH IH0"),
    "her": ("HH ER1", "ER0|HH ER0|AH0|HH AH0"),
    "him": ("HH IH1 M", "IH0 M|AH0 M|HH IH0 M"),
    "his": ("HH IH1 Z", "IH0 Z|AH0 Z|HH IH0 Z"),
    "in": ("IH1 N", "IH0 N|AH0 N"),
    "is": ("IH1 Z", "IH0 Z|AH0 Z"),
    "it": ("IH1 T", "IH0 T|AH0 T"),
    "just": ("JH AH1 S T", "JH AH0 S T|JH IH0 S T|JH AH0 S|JH IH0 S"),
    "must": ("M AH1 S T", "M AH0 S T|M AH0 S"),
    "of": ("AH1 V|AA1 V|AO1 F", "AH0 V|AH0 F|AH0"),
    "or": ("AO1 R|AO1", "ER0|AH0"),
    "shall": ("SH AE1 L", "SH AH0 L|SH L"),
    "should": ("SH UH1 D", "SH AH0 D|SH IH0 D"),
    "some": ("S AH1 M", "S AH0 M"),
    "than": ("DH AE1 N", "DH AH0 N|DH IH0 N"),
    "that": ("DH AE1 T", "DH AH0 T|DH IH0 T"),
    "the": ("DH IY1|DH AH1", "DH AH0|DH IH0"),
    "them": ("DH EH1 M", "DH AH0 M|AH0 M"),
    "there": ("DH EH1 R|DH EH1", "DH ER0|DH AH0"),
    "to": ("T UW1", "T AH0|T IH0"),
    "us": ("AH1 S", "AH0 S|IH0 S"),
    "was": ("W AH1 Z|W AA1 Z", "W AH0 Z|W IH0 Z"),
    "were": ("W ER1", "W ER0|W AH0"),
    "will": ("W IH1 L", "W AH0 L|AH0 L"),
    "would": ("W UH1 D", "W AH0 D|W IH0 D|AH0 D"),
    "you": ("Y UW1", "Y AH0|Y IH0"),
    "your": ("Y AO1 R|Y UH1 R|Y AO1", "Y ER0|Y AH0"),
}

FORMS: dict[str, tuple[Form, ...]] = {
    word: tuple(
        Form(tuple(form.split()), weak) for side, weak in ((strong, False), (reduced, True)) for form in side.split("|")
    )
    for word, (strong, reduced) in _TABLE.items()
}

RUNNING_CONTRACTIONS: dict[str, tuple[tuple[str, ...], ...]] = {
    word: tuple(tuple(form.split()) for form in forms.split("|"))
    for word, forms in {
        "i'll": "AA1 L",
        "i'm": "AA1 M",
        "i've": "AA1 V",
        "i'd": "AA1 D",
        "you'll": "Y UH1 L|Y AH0 L",
        "you've": "Y AH0 V",
        "you'd": "Y AH0 D",
        "you're": "Y AO1 R|Y ER0",
        "he'll": "HH IH1 L|IY1 L",
        "he's": "IY1 Z",
        "he'd": "IY1 D",
        "she'll": "SH IH1 L",
        "we'll": "W AH0 L",
        "they'll": "DH EH1 L",
        "they're": "DH ER0",
        "there's": "DH ER0 Z",
        "won't": "W OW1 N",
        "wasn't": "W AH1 Z AH0 N",
        "hasn't": "HH AE1 Z AH0 N",
        "wouldn't": "W UH1 D AH0 N",
        "shouldn't": "SH UH1 D AH0 N",
        "shan't": "SH AE1 N T|SH AA1 N T",
    }.items()
}
"""How contractions are said in running speech, where the dictionary lacks it."""

FULL_BEFORE_VOWEL = frozenset({"the", "to", "you", "do"})
"""These keep the quality of their full vowel before a vowel: *thee apple*, *too eat*."""


def may_weaken(prompt: Prompt, index: int) -> bool:
    word = prompt.words[index]
    before_vowel = not word.ends_phrase and is_vowel(prompt.words[index + 1].citation[0])
    return not (word.stays_strong or word.stressed or (before_vowel and word.spelling in FULL_BEFORE_VOWEL))
