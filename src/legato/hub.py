"""Files from Hugging Face, at pinned revisions. The functions need `huggingface_hub`, which the extras bring."""

from pathlib import Path
from typing import Any

REVISIONS = {
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
    "openai/whisper-medium": "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}
"""The commit of each repository. Any other repository is read from its main branch."""


def cached_file(repository: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, name, revision=REVISIONS.get(repository))
    return Path(found) if isinstance(found, str) else None


def fetch_file(repository: str, name: str, progress: Any = None) -> Path:
    """A file that is already here touches no network. `progress` is a subclass of the hub's `tqdm`."""
    from huggingface_hub import hf_hub_download

    return cached_file(repository, name) or Path(
        hf_hub_download(repository, name, revision=REVISIONS.get(repository), tqdm_class=progress)
    )
