import pytest

from legato.text import read_prompt


@pytest.mark.parametrize(
    ("text", "tunes"),
    [
        ("Tea ↗ or coffee ↘", {"Tea": "rise", "coffee": "fall"}),
        ("Is it tea↗?", {"tea": "rise"}),
        ("Is it tea? ↗️", {"tea": "rise"}),
        ("I like *cats*↘↗, you know.", {"cats": "fall-rise"}),
        ("Well ↘ ↗ yes ↗↘", {"Well": "fall-rise", "yes": "fall"}),
        ("Is it ↗tea you want? No.", {"want": "rise"}),
        ("↗Tea or ↘*coffee*?", {"Tea": "rise", "coffee": "fall"}),
        ("tea↗coffee", {"tea": "rise"}),
        ("Is it tea?", {}),
    ],
)
def test_an_arrow_names_the_tune_of_a_phrase_and_ends_it(text, tunes):
    prompt = read_prompt(text)
    assert {word.text: word.tune for word in prompt.words if word.tune} == tunes
    assert all(word.ends_phrase for word in prompt.words if word.tune)
    assert not prompt.warnings


def test_an_arrow_before_a_word_does_not_cut_its_phrase():
    assert [word.ends_phrase for word in read_prompt("Do you want ↗tea?").words] == [False, False, False, True]
