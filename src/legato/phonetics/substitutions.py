"""The sounds that learners of English say in place of others, whatever their first language.

The table is a prior, written from what pronunciation teachers' handbooks agree on. It is not fitted to any corpus.
Sounds are ARPAbet without stress, but for the three weak vowels.
"""

# Before the bar stand the substitutes that many first languages share, and after it the rarer ones.
_TABLE = {
    "IY": "| IH EY EH AY",
    "IH": "IY | EH AY EY",
    "EY": "| EH IY AE AY AA",
    "EH": "| AE EY IH IY AH AY",
    "AE": "EH AA | AH EY AY",
    "AA": "OW | AO AH AE",
    "AH": "AA | AO AE UH UW OW EH",
    "AO": "OW | AA AH UW AW",
    "OW": "AO | UW AW AA AH",
    "UH": "UW | AH OW",
    "UW": "| UH OW",
    "ER": "| AH AO EH AA IY",
    "AY": "| EY IY IH AA AE EH",
    "AW": "| AO OW AA",
    "OY": "| AO OW AY",
    "AH0": "AA AE AO EH OW | UW IY AH EY UH",
    "IH0": "IY | EH EY AE AY",
    "ER0": "| AO EH AA",
    "P": "| B F",
    "B": "P V |",
    "T": "| D CH TH S",
    "D": "T | DH JH",
    "K": "| G HH",
    "G": "K | JH",
    "CH": "| SH JH T S",
    "JH": "CH ZH | Y SH Z G D",
    "F": "| P HH V TH",
    "V": "B F W |",
    "TH": "S T F | DH",
    "DH": "D Z | T TH S V L",
    "S": "| SH Z TH",
    "Z": "S | JH ZH DH",
    "SH": "| S CH",
    "ZH": "SH JH | Z S",
    "HH": "| K F",
    "M": "| N NG",
    "N": "| NG M L",
    "NG": "N | M",
    "L": "R | N W",
    "R": "L | W D",
    "W": "V | G",
    "Y": "| JH SH ZH",
}

COMMON_SUBSTITUTES = {sound: tuple(row.split("|")[0].split()) for sound, row in _TABLE.items()}
SUBSTITUTES = {sound: tuple(row.replace("|", " ").split()) for sound, row in _TABLE.items()}
"""For each sound, the common ones and then the rest."""
