import pytest

from legato.acoustics.sounds import sound_of
from legato.pronunciation.variants import variants_in
from legato.text.pronunciation import pronounce


def variants_of(spelling, phone, after="", before=""):
    token = pronounce(spelling)
    phones = token.forms[0].phones
    return variants_in(token, phones, before, after)[len(phones) - 1 - phones[::-1].index(phone)]


@pytest.mark.parametrize(
    ("spelling", "phone", "after", "said", "native"),
    [
        ("water", "T", "", "D", True),
        ("attack", "T", "", "D", False),
        ("hot", "AA1", "", "AO1", True),
        ("far", "AA1", "", "AO1", False),
        ("bath", "AE1", "", "AA1", True),
        ("bad", "AE1", "", "AA1", False),
        ("ten", "N", "B", "M", True),
        ("ten", "N", "D", "M", False),
        ("does", "Z", "SH", "SH", True),
        ("does", "Z", "IH1", "S", False),
        ("to", "UW1", "G", "AH0", True),
        ("ship", "IH1", "", "IY1", False),
    ],
)
def test_what_natives_say_for_a_phone_counts_as_that_phone(spelling, phone, after, said, native):
    assert variants_of(spelling, phone, after).sounds[sound_of(said)] == native


@pytest.mark.parametrize(
    ("spelling", "phone", "after", "native"),
    [
        ("played", "D", "W", False),
        ("played", "D", "T", True),
        ("played", "D", "IH1", False),
        ("rained", "D", "", False),
        ("walked", "T", "", False),
        ("plays", "Z", "DH", False),
        ("year", "Y", "", False),
        ("fast", "T", "N", True),
        ("fast", "T", "AW1", False),
        ("and", "D", "AW1", True),
        ("him", "HH", "", True),
        ("house", "HH", "", False),
        ("car", "R", "", True),
        ("cats", "S", "", False),
    ],
)
def test_only_what_natives_drop_may_be_dropped(spelling, phone, after, native):
    assert variants_of(spelling, phone, after).may_drop == native
