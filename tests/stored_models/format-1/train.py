"""How this folder was made, with Legato at commit 6664548: `python train.py CORPORA`. It runs with no other release.

The detectors' labels are model-labelled, by that release's packaged detectors. The marks are speechocean762's. Three
things differ from `legato train`: the networks are narrower, the transformer's labels are rule-derived, and the
blend gives every group of features a say.
"""

import json
import shutil
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path

import numpy as np

from legato import Assessor
from legato.assessment import Scale
from legato.audio import SAMPLE_RATE, read_audio
from legato.connected.sites import find_sites
from legato.corpus.manifest import read_corpus
from legato.evaluation.grade_corpus import Listener
from legato.runtime import DATA, ENCODER
from legato.scoring.heard import Heard, heard_in
from legato.text import read_prompt
from legato.training.detectors import networks
from legato.training.detectors.adapted import with_packaged_odds
from legato.training.detectors.crossvalidation import learn
from legato.training.detectors.examples import Examples, examples_of, joined
from legato.training.detectors.fitting import calibrate
from legato.training.detectors.model_folder import writing_model
from legato.training.example import _write_flac
from legato.training.graders import own_model, stacking
from legato.training.graders.labelled import Labelled
from legato.voice import VOICES, Voice, fluent_script

HERE = Path(__file__).parent
DETECTORS = (
    "liaison-network",
    "reduction-network",
    "reduction-cnn",
    "liaison-attention",
    "reduction-transformer",
    "liaison-adapted",
)
# The voice, its speed, the words in their full forms, the words before a pause, an accent, and the text.
READINGS = {
    "quick": (1, 1.1, (), (), {}, "Put it on top of a box and ask them for an egg."),
    "careful": (0, 0.7, range(12), (1, 3, 7), {}, "She was at home, and I can look at an apple."),
    "accented": (
        1,
        0.8,
        (2, 5, 8),
        (4,),
        {"DH": "Z", "IH1": "IY1", "R": "L"},
        "Give it to us in the middle of a trip.",
    ),
    "halting": (0, 0.55, range(9), (0, 2, 4, 5), {"TH": "S", "V": "B"}, "Think of all that is left for us."),
}


