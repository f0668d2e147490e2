"""`peers.py NAME MANIFEST`: another tool on each recording. Prints how many it managed, and the time spent decoding.

Each is given its best case: one process, no language model, and nothing written.
"""

import json
import re
import sys
import time
from collections.abc import Callable

import numpy as np

from legato.audio import Samples, read_audio
from legato.corpus.layouts import read_corpus

Peer = Callable[[Samples, str], bool]


def pocketsphinx() -> Peer:
    """The words in one pass, and their phones in a second. Words that its dictionary lacks are left out."""
    from pocketsphinx import Decoder

    decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL")

    def decode(sound: bytes) -> None:
        decoder.start_utt()
        decoder.process_raw(sound, full_utt=True)
        decoder.end_utt()

    def align(samples: Samples, text: str) -> bool:
        sound = (samples.clip(-1, 1) * 32767).astype(np.int16).tobytes()
        try:
            decoder.set_align_text(" ".join(filter(decoder.lookup_word, re.findall(r"[a-z']+", text.lower()))))
            decode(sound)
            decoder.set_alignment()
            decode(sound)
        except RuntimeError:
            return False
        return bool([phone.duration for word in decoder.get_alignment() for phone in word])

    return align


def wav2vec2() -> Peer:
    import torch
    from transformers import Wav2Vec2ForCTC

    torch.set_num_threads(1)
    model = Wav2Vec2ForCTC.from_pretrained("facebook/wav2vec2-base-960h", use_safetensors=True).eval()

    @torch.inference_mode()
    def forward(samples: Samples, _text: str) -> bool:
        normal = (samples - samples.mean()) / (samples.std() + 1e-7)
        return model(torch.from_numpy(normal)[None]).logits.numel() > 0

    return forward


def main(name: str, manifest: str) -> None:
    peer = {"pocketsphinx": pocketsphinx, "wav2vec2": wav2vec2}[name]()
    done, decoding = 0, 0.0
    for entry in read_corpus(manifest):
        start = time.perf_counter()
        samples = read_audio(entry.audio).samples
        decoding += time.perf_counter() - start
        done += peer(samples, entry.text)
    print(json.dumps({"done": done, "decoding": decoding}))


if __name__ == "__main__":
    main(*sys.argv[1:])
