"""From speech without boundaries to the packaged acoustic model. Each step is kept in `work`, so a run resumes."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch

from legato.acoustics.description import Widths, describe_encoder
from legato.acoustics.frames import encode_frames
from legato.acoustics.model import OUTPUTS, RECOGNISER
from legato.acoustics.spectra import SPECTRUM_SIZE, Matrix, spectra
from legato.alignment.aligner import Alignment, align
from legato.alignment.emissions import emissions
from legato.alignment.network import FORCED
from legato.files import replacing, write_whole_bytes
from legato.runtime import ENCODER, ENCODER_DESCRIPTION, write_json
from legato.training.acoustic.batches import TrainingSet
from legato.training.acoustic.conventions import BOUNDARY_OFFSETS, conventional
from legato.training.acoustic.edges import EdgeModel
from legato.training.acoustic.first_labels import sphinx_alignments
from legato.training.acoustic.network import TUNED_WIDTH, WIDTH, AcousticNetwork, from_whisper
from legato.training.acoustic.synthetic import mispronounced_speech
from legato.training.acoustic.targets import Targets, allowed_loss, targets_of
from legato.training.export import export, quantise
from legato.training.precision import mixed_precision
from legato.training.speech import Utterance

PASSES = 10
REALIGN_BEFORE = (1, 3)
EDGE_ROUNDS = 3
EDGE_FRAMES = 700_000
ENCODER_RATE, HEAD_RATE = 4e-4, 2e-3
WARM_UP = 0.02
RECOGNISER_WEIGHT = 1.0
CLEAR_READING = 7
"""pocketsphinx aligns only learners whose every word has this mark or better."""
WIDTHS = Widths(frozen=WIDTH, tuned=TUNED_WIDTH)
LABELLING = replace(FORCED, pause=6.0)

Labels = dict[str, Alignment]
log = logging.getLogger(__name__)


def train_acoustic_model(speech: Sequence[Utterance], work: Path, out: Path, passes: int = PASSES) -> None:
    speech = [utterance for utterance in speech if not utterance.held_out]
    edges, labels = settle_edges(speech, work)
    synthetic = mispronounced_speech([utterance.prompt for utterance in speech if not utterance.native], work)
    labels |= _kept(work / "labels-synthetic.json", partial(realign, synthetic, edges))
    speech += synthetic
    torch.manual_seed(0)
    network = from_whisper()
    optimiser = optimiser_for(network)
    for number in range(passes):
        if number in REALIGN_BEFORE:
            labels = _kept(work / f"labels-pass-{number}.json", partial(realign, speech, edges, network))
        checkpoint = work / f"pass-{number}.pt"
        if not checkpoint.exists():
            _train_pass(network, optimiser, TrainingSet(_examples(speech, labels)), number, passes)
            _save({"network": network.state_dict(), "optimiser": optimiser.state_dict()}, checkpoint)
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    package(network, out)


def optimiser_for(network: AcousticNetwork) -> torch.optim.Optimizer:
    head = [value for name, value in network.named_parameters() if value.requires_grad and "layers." not in name]
    encoder = [value for value in network.layers.parameters() if value.requires_grad]
    return torch.optim.AdamW([{"params": encoder}, {"params": head}], betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def settle_edges(speech: Sequence[Utterance], work: Path) -> tuple[EdgeModel, Labels]:
    """Train the edge model on pocketsphinx's boundaries, and then on its own."""
    natives = [utterance for utterance in speech if utterance.native]
    clear = [u for u in speech if u.marks and min(word.accuracy for word in u.marks) >= CLEAR_READING]
    seed = [*natives[::5], *clear[::2]]
    labels = _kept(work / "labels-sphinx.json", partial(sphinx_alignments, seed))
    torch.manual_seed(0)
    edges = EdgeModel()
    for number in range(EDGE_ROUNDS):
        checkpoint = work / f"edges-{number}.pt"
        if not checkpoint.exists():
            examples = _examples(speech, labels)
            share = EDGE_FRAMES / sum(targets.ends[-1] for _, targets in examples)
            log.info("edge model %d: loss %.3f", number, edges.fit(examples, share, np.random.default_rng(number)))
            _save(edges.state_dict(), checkpoint)
        edges.load_state_dict(torch.load(checkpoint, weights_only=True))
        heard = speech if number == EDGE_ROUNDS - 1 else [*natives[number::3], *clear]
        labels = _kept(work / f"labels-edges-{number}.json", partial(realign, heard, edges))
    return edges, labels


