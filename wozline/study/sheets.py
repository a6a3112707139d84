"""A speaker's sheet, on paper and as their personal page, and the contact sheet of a study's cards."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import segno
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload, undefer

from wozline import web
from wozline.config.address import is_loopback
from wozline.config.study import Study
from wozline.corpus.tables.scenarios import Scenario
from wozline.corpus.tables.speakers import Identity, Speaker
from wozline.errors import WozlineError, did_you_mean
from wozline.prompts.catalogue import load_catalogue
from wozline.study import questionnaire, sheet_texts, tasks
from wozline.study.assignment import FINISHED
from wozline.study.cards import Cards
from wozline.study.codes import spaced
from wozline.study.scenarios import Dealer

PAGE_PATH = "/s/{token}"
_STYLE = Path(web.__file__).parent / "static" / "sheet.css"
_TEMPLATES = Environment(
    loader=PackageLoader("wozline.study"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Sheets:
    """Its speakers must have been dealt their scenarios."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._model = tasks.load_task_model(study.folder)
        self._sheet = sheet_texts.load_sheet_texts(study.folder, study.language)
        self._cards = Cards(self._model, study.folder)

    def printed(self, session: Session, speakers: Sequence[Speaker], standalone: bool) -> str:
        """A file that stands alone holds its style, which a served page may not."""
        dealt = _scenarios(session, [speaker.id for speaker in speakers])
        sheets = [
            self._described(speaker, dealt[speaker.id]) | self._link(speaker.identity) for speaker in speakers
        ]
        return self._render("printed.html", standalone, sheets=sheets)

    def page(self, session: Session, speaker: Speaker) -> str:
        scenarios = _scenarios(session, [speaker.id])[speaker.id]
        finished = set(
            session.scalars(select(Scenario.id).where(Scenario.speaker_id == speaker.id, FINISHED))
        )
        upcoming = next((scenario for scenario in scenarios if scenario.id not in finished), None)
        sheet = self._described(speaker, scenarios)
        return self._render(
            "page.html",
            standalone=False,
            sheet=sheet,
            token=speaker.identity.token,
            finished=finished,
            upcoming=upcoming,
            answered=questionnaire.has_answered(session, speaker.id),
            debrief=None if upcoming else self._debrief(sheet["language"]),
        )

    def contact_sheet(self, each: int, seed: int) -> str:
        """Cards of every subtask beside their written form, to judge them by."""
        dealer = Dealer(self._model, seed)
        drafts = [dealer.draft(*kind) for kind in self._model.subtasks for _ in range(each)]
        return self._render("cards.html", True, cards=[(draft, self._cards.draw(draft)) for draft in drafts])

    def warning(self) -> str | None:
        phone = self._study.phone
        if self._sheet.number or (
            phone.enabled and (phone.public_url or not is_loopback(phone.reachable_host))
        ):
            return None
        return (
            "These sheets give speakers no way to call from elsewhere. "
            f"Set number in {sheet_texts.FILE}, or public_url under [phone] in study.toml."
        )

    def _render(self, template: str, standalone: bool, **values: object) -> str:
        return _TEMPLATES.get_template(template).render(
            study=self._study,
            number=self._sheet.number,
            contact=self._sheet.contact,
            symbols={task: self._cards.symbol(task) for task in self._model.tasks},
            calendar=self._cards.calendar(datetime.now(UTC).date().replace(month=5, day=3)),
            style=Markup(_STYLE.read_text("utf-8")) if standalone else None,
            **values,
        )

    def _described(self, speaker: Speaker, scenarios: list[Scenario]) -> dict[str, Any]:
        # A list may say "EN", "en-GB" or "en_GB".
        own = re.split(r"[-_]", str(speaker.attributes.get("language", "")).strip().lower())[0]
        language = own if own in self._sheet.texts else self._study.language
        return {
            "speaker": speaker,
            "code": spaced(speaker.identity.code),
            "language": language,
            "words": self._sheet.texts[language],
            "scenarios": scenarios,
            "has_pictures": any(scenario.condition == "visual" for scenario in scenarios),
        }

    def _link(self, identity: Identity) -> dict[str, str | None]:
        if not self._study.phone.enabled:
            return {"link": None}
        link = self._study.phone.url + PAGE_PATH.format(token=identity.token)
        # Trying all eight masks would take most of a sheet's time, and a reader takes any.
        code = segno.make_qr(link, error="m", mask=2)
        return {"link": link, "qr": code.svg_inline(omitsize=True, border=4, light="#fff")}

    def _debrief(self, language: str) -> str | None:
        prompt = load_catalogue(self._study.folder).prompts.get("debrief")
        return prompt.gloss.get(language, prompt.text) if prompt else None


def listed_speakers(
    session: Session, ids: Sequence[str] = (), offset: int = 0, limit: int | None = None
) -> Sequence[Speaker]:
    """In the order of their import. With no ids, all of them."""
    query = select(Speaker).join(Identity).options(joinedload(Speaker.identity)).order_by(Identity.number)
    speakers = session.scalars(
        (query.where(Speaker.id.in_(ids)) if ids else query).offset(offset).limit(limit)
    ).all()
    if unknown := set(ids) - {speaker.id for speaker in speakers}:
        raise WozlineError(f"There is no speaker {min(unknown)}. `wozline speakers list` gives their ids.")
    if not speakers:
        raise WozlineError("There are no speakers to make sheets for. Import a list of them first.")
    return speakers


def _scenarios(session: Session, speakers: list[str]) -> Mapping[str, list[Scenario]]:
    dealt: dict[str, list[Scenario]] = {speaker: [] for speaker in speakers}
    query = select(Scenario).where(Scenario.speaker_id.in_(speakers)).order_by(Scenario.position)
    for scenario in session.scalars(query.options(undefer(Scenario.card))):
        dealt[scenario.speaker_id].append(scenario)
    return dealt


def check(study: Study) -> list[str]:
    """The faults of the task model, of its icons and of the sheet's texts. A study need have none of them."""
    if not (study.folder / tasks.FILE).exists():
        return []
    faults = []
    try:
        model = tasks.load_task_model(study.folder)
        faults += Cards(model, study.folder).faults()
        for language, texts in sheet_texts.load_sheet_texts(study.folder, study.language).texts.items():
            faults += [
                f'{sheet_texts.FILE}: texts.{language}.legend explains "{name}", which is no task.'
                + did_you_mean(name, model.tasks)
                for name in texts.legend
                if name not in model.tasks
            ]
    except WozlineError as error:
        faults += str(error).splitlines()
    return faults
