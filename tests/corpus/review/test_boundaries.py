import pytest

from tests.rig.collection import add_call, turn
from tests.rig.reviewing import review, stored_span
from wozline.corpus import backlog
from wozline.corpus.exports.selection import Selection
from wozline.corpus.review import boundaries, undoing
from wozline.corpus.texts import Conflict, find_turn
from wozline.errors import WozlineError


def redraw(corpus, call, change, *arguments):
    with corpus.writing() as session:
        before = undoing.states(session, call)
        change(session, corpus, find_turn(session, call, 1), *arguments)
        return undoing.steps(before, undoing.states(session, call))


def undo(corpus, call, steps):
    with corpus.writing() as session:
        undoing.undo(session, corpus, call, steps, "ada")


def exported(corpus, include_unreviewed=True):
    with Selection(corpus, include_unreviewed) as selection:
        return [(one.start, one.end, one.text, one.layer) for _, one in selection.speech()]


@pytest.mark.parametrize("layer", ["machine", "wizard", "reviewed"])
def test_every_change_is_undone_in_turn_and_none_reviews_a_text(corpus, layer):
    call = add_call(corpus, turn("uno due", layer), turn("tre", layer))
    changes = [
        ((boundaries.move, 0.5, 3.5, "ada"), [(0.5, 3.5, "uno due"), (4, 6, "tre")]),
        ((boundaries.merge, "uno due", "ada"), [(0.5, 6, "uno due tre")]),
        ((boundaries.split, 2, "uno", "due tre", "ada"), [(0.5, 2, "uno"), (2, 6, "due tre")]),
    ]
    history = []
    for change, expected in changes:
        history.append((exported(corpus), redraw(corpus, call, *change)))
        assert exported(corpus) == [(*one, layer) for one in expected]
    for before, steps in reversed(history):
        undo(corpus, call, steps)
        assert exported(corpus) == before


def test_an_added_turn_waits_for_the_recogniser_unless_it_is_undone(corpus):
    call = add_call(corpus, turn("uno"))
    undo(corpus, call, redraw(corpus, call, boundaries.add, 0, 0.8))
    assert backlog.claim(corpus) is None
    redraw(corpus, call, boundaries.add, 0, 0.5)
    assert len(backlog.claim(corpus).ulaw) == 4000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((boundaries.move, 1, 4.5, "ada"), "overlap turn 2"),
        ((boundaries.move, 2, 2, "ada"), "at least"),
        ((boundaries.add, 6.5, 60), "between 0 and 7.00"),
        ((boundaries.split, 3.5, "", "", "ada"), "inside the turn"),
        ((boundaries.split, 2, "/u", "no//", "ada"), "not closed"),
        ((boundaries.merge, "uno", "ada"), "the next is not"),
    ],
)
def test_an_impossible_change_is_refused(corpus, change, cause):
    call = add_call(corpus, turn("uno"), turn("due", "machine"))
    with pytest.raises(WozlineError, match=cause):
        redraw(corpus, call, *change)
    assert exported(corpus) == [(1, 3, "uno", "reviewed"), (4, 6, "due", "machine")]


def test_undoing_spares_what_someone_has_written_since(corpus):
    call = add_call(corpus, turn("uno due"))
    steps = redraw(corpus, call, boundaries.split, 2, "uno", "due", "ada")
    review(corpus, call, 2, "due e tre", "bo")
    with pytest.raises(Conflict, match="turn 2 has changed"):
        undo(corpus, call, steps)
    assert stored_span(corpus, call, 1) == (1, 2)
