import pytest
from lxml import etree

from tests.rig.collection import add_call, empty_corpus, exported, turn
from wozline.corpus.exports.selection import Selection
from wozline.corpus.imports.sources import import_sources
from wozline.errors import WozlineError

# The example dialog of the LC-STAR bilingual corpora, as its makers published it.
EXAMPLE = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE BILINGUAL_CORPORA SYSTEM "bil_corp.dtd">
<BILINGUAL_CORPORA description="LC-STAR bilingual
corpora" domain="touristic" date="14/01/2005">
<DOC sourcel="EN-US" targetl="ES-ES">
<SEC nsec="001" SCN="11">
<SGM nsegm="001" SPKID="0001"
  content="+/yesterday evening/+ yesterday I
   found ~John_Andretti’s~ car in $L $A
   he was [sta] very happy">
<SLSGM position="1">yesterday I found
~John_Andretti’s~ car in $L $A .
</SLSGM>
<SLSGM position="2">he was very happy
</SLSGM>
<TLSGM position="1">ayer encontré el coche de
 ~John_Andretti~ en ~Los Angeles~ .
</TLSGM>
<TLSGM position="2">estaba muy contento
</TLSGM>
<ALIGN origin="1" translation="1"/>
<ALIGN origin="2" translation="2"/>
</SGM>
</SEC>
</DOC>
</BILINGUAL_CORPORA>
"""


@pytest.fixture
def corpus(tmp_path):
    return empty_corpus(tmp_path / "study")


def bring(corpus, text):
    (path := corpus.study.folder / "corpus.xml").write_text(text, "utf-16")
    return import_sources(corpus, [path], author="ada")


def utterances(corpus, **choices):
    with Selection(corpus, **choices) as selection:
        return [one for dialog in selection.dialogs() for one in dialog.utterances]


def test_published_example_is_imported(corpus):
    assert bring(corpus, EXAMPLE) == (1, 1, 0)
    (one,) = utterances(corpus)
    assert (
        one.acoustic
        == "yesterday evening yesterday I found John Andretti’s car in $L $A he was [sta] very happy"
    )
    assert list(one.pairs("es")) == [
        (
            "yesterday I found ~John_Andretti’s~ car in $L $A .",
            "ayer encontré el coche de ~John_Andretti~ en ~Los Angeles~ .",
        ),
        ("he was very happy", "estaba muy contento"),
    ]


def test_given_alignment_goes_out_again(corpus, tmp_path):
    bring(
        corpus,
        EXAMPLE.replace('origin="1" translation="1"', 'origin="1" translation="0"').replace(
            'translation="2"', 'translation="1,2"'
        ),
    )
    tree = etree.parse(exported(corpus, "lcstar", tmp_path / "out") / "en-es.xml")
    assert [link.values() for link in tree.iter("ALIGN")] == [["1", "0"], ["2", "1 2"]]


def test_another_language_of_the_same_dialog_makes_no_second_call(corpus):
    bring(corpus, EXAMPLE)
    assert bring(corpus, EXAMPLE) == bring(corpus, EXAMPLE.replace("ES-ES", "CA-ES")) == (0, 0, 1)
    assert [list(one.translations) for one in utterances(corpus)] == [["ca", "es"]]


def test_own_export_comes_back_with_its_markup_and_layers(corpus, tmp_path):
    reply = turn("Full & closed.", layer="wizard", track="station", language="en", it="Pieno.")
    add_call(corpus, turn("//ehm/ Sì/.// E\\/o /3?/tre/", en=("Yes. And/or 3?", "machine")), reply)
    files = sorted(exported(corpus, "lcstar", tmp_path / "out", include_unreviewed=True).glob("*.xml"))
    other = empty_corpus(tmp_path / "other")
    import_sources(other, files, author="ada")
    before, after = (
        [
            (one.track, one.markup, one.layer, one.translations)
            for one in utterances(study, include_unreviewed=True)
        ]
        for study in (corpus, other)
    )
    assert before == after and len(after) == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('origin="2"', 'origin="7"', "line 22: origin names sentence 7"),
        (' SPKID="0001"', "", "SGM has no SPKID"),
        ("</DOC>", "", "not well-formed"),
        ("SEC", "PART", "not LC-STAR XML"),
    ],
)
def test_faulty_file_is_refused_with_its_place(corpus, old, new, cause):
    with pytest.raises(WozlineError, match=cause):
        bring(corpus, EXAMPLE.replace(old, new))


def test_file_cannot_pull_in_another(corpus, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entity = f'[<!ENTITY other SYSTEM "{tmp_path / "private.txt"}">]'
    with pytest.raises(WozlineError, match="not well-formed"):
        bring(corpus, EXAMPLE.replace('SYSTEM "bil_corp.dtd"', entity).replace("estaba", "&other;"))
