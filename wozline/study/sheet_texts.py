"""sheet.toml: the number that speakers dial, and all that their sheet says, in each language."""

from pathlib import Path

from pydantic import Field

from wozline.config.section import Language, Section, read_toml
from wozline.errors import WozlineError

FILE = "sheet.toml"


class QuestionnaireTexts(Section):
    title: str
    disagree: str
    agree: str
    statements: tuple[str, ...] = Field(min_length=10, max_length=10)
    send: str
    thanks: str


class Texts(Section):
    title: str
    introduction: str
    number: str
    code: str
    link: str
    steps_title: str
    steps: tuple[str, ...]
    legend_title: str
    legend: dict[str, str]  # by task
    calendar: str  # says which day the legend's calendar shows: the third of May
    scenarios: str
    next: str
    finished: str
    read_aloud: str
    all_finished: str
    debrief: str
    questionnaire: QuestionnaireTexts


class SheetTexts(Section):
    number: str = Field("", max_length=40)
    contact: str = Field("", max_length=200)
    texts: dict[Language, Texts]


def load_sheet_texts(folder: Path, language: str) -> SheetTexts:
    """`language` is the study's, which serves every speaker whose own is not there."""
    sheet = read_toml(folder / FILE, SheetTexts)
    if language not in sheet.texts:
        raise WozlineError(f"{FILE}: it needs [texts.{language}], since that is the study's language.")
    return sheet
