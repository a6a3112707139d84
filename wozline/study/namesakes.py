"""Which rows of a list are speakers that the study has already."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from wozline.corpus.tables.speakers import Identity
from wozline.study.speaker_list import Row, refuse

Namesakes = Literal["same", "different"]


@dataclass
class Matches:
    known: dict[int, Identity] = field(default_factory=dict)  # by row number
    notices: list[str] = field(default_factory=list)


def values_of(identity: Identity) -> dict[str, str]:
    return identity.speaker.attributes | identity.details


def match_rows(rows: Sequence[Row], identities: Sequence[Identity], namesakes: Namesakes | None) -> Matches:
    """`namesakes` settles the rows that resemble a speaker and yet differ from them."""
    free: dict[str, list[Identity]] = defaultdict(list)
    for listed in identities:
        free[_plain(listed.name)].append(listed)
    matches = Matches()
    for agree in (_is_equal, _does_not_differ, _has_same_address):
        for row in rows:
            alike = free[_plain(row.name)] if row.number not in matches.known else []
            if identity := next((one for one in alike if agree(row.values, values_of(one))), None):
                matches.known[row.number] = identity
                alike.remove(identity)
    # In a new edition of the same list, a speaker who seems to be missing has been corrected.
    edition = 2 * len(matches.known) >= len(rows)
    if not edition:
        matches.notices += [
            f"Row {number} is taken for speaker {identity.speaker_id}, of the same name ({identity.name})."
            for number, identity in matches.known.items()
        ]
    by_address = {
        address: one for alike in free.values() for one in alike for address in _addresses(values_of(one))
    }
    faults = []
    for row in rows:
        candidates = [*free[_plain(row.name)], *filter(None, map(by_address.get, _addresses(row.values)))]
        identity = next((one for one in candidates if one in free[_plain(one.name)]), None)
        if row.number in matches.known or identity is None:
            continue
        old, new = {"name": identity.name} | values_of(identity), {"name": row.name} | row.values
        changed = ", ".join(column for column in new if old.get(column, new[column]) != new[column])
        likeness = f"{row.number} ({row.name}) is like speaker {identity.speaker_id}, but for its {changed}"
        other_address = _addresses(old) and _addresses(new) and not _has_same_address(old, new)
        verdict = namesakes or ("same" if edition else "different" if other_address else None)
        if verdict == "same":
            matches.known[row.number] = identity
            free[_plain(identity.name)].remove(identity)
            matches.notices.append(f"Row {likeness}, and is taken as a correction.")
        elif verdict:
            matches.notices.append(f"Row {likeness}, and is taken for another person.")
        else:
            faults.append(f"row {likeness}. Say which such rows are: --namesakes same, or different.")
    refuse(faults)
    return matches


def _plain(text: str) -> str:
    """Spreadsheets change case and apostrophes by themselves."""
    return text.casefold().replace("\u2019", "'")


def _addresses(values: dict[str, str]) -> set[str]:
    return {value.casefold() for value in values.values() if "@" in value}


def _is_equal(row: dict[str, str], speaker: dict[str, str]) -> bool:
    return row == speaker


def _does_not_differ(row: dict[str, str], speaker: dict[str, str]) -> bool:
    return all(_plain(row[column]) == _plain(speaker[column]) for column in row.keys() & speaker.keys())


def _has_same_address(row: dict[str, str], speaker: dict[str, str]) -> bool:
    return not _addresses(row).isdisjoint(_addresses(speaker))
