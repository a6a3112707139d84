import pytest

from wozline.errors import WozlineError
from wozline.translation.store import ModelStore, Provenance


def draft(drafts, content):
    (drafts / "model").mkdir(parents=True)
    (drafts / "model" / "table").write_text(content)
    return drafts / "model"


def publish(store, task, content, *calls):
    with store.drafting() as drafts:
        return store.publish(task, draft(drafts, content), Provenance(calls=calls))


def contents(folder):
    return sorted(path.read_text() for path in folder.rglob("table"))


def test_publishing_moves_the_pointer_and_leaves_one_model(tmp_path):
    store = ModelStore(tmp_path)
    assert store.current("it-en") is None
    first, second = (publish(store, "it-en", content, "a") for content in ("first", "second"))
    assert first != second == store.current("it-en")
    assert contents(tmp_path) == ["second"]
    assert store.provenance("it-en").calls == ("a",)


def test_interrupted_training_leaves_the_published_model(tmp_path):
    store = ModelStore(tmp_path)
    publish(store, "it-en", "whole")
    with pytest.raises(KeyboardInterrupt), store.drafting() as drafts:
        draft(drafts, "half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == ["whole"]


def test_retiring_deletes_the_models_that_learned_from_a_call(tmp_path):
    store = ModelStore(tmp_path)
    publish(store, "it-en", "from a", "a", "b")
    publish(store, "it-es", "from b", "b")
    assert store.retire(["a"]) == ["it-en"]
    assert store.current("it-en") is None
    assert contents(tmp_path) == ["from b"]


def test_model_in_training_while_calls_are_withdrawn_is_not_published(tmp_path):
    store = ModelStore(tmp_path)
    with pytest.raises(WozlineError, match="withdrawn during training"), store.drafting() as drafts:
        ModelStore(tmp_path).retire(["a"])
        store.publish("it-en", draft(drafts, "from a"), Provenance(calls=["a"]))
    assert contents(tmp_path) == []
