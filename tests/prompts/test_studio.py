import functools

import numpy as np
import pytest

from tests.rig.speech import CONFERENCE, spoken
from wozline.audio import g711
from wozline.dialog.script import load_script
from wozline.errors import WozlineError
from wozline.prompts.catalogue import load_catalogue
from wozline.prompts.studio import Studio, prepare, version_of

SPEECH = g711.decode(spoken(CONFERENCE[0]))


@pytest.fixture
def studio(station):
    return Studio(station.folder, station.folder / "lock", functools.partial(load_script, station.folder))


def change(studio, name, take=None, **changes):
    prompt = load_catalogue(studio.folder).prompts[name]
    studio.save(name, prompt.model_dump(exclude={"audio"}) | changes, take, version_of(prompt))


def decibels(ulaw):
    return 10 * np.log10(g711.power(g711.decode(ulaw)))


def test_a_take_is_trimmed_and_levelled_whatever_its_gain_hum_and_click():
    quiet = np.pad(SPEECH / 20, 2 * g711.RATE)
    quiet += 60 * np.sin(np.arange(len(quiet)) * 2 * np.pi * 50 / g711.RATE)
    quiet[1000:1040] += 800 * (-1) ** (np.arange(40) // 4)
    take, reference = prepare(quiet.astype(np.int16)), prepare(SPEECH)
    assert 0.85 * len(SPEECH) < len(take) < len(SPEECH) + 0.3 * g711.RATE
    assert decibels(take) == pytest.approx(decibels(reference), abs=1)
    assert -24 < decibels(take) < -19


@pytest.mark.parametrize("length", [0, 10, 8000])
def test_silence_is_no_take(length):
    with pytest.raises(WozlineError, match="no speech"):
        prepare(np.zeros(length, np.int16))


def test_a_change_keeps_the_comments_the_other_prompts_and_the_old_audio(studio):
    path = studio.folder / "prompts.toml"
    before, old = path.read_text("utf-8"), load_catalogue(studio.folder)
    text = 'Sì, "certo"\n[prompts.x]'
    change(studio, "yes", prepare(SPEECH), text=text, gloss={"en": "Sure", "de": "Ja"}, hotkey=None)
    new = load_catalogue(studio.folder)
    assert (new.prompts["yes"].text, new.prompts["yes"].gloss["de"]) == (text, "Ja")
    assert len(new.audio["yes"]) == len(prepare(SPEECH))
    assert (studio.folder / old.prompts["yes"].audio).exists()
    after = path.read_text("utf-8")
    assert after.partition("[prompts.yes]")[0] == before.partition("[prompts.yes]")[0]
    assert after.partition("[prompts.no]")[2] == before.partition("[prompts.no]")[2]


def test_prompts_are_added_and_removed_with_their_mentions(studio):
    studio.save("floor", {"text": "Piano {floor}.", "gloss": {"en": "Floor {floor}."}}, None, None)
    studio.remove("booked")
    prompts = load_catalogue(studio.folder).prompts
    assert prompts["floor"].slots == ["floor"]
    assert "booked" not in prompts and prompts["which-dates"].then == ("which-room-type", "how-many")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda studio: change(studio, "yes", hotkey="w"), "both have the hotkey"),
        (lambda studio: change(studio, "yes", then=["godbye"]), "Did you mean goodbye"),
        (lambda studio: change(studio, "yes", take=b"\xff"), "must hold speech"),
        (lambda studio: change(studio, "hold", text="Attenda {minutes}."), "dialog would break"),
        (lambda studio: studio.remove("goodbye"), "dialog would break"),
        (lambda studio: studio.save("new", {"text": "Muto."}, None, None), "needs an audio file"),
        (lambda studio: studio.save("yes", {"text": "Sì."}, None, None), "exists already"),
        (lambda studio: studio.save("yes", {"text": "Sì."}, None, "older"), "Somebody has changed"),
    ],
)
def test_a_change_that_would_do_harm_is_refused_and_writes_nothing(studio, action, message):
    before = (studio.folder / "prompts.toml").read_bytes()
    with pytest.raises(WozlineError, match=message):
        action(studio)
    assert (studio.folder / "prompts.toml").read_bytes() == before
