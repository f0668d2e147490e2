"""`legato resynthesise`: a learner's own voice, fluent."""

from pathlib import Path
from typing import Annotated

import typer

from legato.cli.destination import check_destination, save
from legato.cli.messages import say
from legato.cli.options import TextFileOption, TextOption, given_prompt
from legato.errors import InputError

MOST_NAMED = 5


def resynthesise(
    *,
    audio: Annotated[Path, typer.Argument(metavar="AUDIO", readable=False, help="A sound or video file.")],
    text: TextOption = None,
    text_file: TextFileOption = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="AUDIO", readable=False, help="Take the timing and tune from this reading of the text."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE.wav", help="The sound file to write.")],
) -> None:
    """Give a recording back in the same voice, with a fluent speaker's timing and tune."""
    if out.suffix.lower() not in (".wav", ""):
        raise typer.BadParameter("--out is written as WAV, so give a name that ends in .wav")
    check_destination("--out", out, [audio, text_file, like])
    if (prompt := given_prompt(text, text_file)) is None:
        raise typer.BadParameter("give what was read, with --text or --text-file")

    from legato.assessor import Assessor
    from legato.audio import SAMPLE_RATE, read_audio
    from legato.voice import resynthesis

    paths = [path for path in (audio, like) if path]
    recordings = [read_audio(path) for path in paths]
    for path, recording in zip(paths, recordings, strict=True):
        try:
            resynthesis.check_length(recording)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    assessor, results = Assessor(), []
    for path, recording in zip(paths, recordings, strict=True):
        results.append(result := assessor.assess(recording, prompt))
        resynthesis.check_usable(result, str(path))
        prompt = result.text
    samples = resynthesis.resynthesise(recordings[0], *results)
    save(out, resynthesis.to_wav(samples))
    for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
        say(warning)
    if skipped := [f"“{word.text}”" for word in results[0].words if word.status == "skipped"]:
        more = f" and {len(skipped) - MOST_NAMED} more" if skipped[MOST_NAMED:] else ""
        say(f"Words that were not heard are missing from it: {', '.join(skipped[:MOST_NAMED])}{more}.")
    say(f"Wrote {out}: {len(samples) / SAMPLE_RATE:.1f} s, from {recordings[0].duration:.1f} s.")
