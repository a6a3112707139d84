import io
from datetime import date

import openpyxl
import pytest

from tests.rig.speakers import files_holding, listed
from wozline.errors import WozlineError
from wozline.study.codes import is_well_formed, new_code
from wozline.study.importing import import_speakers

LIST = """name,gender,age,email,phone
Niccolò D'Angelo,m,34,nico@example.org,+39 333 1234567
"Rossi, Anna",f,28,,333 7654321
"""


def bring(corpus, content, namesakes=None):
    content = content.encode() if isinstance(content, str) else content
    return import_speakers(corpus, content, "list.csv", "ada", namesakes)


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Speakers")
    for row in rows:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        LIST,
        LIST.encode("utf-16"),
        "List\r\n\r\nNAME;Gender;Age \r\nNiccolò D'Angelo;m;34\r\n;;\r\nRossi, Anna;f;28\r\nSum;;62".encode(
            "cp1252"
        ),
        workbook(
            ["List"], [], ["Name", "Gender", "Age"], ["Niccolò D'Angelo", "m", 34.0], ["Rossi, Anna", "f", 28]
        ),
    ],
    ids=["plain", "utf-16", "windows", "workbook"],
)
def test_a_list_is_the_same_however_it_was_saved(corpus, saved):
    bring(corpus, saved)
    assert [(one["name"], one["attributes"]) for one in listed(corpus)] == [
        ("Niccolò D'Angelo", {"gender": "m", "age": "34"}),
        ("Rossi, Anna", {"gender": "f", "age": "28"}),
    ]


def test_importing_twice_changes_nothing(corpus):
    bring(corpus, LIST)
    before = listed(corpus)
    assert bring(corpus, LIST).unchanged == 2
    assert listed(corpus) == before


def test_what_points_to_a_person_is_no_attribute_and_phone_numbers_are_not_kept(corpus):
    header = ["Nome", "Cognome", "Regione", "Quando", "Indirizzo", "Recapito", "Phone type"]
    bring(
        corpus,
        workbook(header, ["Anna", "Neri", "Lazio", date(1990, 5, 3), "Via Po", "+39 0655501", "fixed"]),
    )
    (anna,) = listed(corpus)
    assert (anna["name"], anna["attributes"]) == ("Anna Neri", {"regione": "Lazio", "phone type": "fixed"})
    assert anna["private"] == {"quando": "1990-05-03", "indirizzo": "Via Po"}
    assert files_holding(corpus.study.folder, "0655501") == []


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("name,age\nAnna,3\n,4\nBea,5,6\n", 'row 4 has "6" beyond.*\n.*row 3 has no name'),
        ('name,age\nAnna,3\n"Bea,4\nCarla,5\n', "line 3|row 2"),
        ("name,age\nAnna,#REF!\n", "row 2 holds #REF!"),
        ("who,age\nAnna,3\n", 'no column headed "name"'),
        ("name,age,Age\nAnna,3,4\n", '2 columns are headed "age"'),
        (b"PK\x03\x04 torn", "damaged"),
        ("name\n" + "Anna\n" * 50_001, "more than 50,000 rows"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_and_nothing_is_imported(corpus, content, fault):
    with pytest.raises(WozlineError, match=f"list.csv: .*({fault})"):
        bring(corpus, content)
    assert listed(corpus) == []


def test_namesakes_in_one_list_stay_apart_and_a_repeated_row_is_reported(corpus):
    namesakes = "name,age,phone\nAnna,28,3331111111\nAnna,28,3332222222\nAnna,60,\nAnna,60,\n"
    first, second = bring(corpus, namesakes), bring(corpus, namesakes)
    assert (first.added, second.added, second.unchanged) == (3, 0, 3)
    assert "Row 5 repeats row 4" in first.notices[0]


def test_a_corrected_list_updates_its_speakers_who_keep_their_codes(corpus):
    bring(corpus, LIST)
    codes = [one["code"] for one in listed(corpus)]
    assert "but for its age" in bring(corpus, LIST.replace(",28,", ",29,")).notices[0]
    assert [(one["code"], one["attributes"]["age"]) for one in listed(corpus)] == [
        (codes[0], "34"),
        (codes[1], "29"),
    ]


@pytest.mark.parametrize(("verdict", "speakers"), [("same", 2), ("different", 3)])
def test_a_namesake_in_another_list_is_asked_about(corpus, verdict, speakers):
    bring(corpus, LIST)
    other = 'name,age\n"Rossi, Anna",70\n'
    with pytest.raises(WozlineError, match=r"row 2 .* is like speaker S\d{6}, but for its age"):
        bring(corpus, other)
    bring(corpus, other, verdict)
    assert len(listed(corpus)) == speakers


def test_no_single_slip_turns_a_code_into_another():
    for code in (new_code() for _ in range(50)):
        wrong = {code[:at] + digit + code[at + 1 :] for at in range(9) for digit in "0123456789"}
        swapped = {code[:at] + code[at + 1] + code[at] + code[at + 2 :] for at in range(8)}
        assert set(filter(is_well_formed, wrong | swapped)) == {code}
