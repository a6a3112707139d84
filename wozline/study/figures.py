"""The figures that cards are made of. Each is centred on the origin, and about HEIGHT tall."""

import math
from datetime import date
from typing import NamedTuple
from xml.sax.saxutils import escape

from wozline.study.icons import Icon

HEIGHT = 120
WHITE = "#fff"
_LINE = 6  # the weight of a large icon's lines


class Figure(NamedTuple):
    width: float
    svg: str

    def at(self, x: float = 0, y: float = 0, scale: float = 1) -> str:
        scaled = f" scale({scale:.3g})" if scale != 1 else ""
        return (
            f'<g transform="translate({x:.4g} {y:.4g}){scaled}">{self.svg}</g>'
            if x or y or scaled
            else self.svg
        )

    def coloured(self, colour: str) -> "Figure":
        return Figure(self.width, f'<g color="{colour}">{self.svg}</g>')

    def under(self, other: "Figure") -> "Figure":
        return Figure(max(self.width, other.width), self.svg + other.svg)


def beside(figures: list[Figure], gap: float) -> Figure:
    width = sum(figure.width for figure in figures) + gap * (len(figures) - 1)
    left, parts = -width / 2, []
    for figure in figures:
        parts.append(figure.at(left + figure.width / 2))
        left += figure.width + gap
    return Figure(width, "".join(parts))


def text(shown: str, size: float, y: float = 0, colour: str = "currentColor") -> Figure:
    """Its width is a generous guess, since the reader's machine chooses the font."""
    width = size * sum(0.33 if character in " :./il" else 0.66 for character in shown)
    return Figure(
        width, f'<text y="{y + 0.36 * size:.4g}" font-size="{size}" fill="{colour}">{escape(shown)}</text>'
    )


def icon(drawn: Icon, size: float, line: float = _LINE) -> Figure:
    scale = size / drawn.size
    return Figure(
        size, f'<g transform="scale({scale:.3g})" stroke-width="{line / scale:.3g}">{drawn.shapes}</g>'
    )


def overlay(drawn: Icon, colour: str) -> Figure:
    """It clears a margin round its lines, so that it stays apart from what is beneath in greyscale too."""
    return icon(drawn, HEIGHT, _LINE + 8).coloured(WHITE).under(icon(drawn, HEIGHT).coloured(colour))


def picture(main: list[Icon], above: list[Icon], label: str = "") -> Figure:
    size = (HEIGHT, 92, 64)[bool(above) + bool(label)] * (1 if len(main) < 2 else 0.85)
    top, bottom = 38 * bool(above), 34 * bool(label)
    row = beside([icon(each, size, _LINE if size > 80 else 5) for each in main], 0)
    figure = Figure(row.width, row.at(0, (top - bottom) / 2))
    if above:
        small = beside([icon(each, 40, 4.5) for each in above], -3)
        figure = figure.under(Figure(small.width, small.at(0, -42)))
    if label:
        plate = _plate(label)
        figure = figure.under(Figure(plate.width, plate.at(0, 42 if main else 0)))
    return figure


def _plate(label: str) -> Figure:
    lettering = text(label, 30, colour=WHITE)
    width = lettering.width + 22
    return Figure(width, _box(width, -20, 40, 'fill="currentColor"') + lettering.svg)


def _box(width: float, top: float, height: float, paint: str) -> str:
    return f'<rect x="{-width / 2:.4g}" y="{top}" width="{width:.4g}" height="{height}" rx="9" {paint}/>'


def _stroke(path: str, line: float = _LINE) -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="{line}"/>'


def calendar(day: date) -> Figure:
    """A tear-off page. Beside its year, a month's number cannot be taken for the day."""
    page = _box(112, -50, 108, f'fill="{WHITE}" stroke="currentColor" stroke-width="5"')
    head = '<path d="M-56-14v-27q0-9 9-9h94q9 0 9 9v27z" fill="currentColor"/>' + _stroke(
        "M-30-61v10M30-61v10", 7
    )
    return Figure(
        118, page + head + text(f"{day:%m/%Y}", 23, -31, WHITE).svg + text(str(day.day), 58, 22).svg
    )


def clock(hour: int, minute: int) -> Figure:
    """The dial says what it is, and the digits say which half of the day."""

    def point(turn: float, length: float) -> str:
        return f"{length * math.sin(turn * math.tau):.1f} {-length * math.cos(turn * math.tau):.1f}"

    face = f'<circle r="40" fill="{WHITE}" stroke="currentColor" stroke-width="5"/>'
    ticks = _stroke("".join(f"M{point(mark / 12, 31)}L{point(mark / 12, 34)}" for mark in range(12)), 2)
    hands = _stroke(f"M0 0L{point((hour + minute / 60) / 12, 18)}", 6) + _stroke(
        f"M0 0L{point(minute / 60, 28)}", 4
    )
    digits = text(f"{hour:02}:{minute:02}", 36, 45)
    return Figure(digits.width, Figure(0, face + ticks + hands).at(0, -20) + digits.svg)


def marked(figure: Figure, wanted: bool) -> Figure:
    """With a tick or a cross on its corner, where it hides nothing."""
    mark = "M-7 0l5 6 9-11" if wanted else "M-6-6 6 6M6-6-6 6"
    disc = f'<circle r="18" fill="currentColor" stroke="{WHITE}" stroke-width="4"/>'
    badge = Figure(0, disc + Figure(0, _stroke(mark, 4)).coloured(WHITE).svg)
    return Figure(figure.width + 30, figure.at(-12) + badge.at(figure.width / 2 + 2, -54, 1.15))


ARROWS = {
    "=>": Figure(56, '<path d="M-28-11h26v-17l30 28-30 28v-17h-26z" fill="currentColor"/>'),
    "->": Figure(56, _stroke("M-25 0h50m-16-16 16 16-16 16")),
    "<-": Figure(56, _stroke("M25 0h-50m16-16-16 16 16 16")),
    "<->": Figure(60, _stroke("M-27-18h54m-14-14 14 14-14 14M27 18h-54m14-14-14 14 14 14")),
}
