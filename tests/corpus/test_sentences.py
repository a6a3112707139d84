from wozline.corpus.sentences import align, split_sentences


def test_sentences_end_at_stops_but_not_in_titles_or_times():
    text = 'Sono il sig. Rossi. Arrivo alle 19.30! Ha detto "va bene?" Sì.'
    assert split_sentences(text, "it") == [
        "Sono il sig. Rossi.",
        "Arrivo alle 19.30!",
        'Ha detto "va bene?"',
        "Sì.",
    ]
    assert split_sentences("Hola. ¿Tiene una? Bien", "es") == ["Hola.", "¿Tiene una?", "Bien"]


def test_two_sentences_join_where_the_translation_made_one_of_them():
    source = ["Buongiorno.", "Vorrei una camera doppia.", "Per tre notti, da lunedì.", "Grazie."]
    target = ["Good morning.", "I would like a double room for three nights from Monday.", "Thanks."]
    assert align(source, target) == [((1,), (1,)), ((2, 3), (2,)), ((4,), (3,))]
    assert align(source[:2], []) == [((1, 2), ())]
