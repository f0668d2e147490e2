"""CMUdict and Britfone, each as a sorted file that is searched where it lies.

Each line is a spelling and its pronunciations, with tabs between them and one byte for each phone. Opening it is one
read and no parsing, and the bytes never change, so threads may share it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from legato.files import DATA
from legato.phonetics.phones import CONSONANTS, VOWELS
from legato.text.words import CACHED_WORDS

Phones = tuple[str, ...]

FILE_NAME = "lexicon.bin"
BRITISH_FILE_NAME = "british.bin"
PHONES = tuple(sorted(CONSONANTS | {vowel + stress for vowel in VOWELS for stress in "012"}))

_HEADER = b"\0legato lexicon 1\n"  # The NUL sorts first, and stops git from rewriting line ends.
_FIRST_CODE = ord("!")


@lru_cache(maxsize=CACHED_WORDS)
def lookup(spelling: str, file_name: str = FILE_NAME) -> tuple[Phones, ...]:
    """The dictionary's pronunciations, the citation form first; none for a word that it lacks.

    >>> lookup("Cat"), lookup("catz-o")
    ((('K', 'AE1', 'T'),), ())
    """
    data = _packed(file_name)
    key = spelling.lower().encode(errors="replace")
    low, high = len(_HEADER), len(data)
    while low < high:
        start = data.rfind(b"\n", 0, (low + high) // 2) + 1
        end = data.index(b"\n", start)
        found, *forms = data[start:end].split(b"\t")
        if found == key:
            return _decoded(forms)
        low, high = (end + 1, high) if found < key else (low, start)
    return ()


def entries() -> Iterator[tuple[str, tuple[Phones, ...]]]:
    """Every spelling, with its pronunciations."""
    for line in _packed(FILE_NAME)[len(_HEADER) : -1].split(b"\n"):
        spelling, *forms = line.split(b"\t")
        yield spelling.decode(), _decoded(forms)


def pack(entries: Mapping[str, Sequence[Phones]]) -> bytes:
    """The file's contents for these lower-case spellings."""
    codes = {phone: _FIRST_CODE + index for index, phone in enumerate(PHONES)}
    lines = (
        b"\t".join([spelling.encode(), *(bytes(codes[phone] for phone in form) for form in entries[spelling])]) + b"\n"
        for spelling in sorted(entries, key=str.encode)
    )
    return _HEADER + b"".join(lines)


def _decoded(forms: Sequence[bytes]) -> tuple[Phones, ...]:
    return tuple(tuple(PHONES[code - _FIRST_CODE] for code in form) for form in forms)


@cache
def _packed(file_name: str) -> bytes:
    data = (DATA / file_name).read_bytes()
    if not (data.startswith(_HEADER) and data.endswith(b"\n")):
        raise RuntimeError(f"the packaged {file_name} is damaged: install Legato again")
    return data
