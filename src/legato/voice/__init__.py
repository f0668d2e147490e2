"""A model voice that says the phones that it is given, so that Legato chooses each word's form."""

from legato.voice.delivery import fluent_script, word_by_word_script
from legato.voice.files import DEFAULT_VOICE, MODEL_VOICES, VOICES
from legato.voice.piper import Voice
from legato.voice.symbols import Script

__all__ = ["DEFAULT_VOICE", "MODEL_VOICES", "VOICES", "Script", "Voice", "fluent_script", "word_by_word_script"]
