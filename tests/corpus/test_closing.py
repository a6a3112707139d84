from tests.rig.station import wozline
from wozline.operations.starters import write_starter


def test_a_finished_command_leaves_all_of_its_writes_in_the_database_file(tmp_path):
    write_starter(tmp_path)
    for name in ("first", "second"):
        assert wozline("rounds", "start", tmp_path, name).returncode == 0
    assert [path.name for path in tmp_path.glob("data/corpus.sqlite*")] == ["corpus.sqlite"]
