"""`legato evaluate lessons` and `recognition`, which measure the two models that are downloaded."""

from typing import Annotated

import typer

from legato.cli.extras import needing
from legato.cli.figures import (
    THREADS,
    CorpusOptions,
    FiguresFormat,
    FormatOption,
    progress,
    show,
)
from legato.cli.options import ModelsOption, RecogniserOption


def lessons(
    skill: Annotated[
        list[str] | None, typer.Option("--skill", metavar="ID", help="Only this skill. May be repeated.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only each skill's first N sentences.")] = None,
    voice: Annotated[str | None, typer.Option(metavar="NAME", help="A Piper voice other than the default.")] = None,
    models: ModelsOption = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Whether the model voice says what each lesson teaches, fluently and word by word, as the detectors hear it."""
    from legato.assessor import Assessor
    from legato.evaluation.model_voice import measure_voice, voice_lines
    from legato.lessons import skills
    from legato.voice import DEFAULT_VOICE, Voice

    known = {lesson.id: lesson for lesson in skills()}
    if unknown := [name for name in skill or () if name not in known]:
        raise typer.BadParameter(f"there is no skill {unknown[0]!r}; the skills are {', '.join(known)}")
    with needing("app"):
        speaker = Voice(voice or DEFAULT_VOICE, THREADS)
    chosen = [known[name] for name in dict.fromkeys(skill or known)]
    figures = measure_voice(chosen, speaker, Assessor(models or (), threads=THREADS), limit, progress)
    show(figures, voice_lines(figures), form)


def recognition(
    corpus: CorpusOptions,
    recogniser: RecogniserOption = None,
    min_age: Annotated[
        int | None, typer.Option(min=0, metavar="YEARS", help="Only speakers this old, by the manifest's age column.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only N recordings, taken from each speaker in turn.")
    ] = None,
    form: FormatOption = FiguresFormat.TERMINAL,
) -> None:
    """Withhold the prompts: the word error rate, and how the totals agree with those from the true prompts."""
    from legato.assessor import Assessor
    from legato.evaluation.unscripted import across_speakers, measure_recognition, of_age, recognition_lines

    entries = corpus.read()
    if min_age is not None:
        entries = of_age(entries, min_age)
    if limit:
        entries = across_speakers(entries, limit)
    figures = measure_recognition(entries, Assessor(recogniser=recogniser, threads=THREADS), progress)
    show(figures, recognition_lines(figures), form)
