"""Reading a study's TOML files into typed sections, with errors that name file and place."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, model_validator

from wozline.errors import WozlineError, did_you_mean

Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]


class Section(BaseModel):
    """A table of a TOML file. A key that it does not know is a fault, never ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            unknown = [f'unknown key "{key}".{did_you_mean(key, known)}' for key in table if key not in known]
            if unknown:
                raise ValueError(" ".join(unknown))
        return table


S = TypeVar("S", bound=Section)


def read_toml(path: Path, section: type[S]) -> S:
    try:
        return section.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        raise WozlineError(f"{path} does not exist. `wozline init DIR` writes a starter study.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise WozlineError(f"{path.name}: {error}") from None
    except ValidationError as error:
        raise WozlineError("\n".join(f"{path.name}: {fault}" for fault in describe(error))) from None


def describe(error: ValidationError) -> list[str]:
    """One line for each fault: its place as a dotted path, then its cause."""
    faults = []
    for fault in error.errors():
        place = ".".join(str(step) for step in fault["loc"] if step != "[key]")
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] not in ("value_error", "missing"):
            cause += f", not {fault['input']!r}"
        faults.append(f"{place}: {cause}" if place else cause)
    return faults
