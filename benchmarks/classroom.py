"""A class presses Stop at the same moment: how long does each learner wait, and is any recording lost?

    python benchmarks/classroom.py [--learners 30] [--rounds 5] [--database URL]

It starts `legato serve` on loopback with tokens, and each learner sends the packaged example as a browser would, in
WebM. A wait runs from the start of the upload to the whole answer, and includes any retry after a 429 or 503. Then the
server is killed and started again, and each learner fetches every result and recording that was acknowledged.
"""

import argparse
import io
import os
import re
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import av
import httpx2
import numpy as np
from processor import processor

from legato.audio import SAMPLE_RATE, read_audio
from legato.runtime import DATA

TEXT = (DATA / "example.txt").read_text(encoding="utf-8").strip()
ALONE = 20


@dataclass
class Learner:
    id: int
    headers: dict[str, str]
    acknowledged: list[int] = field(default_factory=list)
    retries: int = 0

    def submit(self, client: httpx2.Client, audio: bytes) -> float:
        """The wait, in seconds."""
        began, upload = time.perf_counter(), {"audio": ("recording", audio)}
        while True:
            path = f"/app/learners/{self.id}/attempts"
            response = client.post(path, files=upload, data={"text": TEXT}, headers=self.headers)
            if response.status_code not in (429, 503):
                self.acknowledged.append(response.raise_for_status().json()["attempt"]["id"])
                return time.perf_counter() - began
            self.retries += 1
            time.sleep(float(response.headers["Retry-After"]))

    def count_kept(self, client: httpx2.Client) -> int:
        def is_kept(path: str) -> bool:
            result, sound = (client.get(each, headers=self.headers) for each in (path, f"{path}/audio"))
            return result.is_success and sound.is_success and result.json()["attempt"]["status"] == "ok"

        return sum(is_kept(f"/app/attempts/{number}") for number in set(self.acknowledged))


@contextmanager
def serving(options: list[str]) -> Iterator[httpx2.Client]:
    """A client that is the teacher. The server ends as in `kill -9`."""
    token = secrets.token_urlsafe()
    command = [sys.executable, "-m", "legato", "serve", "--port", "0", *options]
    environment = {name: value for name, value in os.environ.items() if name != "LEGATO_DATABASE"}
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=environment | {"LEGATO_TOKEN": token}
    ) as server:
        try:
            said = ""
            for line in server.stderr or ():
                said += line
                if found := re.search(r"Legato is at (\S+)", line):
                    break
            else:
                sys.exit(said)
            # A connection for each request, as the learners would not share one.
            headers, limits = {"Authorization": f"Bearer {token}"}, httpx2.Limits(max_keepalive_connections=0)
            with httpx2.Client(
                base_url=found[1], headers=headers, limits=limits, timeout=600, trust_env=False
            ) as client:
                yield client
        finally:
            server.kill()


def enrol(client: httpx2.Client, count: int) -> list[Learner]:
    names = [f"Benchmark {secrets.token_hex(4)}" for _ in range(count)]
    ids = [each["id"] for each in client.post("/app/learners", json={"names": names}).raise_for_status().json()]
    tokens = [client.post(f"/app/learners/{number}/token").json()["token"] for number in ids]
    return [Learner(number, {"Authorization": f"Bearer {token}"}) for number, token in zip(ids, tokens, strict=True)]


def together(client: httpx2.Client, learners: list[Learner], audio: bytes) -> list[float]:
    barrier = threading.Barrier(len(learners))

    def submit(learner: Learner) -> float:
        barrier.wait()
        return learner.submit(client, audio)

    with ThreadPoolExecutor(len(learners)) as pool:
        return list(pool.map(submit, learners))


def as_webm(samples: np.ndarray) -> bytes:
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    file = io.BytesIO()
    with av.open(file, "w", format="webm") as container:
        stream = container.add_stream("libopus", rate=48_000, layout="mono")
        stream.bit_rate = 64_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def describe(name: str, waits: list[float]) -> str:
    median, high = np.percentile(waits, [50, 95])
    return f"{name}: median {median:.2f} s, 95th percentile {high:.2f} s, of {len(waits)} waits"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--database", metavar="URL", help="in place of a temporary SQLite file")
    settings = parser.parse_args()
    recording = read_audio(DATA / "example.flac")
    audio = as_webm(recording.samples)

    with tempfile.TemporaryDirectory() as folder:
        options = ["--data", folder, *(["--database", settings.database] if settings.database else [])]
        with serving(options) as client:
            learners = enrol(client, settings.learners)
            alone = [learners[0].submit(client, audio) for _ in range(ALONE)]
            at_once = [wait for _ in range(settings.rounds) for wait in together(client, learners, audio)]
        with serving(options) as client:
            kept = sum(learner.count_kept(client) for learner in learners)
            for learner in learners:
                client.delete(f"/app/learners/{learner.id}")

    sent = len(alone) + len(at_once)
    print(f"{os.cpu_count()} cores of {processor()}; {recording.duration:.1f} s of speech")
    print(describe("One learner", alone))
    print(describe(f"{settings.learners} at once", at_once))
    print(f"Sent {sent}, retried {sum(learner.retries for learner in learners)}, lost after a kill {sent - kept}")
    sys.exit(kept != sent)


if __name__ == "__main__":
    main()