def realign(speech: Sequence[Utterance], edges: EdgeModel, network: AcousticNetwork | None = None) -> Labels:
    """The network keeps the words in their places, and the edge model has its say on just where they part."""
    labels = {}
    for utterance in speech:
        samples = utterance.samples()
        spectrum = spectra(samples)
        scores = emissions(edges.probabilities(spectrum))
        if network is not None:
            scores += emissions(encode_frames(samples, partial(encode, network), WIDTHS).probabilities)
        if (alignment := align(scores, utterance.prompt, LABELLING)).segments:
            labels[utterance.entry.id] = conventional(alignment, spectrum)
    return labels


@torch.no_grad()
def encode(network: AcousticNetwork, spectrum: Matrix) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    with mixed_precision():
        probabilities, frozen, tuned, phones = _OneWindow(network)(torch.from_numpy(spectrum))
    return probabilities.numpy(), frozen.float().numpy(), tuned.float().numpy(), phones.float().numpy()


def package(network: AcousticNetwork, out: Path) -> None:
    """`out` is the encoder's folder."""
    out.mkdir(parents=True, exist_ok=True)
    example = {"spectra": torch.zeros(200, SPECTRUM_SIZE)}
    export(_OneWindow(network), example, [*OUTPUTS, RECOGNISER], out / ENCODER, {"spectra": [0]})
    quantise(out / ENCODER)
    write_json(out / ENCODER_DESCRIPTION, replace(describe_encoder(WIDTHS), boundary_offsets=BOUNDARY_OFFSETS))


class _OneWindow(torch.nn.Module):
    def __init__(self, network: AcousticNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, spectrum: torch.Tensor) -> tuple[torch.Tensor, ...]:
        logits, frozen, tuned, phones = self.network(spectrum[None])
        return logits[0].float().softmax(-1), frozen[0], tuned[0], phones[0]


def _examples(speech: Sequence[Utterance], labels: Labels) -> list[tuple[Utterance, Targets]]:
    return [
        (utterance, targets_of(labels[utterance.entry.id], utterance))
        for utterance in speech
        if utterance.entry.id in labels
    ]


def _train_pass(
    network: AcousticNetwork,
    optimiser: torch.optim.Optimizer,
    examples: TrainingSet,
    number: int,
    passes: int,
) -> None:
    rng = np.random.default_rng(number)
    batches, losses = examples.plan_pass(rng), []
    torch.manual_seed(number)
    network.train()
    for step, batch in enumerate(batches, 1):
        progress = (number + step / len(batches)) / passes
        for group, rate in zip(optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * min(progress / WARM_UP, 1, 1.5 * (1 - progress))
        loaded = examples.load(batch, rng)
        with mixed_precision():
            outputs = network(loaded.spectra)
        segments = loaded.pooling @ outputs.phones.float().flatten(0, 1) + loaded.log_priors
        parts = allowed_loss(outputs.states, loaded.allowed), allowed_loss(segments, loaded.strict)
        loss = parts[0] + RECOGNISER_WEIGHT * parts[1]
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        losses.append([part.item() for part in parts])
        if step % 200 == 0:
            log.info(
                "pass %d, step %d of %d: losses %.3f, %.3f", number + 1, step, len(batches), *np.mean(losses[-200:], 0)
            )
    network.eval()


def _kept(path: Path, make: Callable[[], Labels]) -> Labels:
    if not path.exists():
        log.info("aligning for %s", path.name)
        write_whole_bytes(path, msgspec.json.encode(make()))
    return msgspec.json.decode(path.read_bytes(), type=Labels)


def _save(state: object, path: Path) -> None:
    with replacing(path) as partial_file:
        torch.save(state, partial_file)
