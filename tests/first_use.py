"""A new user's first commands, for any environment that holds Legato with its app. It prints the result of each.

python first_use.py AUDIO TEXT [batch] [cluster]
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

PROGRAMS = Path(sys.executable).parent
request = build_opener(ProxyHandler({})).open


def legato(*arguments: str) -> bytes:
    return subprocess.check_output([PROGRAMS / "legato", *arguments])


@contextmanager
def running(command: list, announcement: str) -> Iterator[str]:
    """The address that the program announces."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said = ""
            while not (found := re.search(announcement, said)):
                said += (line := process.stderr.readline())
                assert line, said
            yield found[1]
        finally:
            process.terminate()


def serving(programs: Path, data: Path):
    return running([programs / "legato", "serve", "--no-browser", "--port", "0", "--data", data], r"is at (\S+)/ ")


def post(address: str, audio: Path, text: str) -> dict:
    part = b'--part\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n%s\r\n'
    body = part % (b"text", b"", text.encode()) + part % (b"audio", b'; filename="a"', audio.read_bytes())
    headers = {"Content-Type": "multipart/form-data; boundary=part"}
    return json.load(request(Request(f"{address}/v1/assess", body + b"--part--\r\n", headers)))


def batch(out: str, *options: str) -> dict:
    legato("batch", "corpus", "--out", out, *options)
    return json.loads(next(Path(out).rglob("learner.json")).read_bytes())


def main(audio: Path, text: str, more: list[str]) -> dict:
    for command in ((), ("assess",), ("train",)):
        assert b"Usage" in legato(*command, "--help")
    results = {"assess": json.loads(legato("assess", str(audio), "--text", text, "--format", "json"))}
    with serving(PROGRAMS, Path("data")) as address:
        results["serve"] = post(address, audio, text)

    Path("corpus").mkdir()
    Path("corpus", f"learner{audio.suffix}").write_bytes(audio.read_bytes())
    Path("corpus", "learner.txt").write_text(text, encoding="utf-8")
    if "batch" in more:
        results["batch"] = batch("local", "--jobs", "1", "--html")
    if "cluster" in more:
        dask, quiet = PROGRAMS / "dask", ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (
            running([dask, "scheduler", "--port", "0", *quiet], r"Scheduler at:\s+(\S+)") as address,
            running([dask, "worker", address, "--nthreads", "1", "--no-nanny", *quiet], r"Registered to:\s+(\S+)"),
        ):
            results["cluster"] = batch("remote", "--cluster", address)
    return results


if __name__ == "__main__":
    print(json.dumps(main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])))
