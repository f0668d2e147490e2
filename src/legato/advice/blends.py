"""Words that were kept apart where a fluent speaker makes one form of them, such as *gonna*."""

from collections.abc import Iterator

from legato.advice.forms import heard_form
from legato.advice.passage import Passage
from legato.advice.ranking import Correction, priority
from legato.assessment import Advice, Sound
from legato.phonetics.notation import ipa, notate, respell
from legato.phonetics.phones import is_vowel
from legato.text.blends import typed_blend


def blend_corrections(passage: Passage) -> Iterator[Correction]:
    for span in (span for span in passage.spans if span.fault):
        words = range(span.first, span.last + 1)
        parts = [heard_form(passage.words[index], passage.typed[index]) for index in words]
        heard = Sound(" ".join(map(ipa, parts)), " ".join(map(respell, parts)))
        vowel = next(filter(is_vowel, parts[0]), None)
        forms = [form.phones for form in typed_blend(span.form)[0][0].forms]
        say = notate(next((form for form in forms if vowel in form), forms[0]))
        quoted = passage.quote(span.first, span.last)
        advice = Advice("blend", span.first, f"Say {quoted} as one word: {say.respelling}.", heard, say)
        yield Correction(advice, span.form, words, priority(1 - span.probability, None), quoted)
