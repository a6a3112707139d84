from dataclasses import replace
from datetime import date

import pytest
from lxml import etree

from wozline.errors import WozlineError
from wozline.operations.starters import STARTERS
from wozline.study.cards import Cards
from wozline.study.icons import Icons
from wozline.study.scenarios import Dealer, generate
from wozline.study.tasks import load_task_model

HOTEL = STARTERS / "config" / "hotel"
MODEL = load_task_model(HOTEL)


def lettering(card):
    return list(etree.fromstring(card).itertext())


def moved(old, new):
    draft = Dealer(MODEL, 0).draft("change", "date")
    chosen = {"room_type": "double", "date": old, "new_date": new}
    return replace(
        draft, slots={name: filled | {"value": chosen[name]} for name, filled in draft.slots.items()}
    )


def test_cards_hold_no_letters_and_different_scenarios_never_look_alike():
    cards = Cards(MODEL, HOTEL)
    meanings = {}
    for draft in generate(MODEL, 600, 0):
        card = cards.draw(draft)
        assert not any(map(str.isalpha, "".join(lettering(card))))
        assert meanings.setdefault(card, draft.text) == draft.text


@pytest.mark.parametrize(("today", "year"), [(date(2030, 1, 9), 2030), (date(2030, 5, 4), 2031)])
def test_a_move_shows_the_old_day_then_the_new_one_and_both_lie_ahead(today, year):
    card = Cards(MODEL, HOTEL, today).draw(moved("05-03", "05-10"))
    assert lettering(card) == [f"05/{year}", "3", f"05/{year}", "10"]


def icon_from(folder, svg):
    (folder / "icons").mkdir()
    (folder / "icons" / "Clock.SVG").write_text(svg)
    return Icons(folder)["clock"]


def test_a_studys_icon_replaces_the_shipped_one_and_keeps_only_its_shapes(tmp_path):
    icon = icon_from(
        tmp_path,
        '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0,0,48,40" onload="go()">'
        '<title>orologio</title><!-- a --><path id="a" onclick="go()" style="fill: red" d="M0 0h9"/></svg>',
    )
    assert icon == ('<g transform="translate(-24 -20)"><path d="M0 0h9" fill="red"/></g>', 48)


@pytest.mark.parametrize(
    ("svg", "cause"),
    [
        ('<svg viewBox="0 0 9 9"><script>go()</script></svg>', "holds <script>"),
        ('<svg viewBox="0 0 9 9"><text>camera</text></svg>', "holds <text>"),
        ('<svg viewBox="0 0 9 9"><path fill="url(#shade)"/></svg>', "gradient"),
        ("<svg/>", "viewBox"),
        ("<svg", "line 1"),
        ("<g>" * 20_000, "larger than"),
    ],
    ids=lambda value: value[:30],
)
def test_an_icon_that_is_not_plain_shapes_is_refused(tmp_path, svg, cause):
    with pytest.raises(WozlineError, match=f"icons/Clock.SVG cannot be used: .*{cause}"):
        icon_from(tmp_path, svg)
