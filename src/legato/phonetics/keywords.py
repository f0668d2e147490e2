"""An everyday word for each phone, for a learner who cannot read IPA.

A consonant opens its word wherever English allows, and a vowel is the same in American and British speech.
"""

from legato.phonetics.phones import unstressed

KEYWORDS = {
    "AA": "father", "AE": "cat", "AH": "cup", "AO": "saw", "AW": "now", "AY": "my", "EH": "bed", "ER": "bird",
    "EY": "day", "IH": "sit", "IY": "see", "OW": "go", "OY": "boy", "UH": "book", "UW": "food",
    "AH0": "about", "ER0": "teacher",
    "B": "big", "CH": "chair", "D": "day", "DH": "this", "F": "fan", "G": "go", "HH": "hat", "JH": "job", "K": "key",
    "L": "leg", "M": "man", "N": "no", "NG": "sing", "P": "pen", "R": "red", "S": "sun", "SH": "shoe", "T": "ten",
    "TH": "thin", "V": "van", "W": "we", "Y": "yes", "Z": "zoo", "ZH": "usual",
}  # fmt: skip


def keyword(phone: str) -> str:
    """
    >>> keyword("AH0"), keyword("AH1"), keyword("TH")
    ('about', 'cup', 'thin')
    """
    return KEYWORDS.get(phone) or KEYWORDS[unstressed(phone)]
