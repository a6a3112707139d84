import re
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wozline.errors import WozlineError
from wozline.translation.grammar import Generator, load_grammar, training, training_pairs

PARADIGMS = """
== paradigm noun it
*: the=il_{base}
*o: pl=*i the.pl=i_{pl}
*a: {f} pl=*e the=la_{base} the.pl=le_{pl}
== paradigm noun en
head: last
*: pl=*s the=the_{base} the.pl=the_{pl}
child: pl=children
== paradigm adjective it
series: base f pl f.pl
*o: base=*o,*a,*i,*e
== spelling it
di + il > del
di + (l'.*) > del\\1
il + ([aeiou].*) > l'\\1
"""


@pytest.fixture
def grammar_of(tmp_path):
    def write(text, languages="it en"):
        (tmp_path / "forms.grammar").write_text(PARADIGMS, encoding="utf-8")
        (tmp_path / "main.grammar").write_text(f"languages {languages}\n{text}", encoding="utf-8")
        return load_grammar(tmp_path)

    return write


def sentences(grammar, source="it", target="en"):
    generator = Generator(grammar, source, target)
    return {generator.pair() for _ in range(300)}


def test_a_name_is_one_choice_in_both_languages_and_may_move(grammar_of):
    grammar = grammar_of("== START\n<N> di <N2> | <N2>'s <N>\n== N\ncane | dog\ngatto | cat")
    assert sentences(grammar) == {
        ("cane di cane", "dog's dog"),
        ("cane di gatto", "cat's dog"),
        ("gatto di cane", "dog's cat"),
        ("gatto di gatto", "cat's cat"),
    }


def test_variants_vary_the_source_and_leave_the_target_plain(grammar_of):
    grammar = grammar_of(
        "== START\n(vorrei/(volevo/desidero)) (/pure) dormire. | (I'd/I would) like to sleep."
    )
    assert len(sentences(grammar)) == 6
    assert {target for _, target in sentences(grammar)} == {"I'd like to sleep."}
    assert {target for _, target in sentences(grammar, "en", "it")} == {"Vorrei dormire."}


def test_aligned_choices_keep_their_partners_when_reordered(grammar_of):
    grammar = grammar_of("== START\n[vino/tè] [caldo/freddo] | [#2 hot/cold] [#1 wine/tea]")
    assert sentences(grammar) == {
        ("vino caldo", "hot wine"),
        ("vino freddo", "cold wine"),
        ("tè caldo", "hot tea"),
        ("tè freddo", "cold tea"),
    }


def test_adjectives_agree_with_the_noun_that_leads_a_phrase(grammar_of):
    grammar = grammar_of("""
        == START
        <PHRASE> <A:@PHRASE> | <PHRASE> are <A>
        == PHRASE
        <N:the.pl>
        == N paradigm=noun
        (bambino/bambina) | child
        camera^ doppia^ | double room
        == A paradigm=adjective
        piccolo | small""")
    assert sentences(grammar) == {
        ("i bambini piccoli", "the children are small"),
        ("le bambine piccole", "the children are small"),
        ("le camere doppie piccole", "the double rooms are small"),
    }


def test_features_pass_down_and_spelling_rules_chain(grammar_of):
    grammar = grammar_of("""
        == START
        di <THING:the> | of <THING:the>
        == THING
        <N:$>
        == N paradigm=noun
        letto | bed
        armadio | wardrobe""")
    assert sentences(grammar) == {("del letto", "of the bed"), ("dell'armadio", "of the wardrobe")}


def test_weights_set_frequencies_however_many_variants_a_rule_has(grammar_of):
    generator = Generator(grammar_of("== START\n3* a | often\n(b/c/d/e) | seldom"), "it", "en")
    counts = Counter(generator.pair()[1] for _ in range(4000))
    assert counts["often"] == pytest.approx(3000, abs=120)


