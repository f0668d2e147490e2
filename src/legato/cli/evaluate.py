"""`legato evaluate`."""

import typer

from legato.cli import (
    grade_measures,
    intonation_measures,
    measures,
    own_detectors,
    real_speech,
    sound_measures,
    teaching,
)
from legato.cli.option_groups import with_option_groups

app = typer.Typer(no_args_is_help=True)
for command in (
    measures.boundaries,
    measures.verdicts,
    measures.natives,
    own_detectors.detectors,
    grade_measures.grades,
    grade_measures.first_language,
    grade_measures.tables,
    sound_measures.phones,
    sound_measures.pairs,
    sound_measures.habits,
    sound_measures.contractions,
    intonation_measures.pitch,
    intonation_measures.tunes,
    intonation_measures.delivery,
    intonation_measures.resynthesis,
    real_speech.slips,
    real_speech.classrooms,
    real_speech.robustness,
    real_speech.stability,
    teaching.advice,
    teaching.lessons,
    teaching.recognition,
):
    app.command()(with_option_groups(command))
