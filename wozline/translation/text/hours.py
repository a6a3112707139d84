"""Reads and spells times of day, from a language's templates."""

from collections.abc import Iterator, Sequence

from wozline.translation.text.numbers import Numbers


class Hours:
    """Each form lists templates with their minutes. With {minutes} in it, a template gives only the sign."""

    def __init__(self, numbers: Numbers, last_spoken: int = 24, **forms: list[tuple[str, int]]) -> None:
        self._numbers, self._last_spoken, self._forms = numbers, last_spoken, forms
        self._templates = [(form, t.split(), m) for form, templates in forms.items() for t, m in templates]
        self.openers = {parts[0] for _, parts, _ in self._templates}

    def read(self, words: Sequence[str], start: int) -> Iterator[tuple[str, str, int]]:
        """The value, form and end of each time of day that starts at `words[start]`."""
        first = self._number(words, start)
        after = words[first[1] if first else start + 1 :][:1]
        for form, parts, minutes in self._templates:
            if parts[1][0] != "{" and parts[1] not in after:
                continue
            at, values = start, {}
            for part in parts:
                if part[0] != "{":
                    if at == len(words) or words[at] != part:
                        break
                    at += 1
                elif number := first if at == start else self._number(words, at):
                    values[part], at = number
                else:
                    break
            else:
                hour, count = values["{hour}"], values.get("{minutes}", 1)
                # Odd minutes are rarely said aloud, while "two to three" and "due e tre" are common.
                if hour <= 24 and count < 60 and ("{minutes}" not in parts or (count and count % 5 == 0)):
                    hour, minute = divmod(60 * hour + minutes * count, 60)
                    yield f"{hour if hour > 0 or minutes >= 0 else hour + 12}:{minute:02}", form, at

    def spell(self, value: str, form: str) -> str:
        hour, minute = map(int, value.split(":"))
        for template, minutes in self._forms.get(form, []) if 0 < hour <= self._last_spoken else []:
            count = minute if minutes >= 0 else 60 - minute
            if (
                count == abs(minutes)
                if "{minutes}" not in template
                else self._fits(template, minute, minutes)
            ):
                said = hour if minutes >= 0 else 1 if hour == 12 else hour + 1
                return template.format(hour=self._numbers.spell(said), minutes=self._numbers.spell(count))
        return value

    @staticmethod
    def _fits(template: str, minute: int, sign: int) -> bool:
        if template.startswith("{minutes}"):
            return minute % 5 == 0 and (minute < 30) == (sign > 0)
        return sign > 0 and minute >= 5

    def _number(self, words: Sequence[str], at: int) -> tuple[int, int] | None:
        if at < len(words) and words[at].isdecimal() and len(words[at]) <= 2:
            return int(words[at]), at + 1
        return self._numbers.read(words, at)