def test_any_languages_work_and_a_file_may_hold_only_some(grammar_of, tmp_path):
    (tmp_path / "more.grammar").write_text("languages fr de\n== START\nnon | nein", encoding="utf-8")
    grammar = grammar_of("== START\n100% oui | 100% ja | 100% tak", "fr de pl")
    assert sentences(grammar, "de", "fr") == {("100% ja", "100% oui"), ("nein", "non")}
    assert sentences(grammar, "pl", "de") == {("100% tak", "100% ja")}
    with pytest.raises(WozlineError, match='no language "xx"'):
        Generator(grammar, "fr", "xx")


def test_a_source_language_may_have_its_own_start(grammar_of):
    grammar = grammar_of("== START\nvorrei | I want\n== START_EN\nprego | you are welcome")
    assert sentences(grammar) == {("vorrei", "I want")}
    assert sentences(grammar, "en", "it") == {("you are welcome", "prego")}


def test_labels_follow_words_through_contractions(grammar_of):
    grammar = grammar_of("""
        == START
        ciao. | hello.
        <ASK>
        == ASK intent=request
        la chiave di <N:the> <DAY=arrival> <DAY2>, grazie. | the key of <N:the> <DAY> <DAY2>, thanks.
        == N paradigm=noun concept=item
        armadio | wardrobe
        == DAY concept=date
        domani sera | tomorrow evening""")
    intent, tokens, tags = Generator(grammar, "it", "en").labelled()
    assert intent == "request"
    assert " ".join(tokens) == "la chiave dell' armadio domani sera domani sera , grazie ."
    assert " ".join(tags) == "O O B-item I-item B-arrival I-arrival B-date I-date O O O"


def test_labelled_output_needs_a_call_type(grammar_of):
    with pytest.raises(WozlineError, match="no call type"):
        Generator(grammar_of("== START\na | b"), "it", "en").labelled()


def test_training_pairs_cover_what_sampling_would_miss(grammar_of, monkeypatch):
    monkeypatch.setattr(training, "SENTENCES", 5)
    grammar = grammar_of("""
        == START
        1000* sì. | yes.
        0.001* (che/quale) [ora/giorno]? | which [hour/day]?
        == GLOSSARY
        <N:the.pl>
        == N paradigm=noun
        1000* letto | bed
        0.001* porta | door""")
    pairs = training_pairs(grammar, "it", "en")
    assert set(pairs) == {
        ("Sì.", "Yes."),
        *((f"{word} ora?", "Which hour?") for word in ("Che", "Quale")),
        *((f"{word} giorno?", "Which day?") for word in ("Che", "Quale")),
        ("letto", "bed"),
        ("porta", "door"),
        ("i letti", "the beds"),
        ("le porte", "the doors"),
    }
    assert pairs == training_pairs(grammar, "it", "en")


