"""The API's forms hold nothing but their own fields. A misspelt `text` would otherwise start the recogniser."""

from collections import Counter
from typing import Any

from fastapi import Depends, Request

from legato.errors import InputError

NAMES_SHOWN, NAME_SHOWN = 5, 40


def only_fields(*known: str) -> Any:
    async def check(request: Request) -> None:
        given = Counter(name for name, _ in (await request.form()).multi_items())
        fields = f"The form's fields are {', '.join(known)}."
        if unknown := [name for name in given if name not in known]:
            raise InputError(f"There is no form field {_listed(unknown)}. {fields}")
        if repeated := [name for name, count in given.items() if count > 1]:
            raise InputError(f"The form has {_listed(repeated)} more than once.")
        if request.query_params:
            raise InputError(
                f"Nothing is read from the address, which has {_listed([*request.query_params])}. {fields}"
            )

    return Depends(check)


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:NAME_SHOWN]) for name in names[:NAMES_SHOWN])
