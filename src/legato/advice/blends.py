"""Words that were kept apart where a fluent speaker makes one form of them, such as *gonna*."""

from collections.abc import Iterator

from legato.advice.forms import full_form, written
from legato.advice.passage import Passage
from legato.advice.ranking import Correction, priority
from legato.assessment import Advice
from legato.phonetics.notation import tied
from legato.phonetics.phones import is_vowel
from legato.text.blends import typed_blend


def blend_corrections(passage: Passage) -> Iterator[Correction]:
    for span in (span for span in passage.spans if span.fault):
        words = range(span.first, span.last + 1)
        parts = [full_form(passage, index) for index in words]
        heard = tied(*(written(part, passage.accent, lone_stress=False) for part in parts), between=" ")
        vowel = next(filter(is_vowel, parts[0]), None)
        forms = [form.phones for form in typed_blend(span.form)[0][0].forms]
        say = written(next((form for form in forms if vowel in form), forms[0]), passage.accent)
        quoted = passage.quote(span.first, span.last)
        message = f"{quoted} was two separate words. In relaxed speech they melt into one quick word: {say.respelling}."
        advice = Advice("blend", span.first, message, heard, say)
        yield Correction(advice, span.form, words, priority(1 - span.probability, None), quoted)
