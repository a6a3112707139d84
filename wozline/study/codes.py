"""What lets people show who they are: speakers' codes and links, and guests' references."""

import functools
import secrets
from collections.abc import Callable, Iterator

from wozline.dialog.asides import CODE_LENGTH

# H. Michael Damm's quasigroup, which catches any one wrong digit and any two neighbours swapped.
_DAMM = (
    "0317598642",
    "7092154863",
    "4206871359",
    "1750983426",
    "6123045978",
    "3674209581",
    "5869720134",
    "8945362017",
    "9438617205",
    "2581436790",
)
_LOWEST = 10 ** (CODE_LENGTH - 2)  # a spreadsheet would drop a leading zero


def _check_digit(digits: str) -> str:
    return functools.reduce(lambda interim, digit: _DAMM[int(interim)][int(digit)], digits, "0")


def new_code() -> str:
    digits = str(_LOWEST + secrets.randbelow(9 * _LOWEST))
    return digits + _check_digit(digits)


def is_well_formed(code: str) -> bool:
    return len(code) == CODE_LENGTH and code.isdecimal() and _check_digit(code) == "0"


def spaced(code: str) -> str:
    return " ".join(code[start : start + 3] for start in range(0, len(code), 3))


def new_token() -> str:
    return secrets.token_urlsafe(16)


def unused(draw: Callable[[], str], taken: set[str]) -> Iterator[str]:
    while True:
        if (drawn := draw()) not in taken:
            taken.add(drawn)
            yield drawn
