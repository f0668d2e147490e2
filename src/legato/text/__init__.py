"""A typed prompt to words, pronunciations, weak forms and blends."""

from legato.text.prompt import read_prompt
from legato.text.words import Blend, Form, Prompt, PromptWord, Reading, Token

__all__ = ["Blend", "Form", "Prompt", "PromptWord", "Reading", "Token", "read_prompt"]
