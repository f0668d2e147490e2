"""Options that go together, declared once as a dataclass. Typer has no such thing."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Any


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the fields of each parameter whose type is a dataclass, and the command gets an instance."""
    own = signature(command).parameters
    grouped = [name for name, parameter in own.items() if is_dataclass(parameter.annotation)]
    groups = {name: signature(own[name].annotation).parameters for name in grouped}
    flat = [field for name, parameter in own.items() for field in groups.get(name, {name: parameter}).values()]

    @wraps(command)
    def run(**given: Any) -> None:
        made = {name: own[name].annotation(*map(given.pop, fields)) for name, fields in groups.items()}
        command(**given, **made)

    parameters = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in flat]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
