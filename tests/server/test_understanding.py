from tests.rig.learning import small_study
from tests.rig.speech import PASSWORD, silence, spoken
from wozline.protocol.stub import ServerStub
from wozline.server.service import serving
from wozline.translation.store import ModelStore, Provenance
from wozline.understanding.first_use import build
from wozline.understanding.material import Material

TABLE = "intent\ttokens\ttags\nsign-in\tdigitare la password\tO O B-secret\ngreeting\tbuona sera\tO O\n"


async def test_recognised_turn_and_text_have_a_meaning(tmp_path):
    study = small_study(tmp_path, None)
    (tmp_path / "understanding").mkdir()
    (tmp_path / "understanding" / "it.tsv").write_text(TABLE)
    with (store := ModelStore(study.data)).drafting() as drafts:
        build(Material(tmp_path, "it")).save(drafts / "new")
        store.publish("understanding-it", drafts / "new", Provenance())
    async with serving(study, "127.0.0.1", 0, None) as port:
        stub = ServerStub("127.0.0.1", port, None)
        assert (await stub.recognise(spoken(PASSWORD[0]), "it")).meaning.type == "sign-in"
        assert (await stub.recognise(silence(1), "it")).meaning is None
        assert (await stub.understand("Buona sera!", "it")).type == "greeting"
        assert await stub.understand("Good evening!", "en") is None
