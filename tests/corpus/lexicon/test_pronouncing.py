import pytest

from wozline.corpus.lexicon.pronouncing import phoneme_inventory, propose, propose_all
from wozline.corpus.lexicon.spelling import spelling_rules
from wozline.errors import WozlineError

PUBLISHED = """Mario: m a r j o; cento: tS e n t o; scacchi: s k a kk i; accesso: a ttS e ss o;
    autorizzazione: a u t o r i ddz a tts j o n e; autarizzazioni: a u t a r i ddz a tts j o n i;
    automati: a u t o m a t i; banconovat: b a n k o n o v a t; bacco: b a kk o; scienze: S e n ts e"""
OTHERS = """maschio: m a s k j o; figlio: f i LL o; glicine: g l i tS i n e; gli: L i; bagno: b a JJ o;
    pesce: p e SS e; acqua: a kk w a; farmacia: f a r m a tS i a; già: dZ a; via: v i a; buono: b w o n o;
    pizza: p i tts a; mezzo: m e ddz o; pranzo: p r a n dz o; indirizzo: i n d i r i tts o; rosa: r o z a;
    c'è: tS e; dell"hotel: d e ll o t e l; dell'email: d e ll i m e i l; check-in: tS e k i n;
    PERCHÉ: p e r k e; $r: e rr e; cd: tS i d i; bus\\2: b u s; 12: ; [noise]: """


@pytest.mark.parametrize("table", [PUBLISHED, OTHERS])
def test_italian_words_are_read_by_rule(table):
    expected = dict(entry.lstrip().split(": ") for entry in table.split(";"))
    assert dict(zip(expected, propose_all(list(expected), "it"), strict=True)) == expected


def test_exceptions_and_letters_keep_to_the_48_phonemes():
    inventory = set(phoneme_inventory("it"))
    words = [*spelling_rules("it").exceptions, *"abcdefghijklmnopqrstuvwxyz"]
    assert len(inventory) == 48
    assert all(said and set(said.split()) <= inventory for said in propose_all(words, "it"))


def test_other_languages_go_through_espeak():
    assert propose_all(["think", "", "ship", "-v"], "en") == ["T I N k", "", "S I p", "v i:"]
    with pytest.raises(WozlineError, match='cannot pronounce "qqq"'):
        propose("word", "qqq")
