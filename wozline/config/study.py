"""A study is a folder of data. This is its study.toml, and where the rest lies."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from wozline.config.address import Port, TlsAddress, WebAddress
from wozline.config.alarms import AlarmSettings
from wozline.config.environment import with_environment
from wozline.config.lines import AudioSocketSettings, CallSettings, PhoneSettings, SipSettings, TwilioSettings
from wozline.config.quotas import Quotas
from wozline.config.recognition import RecognitionSettings
from wozline.config.schedule import Schedule
from wozline.config.secrets import link_secret
from wozline.config.section import Language, Section, read_toml
from wozline.config.speakers import ConsentSettings, PrivacySettings
from wozline.config.translation import TranslationSettings
from wozline.config.voices import VoiceSettings
from wozline.protocol.stub import ServerStub

FORMAT = 1

Mode = Literal["auto", "assisted", "schedule"]


class ServerSettings(TlsAddress):
    port: Port = 8765


class ConsoleSettings(WebAddress):
    port: Port = 8080


class Study(Section):
    format: int
    name: str
    language: Language
    translate_to: tuple[Language, ...] = ()
    wizard_language: Language = "en"
    mode: Mode = "assisted"
    schedule: Schedule = Schedule()
    calls: CallSettings = CallSettings()
    consent: ConsentSettings = ConsentSettings()
    privacy: PrivacySettings = PrivacySettings()
    quotas: Quotas = Quotas()
    alarms: AlarmSettings = AlarmSettings()
    sip: SipSettings = SipSettings()
    phone: PhoneSettings = PhoneSettings()
    audiosocket: AudioSocketSettings = AudioSocketSettings()
    twilio: TwilioSettings = TwilioSettings()
    console: ConsoleSettings = ConsoleSettings()
    server: ServerSettings = ServerSettings()
    recognition: RecognitionSettings = Field(default_factory=RecognitionSettings)
    translation: TranslationSettings = Field(default_factory=TranslationSettings)
    voices: VoiceSettings = Field(default_factory=VoiceSettings)
    _folder: Path = PrivateAttr()

    @model_validator(mode="before")
    @classmethod
    def _take_environment(cls, document: dict[str, Any]) -> dict[str, Any]:
        return with_environment(cls, document)

    @field_validator("format")
    @classmethod
    def _format_is_known(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this wozline reads format {FORMAT}, not {version}. Upgrade wozline.")
        return version

    @model_validator(mode="after")
    def _targets_differ_from_source(self) -> Self:
        if self.language in self.translate_to:
            raise ValueError(f'translate_to lists "{self.language}", which is the language of the calls.')
        return self

    @model_validator(mode="after")
    def _twilio_can_reach_the_station(self) -> Self:
        if self.twilio.enabled and not (self.phone.public_url or "").startswith("https://"):
            raise ValueError("twilio needs phone.public_url: the https:// address that Twilio reaches.")
        return self

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def data(self) -> Path:
        """All that the station writes: the database, the calls, what was played."""
        return self._folder / "data"

    def server_stub(self) -> ServerStub:
        server = self.server
        return ServerStub(server.reachable_host, server.port, link_secret(), tls=server.pinned(self._folder))

    def is_staffed(self, moment: datetime) -> bool:
        return self.schedule.is_staffed(moment) if self.mode == "schedule" else self.mode == "assisted"

    def overridden(self, mode: str | None = None, **ports: int | None) -> "Study":
        """The study with a command line's choices; `ports` are keyed by their section's name."""
        changes: dict[str, Any] = {"mode": mode or self.mode}
        for section, port in ports.items():
            if port is not None:
                changes[section] = getattr(self, section).model_copy(update={"port": port})
        return self.model_copy(update=changes)


def load_study(folder: Path) -> Study:
    study = read_toml(folder / "study.toml", Study)
    study._folder = folder.resolve()
    return study
