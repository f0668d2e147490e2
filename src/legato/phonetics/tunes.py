"""The tunes of English phrases, as the British school names them, and the arrows that write them."""

from typing import Literal

NamedTune = Literal["fall", "rise", "fall-rise"]
Tune = Literal["fall", "rise", "fall-rise", "level", "unsure"]

ARROWS: dict[Tune, str] = {"fall": "↘", "rise": "↗", "fall-rise": "↘↗", "level": "→", "unsure": ""}
