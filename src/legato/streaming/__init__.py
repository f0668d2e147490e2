"""Following a reader while the sound is still coming."""

from legato.streaming.follower import Step
from legato.streaming.stream import Stream

__all__ = ["Step", "Stream"]
