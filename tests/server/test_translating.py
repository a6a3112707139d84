from tests.rig.learning import add_pair, heard, small_study
from tests.rig.station import until
from wozline.corpus.store import Corpus
from wozline.operations.retraining import retrain
from wozline.protocol.hypothesis import Transcript
from wozline.server.translating import Translating
from wozline.translation.rescoring import Rescorer
from wozline.translation.store import ModelStore, Provenance


def whisper():
    return Transcript(text="By Whisper.", confidence=0.9)


def test_models_are_built_published_and_retired_under_a_running_server(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    study = small_study(tmp_path / "study")
    with Translating(study) as translating:

        def english(text):
            return translating.speech(heard(text).transcripts, "it", ["en"], whisper)["en"][0].text

        assert english("Avete un taxi?") == "By Whisper."
        assert translating.text("Avete un taxi?", "it", "en") == ()
        until(lambda: english("Avete un taxi?") == "Do you have a taxi?", 200)
        assert translating.text("Avete un ombrello?", "it", "en")[0].unknown == ("ombrello",)

        unknown = translating.speech(heard("Avete un ombrello?").transcripts, "it", ["en"], whisper)
        assert "whisper" in [translation.engine for translation in unknown["en"]]

        turn = add_pair(Corpus(study), "Vorrei un ombrello.", "I would like an umbrella.")
        list(retrain(study))
        until(lambda: "umbrella" in english("Avete un ombrello?"))

        ModelStore(study.data).retire([turn.call_id])
        until(lambda: "umbrella" not in english("Avete un ombrello?"))
        assert english("Avete un taxi?") == "Do you have a taxi?"


def test_published_rescorer_reorders_the_list_that_is_translated(tmp_path):
    study = small_study(tmp_path, None, pairs={"it-en": ["same"]}, engines={"same": {"commands": [["cat"]]}})
    transcripts = heard("camera coppia", "camera doppia").transcripts
    with Translating(study) as translating:
        assert translating.rescore(transcripts, "it") == transcripts
        with (store := ModelStore(study.data)).drafting() as drafts:
            Rescorer.train(["camera doppia"], "it", [(transcripts, "camera doppia")]).save(drafts / "new")
            store.publish("transcripts-it", drafts / "new", Provenance())
        until(lambda: translating.rescore(transcripts, "it") != transcripts)
        translations = translating.speech(translating.rescore(transcripts, "it"), "it", ["en", "de"], whisper)
    assert {language: [one.text for one in found] for language, found in translations.items()} == {
        "en": ["camera doppia"]
    }


def test_damaged_model_leaves_the_server_running(tmp_path, caplog):
    study = small_study(tmp_path, None)
    with (store := ModelStore(study.data)).drafting() as drafts:
        (drafts / "empty").mkdir()
        store.publish("it-en", drafts / "empty", Provenance())
    with Translating(study) as translating:
        assert (
            translating.speech(heard("ciao").transcripts, "it", ["en"], whisper)["en"][0].engine == "whisper"
        )
        assert translating.speech([], "it", ["en"], whisper) == {}
    assert "it-en model cannot be loaded" in caplog.text
