"""What all the recordings of a batch are assessed with."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from legato.files import DATA
from legato.rhythm.intervals import Pauses
from legato.version import __version__

if TYPE_CHECKING:
    from legato.runtime import Device

MODEL_SUFFIXES = (".json", ".onnx")


@dataclass(frozen=True)
class BatchSettings:
    """Paths are absolute, since a cluster's workers have other working folders."""

    models: tuple[Path, ...] = ()
    l1_model: Path | None = None
    pauses: Pauses = "exclude"
    recogniser: str | Path | None = None
    device: "Device" = "cpu"

    def fingerprint(self) -> str:
        """Changes with the release, an option or a model's content, and not with where a model is kept."""
        packaged = sorted(path for path in DATA.rglob("*") if path.is_file())
        folders = [*self.models, *filter(None, [self.l1_model])]
        own = [path for folder in folders for path in sorted(folder.glob("*")) if path.suffix in MODEL_SUFFIXES]
        contents = [(path.parent.name, path.name, file_digest(path)) for path in (*packaged, *own)]
        return digest(ascii((__version__, self.pauses, self.device, contents)).encode())

    def recogniser_fingerprint(self) -> str:
        """Sizes and times tell that a folder's model has changed, without reading gigabytes."""
        if not isinstance(self.recogniser, Path):
            return str(self.recogniser)
        files = sorted(path for path in self.recogniser.glob("*") if path.is_file())
        return digest(ascii([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]).encode())


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