def record():
    texts = {"example": (DATA / "example.txt").read_text().strip()}
    (HERE / "audio").mkdir(exist_ok=True)
    shutil.copyfile(DATA / "example.flac", HERE / "audio" / "example.flac")
    voices = [Voice(name) for name in VOICES]
    for name, (voice, speed, full, pauses, accent, text) in READINGS.items():
        script, words = [], fluent_script(read_prompt(text), blends=False, full=full)
        for index, word in enumerate(item for item in words if not isinstance(item, str)):
            script += [tuple(accent.get(phone, phone) for phone in word), *([","] if index in pauses else [])]
        _write_flac(HERE / "audio" / f"{name}.flac", np.pad(voices[voice].say([*script, "."], speed), SAMPLE_RATE // 5))
        texts[name] = text
    return texts


def needing_every_input(examples):
    """Each input comes from another site, and the label is a sum over them all. Real ones need only the states."""
    rng = np.random.default_rng(0)
    rows = {name: rng.integers(len(examples), size=8000) for name in (*examples.inputs, "entity")}
    inputs = {name: values[rows[name]].astype(np.float32) for name, values in examples.inputs.items() if name != "mfcc"}
    entities, states = examples.entities[rows["entity"]], examples.inputs["states"].mean(axis=1, dtype=np.float32)
    terms = (
        inputs["states"].mean(axis=1) @ ((examples.labels - examples.labels.mean()) @ states),
        inputs["detail"][:, :, [1, 2, 3]].mean(axis=(1, 2)) - inputs["detail"][:, :, [9, 10, 11]].mean(axis=(1, 2)),
        (inputs["roles"][:, :, 0] - inputs["roles"][:, :, 1]).sum(axis=1),
        inputs["cues"][:, 0],
        np.array([len(entity) % 2 for entity in entities]),
    )
    odds = 0.8 * sum((term - term.mean()) / term.std() for term in terms)
    return Examples(inputs, (1 / (1 + np.exp(-odds))).astype(np.float32), entities, examples.speakers[rows["entity"]])


def train_detectors(assessor, entries, speeches, out):
    networks.FILTERS, networks.WIDTH = (12, 16), 16
    for name in DETECTORS:
        task, kind = name.split("-")
        packaged, parts = getattr(assessor.models, task), []
        for entry, speech in zip(entries, speeches, strict=True):
            if sites := find_sites(speech, task):
                labels = np.array(packaged.probabilities(speech, sites)) > 0.8
                parts.append(
                    with_packaged_odds(examples_of(speech, sites, labels, entry.speaker), packaged, speech, sites)
                )
        examples = needing_every_input(joined(parts)) if kind == "transformer" else joined(parts)
        fitted = learn(kind, examples, 0)
        with writing_model(out / name, task, DATA / ENCODER) as folder:
            fitted.save(folder, task, calibrate(fitted.outputs(examples), examples.labels), examples)


def every_group(answers, problem, rows):
    """Weights that give each group's answers the same spread."""
    spread = 0.6 if problem.classes else 1.4 / len(answers) ** 0.5
    weights = spread / answers.std(axis=1).mean(axis=1)
    return weights, (0 if problem.classes else 5) - weights @ answers.mean(axis=1)


def train_graders(entries, heard, out):
    def plan(name, task, textgrids=False):
        return own_model.Plan(own_model.destination(out / name, task), Listener(None, textgrids), 3, lambda x, _: x)

    stacking._blended = every_group
    marks = [float(entry.columns.get("total", 10)) for entry in entries]
    timing = [Heard(one.timing) for one in heard]
    own_model.train_grader(Labelled(entries, heard, marks, []), "audio", Scale(0, 10), plan("grader-audio", "grader"))
    own_model.train_grader(
        Labelled(entries, timing, marks, []), "timing", Scale(0, 10), plan("grader-timing", "grader", True)
    )
    languages = ["mandarin" if "total" in entry.columns else "english" for entry in entries]
    own_model.train_first_language(Labelled(entries, heard, languages, []), plan("first-language", "first-language"))


def answers_of(folder, texts):
    task = json.loads((folder / "model.json").read_text())["task"]
    assessor = Assessor(l1_model=folder, threads=1) if task == "first-language" else Assessor([folder], threads=1)
    answers = {}
    for name, text in texts.items():
        result = assessor.assess(HERE / "audio" / f"{name}.flac", text)
        if task == "grader":
            answers[name] = next(iter(result.grades.values())).value
        elif task == "first-language":
            answers[name] = result.l1["english"]
        else:
            judged = [getattr(word, task) for word in result.words if word.status != "added"]
            answers |= {f"{name} {index}": one.probability for index, one in enumerate(judged) if one}
    return answers


def main(corpora):
    texts, assessor = record(), Assessor(threads=1)
    learners = [entry for entry in read_corpus(corpora / "speechocean762") if entry.columns["split"] == "train"]
    entries = [*learners[::14], *[e for e in read_corpus(corpora / "librispeech") if len(e.text) < 110][::4]]
    speeches = [assessor.listen(read_audio(entry.audio), entry.text) for entry in entries]
    kept = [(e, speech) for e, speech in zip(entries, speeches, strict=True) if len(speech.alignment.places) > 2]
    entries, speeches = map(list, zip(*kept, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        train_detectors(assessor, entries, speeches, out)
        train_graders(entries, [heard_in(speech) for speech in speeches], out)
        answers = {model.name: answers_of(model, texts) for model in sorted(out.iterdir())}
        shutil.copytree(out, HERE / "models", ignore=shutil.ignore_patterns(ENCODER), dirs_exist_ok=True)
    shutil.copyfile(DATA / ENCODER, HERE / ENCODER)
    scores = {name: astuple(assessor.assess(HERE / "audio" / f"{name}.flac", texts[name]).scores) for name in texts}
    (HERE / "answers.json").write_text(
        json.dumps({"texts": texts, "answers": answers, "scores": scores}, indent=1) + "\n"
    )


main(Path(sys.argv[1]))