def test_recursion_that_ends_is_allowed_even_when_deep(grammar_of):
    found = sentences(grammar_of("== START\n80* a <START> | <START> b\nc | d"))
    assert all(re.fullmatch(r"(a )*c", source) for source, _ in found)
    assert max(len(source.split()) for source, _ in found) > 100


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("a | b | c", 3, "3 columns"),
        ("<NUON> | <NUON>\n== NOUN\na | b", 3, "Did you mean NOUN"),
        ("<N> | <N2>\n== N\na | b", 3, "not in every wording"),
        ("[a/b] | [c/d/e]", 3, "2 in it, 3 in en"),
        ("(a/b | c", 3, "never closed"),
        ("a) | c", 3, "closes nothing"),
        ("<noun> | b", 3, "is not a <CATEGORY>"),
        ("0* a | b", 3, "above zero"),
        ("<N:lp>\n== N\na | b", 3, 'no paradigm has the feature "lp"'),
        ("a | b\n== N paradigm=nuon\na | b", 5, "Did you mean noun"),
        ("a | b\n== N colour=red", 4, "colour=red"),
        ("a | b\n== lower", 4, "a heading reads"),
        ("a | b\n== paradigm verb it\n*: x={y}", 5, "no form is named y"),
        ("a | b\n== paradigm verb it\n*: x={y} y={x}", 5, "built from itself"),
        ("a | b\n== paradigm verb it\n*: x=a,b", 5, "lists 2 forms"),
        ("a | b\n== spelling it\ndi + (il > del", 5, "faulty"),
        ("a <START> | b <START>", 3, "leads back to itself"),
        ("a | b\n3* <LOOP>\n== LOOP\n<START> <START2>", "[46]", "leads back to itself"),
        ("<A>" * 12 + "\n== A\n" + "<B>" * 12 + "\n== B\nb", 3, "more than 100 rules"),
        ("(a/b)" * 40 + " | b", 3, "more than 500 wordings"),
        ("(" * 500 + ")" * 500 + " | b", 3, "nested more than"),
        ("a" * 3000 + " | b", 3, "longer than 2000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_names_its_file_and_line(grammar_of, text, line, message):
    with pytest.raises(WozlineError, match=rf"main\.grammar:{line}: .*{re.escape(message)}"):
        grammar_of("== START\n" + text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "not a folder with"),
        (b"== START\na | b", "starts with a line such as"),
        (b"languages it en\n== OTHER\na | b", "== START"),
        ("languages it en\n== START\nsì | yes".encode("cp1252"), "not UTF-8"),
        (b"#" * 6_000_000, "larger than"),
    ],
    ids=["empty", "no languages", "no start", "encoding", "size"],
)
def test_a_folder_that_is_no_grammar_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "main.grammar").write_bytes(content)
    with pytest.raises(WozlineError, match=message):
        load_grammar(tmp_path)


def test_a_file_saved_on_windows_is_the_same_grammar(tmp_path):
    text = "languages it en\n\n== START\nsì. | yes.\n"
    (tmp_path / "a.grammar").write_text(text, encoding="utf-8")
    digest = load_grammar(tmp_path).digest
    (tmp_path / "a.grammar").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_grammar(tmp_path).digest == digest
    (tmp_path / "a.grammar").write_text(text.replace("yes", "no"), encoding="utf-8")
    assert load_grammar(tmp_path).digest != digest


PIECES = [
    "a",
    "il",
    "di",
    " ",
    " ",
    "%s",
    "^",
    "<N>",
    "<N:pl=x>",
    "<N2:@N.$>",
    "<START>",
    "(a/)",
    "[a/b]",
    "{f}",
]
MARKS = [
    *"|()[]{}<>/#*=:.?\\\t",
    "\n== N",
    "\n== spelling it\n",
    "\n== paradigm noun it\n",
    "2* ",
    " + ",
    " > ",
]
LINES = st.lists(st.sampled_from(PIECES * 6 + MARKS), max_size=8).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(LINES, max_size=3), st.lists(LINES.filter(lambda line: "<" not in line), max_size=2))
def test_any_text_gives_clean_sentences_or_a_located_error(grammar_of, rules, nouns):
    text = "\n".join(["== START intent=x", "<N>", *rules, "== N paradigm=noun concept=y", "porta", *nouns])
    try:
        generator = Generator(grammar_of(text), "it", "en")
    except WozlineError as error:
        assert re.search(r"main\.grammar:\d+: ", str(error))
        return
    for _ in range(10):
        assert not re.search(r"[\0-\x1f<>{}\[\]]|  ", "|".join(generator.pair()))
        _, tokens, tags = generator.labelled()
        for before, tag, _ in zip(["O", *tags][: len(tags)], tags, tokens, strict=True):
            assert not tag.startswith("I-") or before[2:] == tag[2:]


def test_no_break_spaces_and_decomposed_accents_read_as_the_plain_ones(grammar_of):
    assert sentences(grammar_of("== START\n3*\u00a0caffe\u0300. | coffee.")) == {("Caffè.", "Coffee.")}
