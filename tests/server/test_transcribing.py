from tests.rig.speech import PASSWORD, SOUNDS, silence, spoken, words
from tests.rig.station import wozline
from wozline.audio.files import wav_bytes


def test_each_file_gets_a_line_in_order_however_long_or_empty(tmp_path):
    (tmp_path / "long.wav").write_bytes(wav_bytes(spoken("conf-adminmenu") + spoken("demo-abouttotry")))
    (tmp_path / "quiet.wav").write_bytes(wav_bytes(silence(1)))
    files = [tmp_path / "long.wav", tmp_path / "quiet.wav", SOUNDS / f"{PASSWORD[0]}.wav"]
    long, quiet, short = wozline("transcribe", "--language", "it", "--threads", 2, *files).stdout.splitlines()
    assert {"bloccare", "volume", "internet", "stabilire"} <= words(long)
    assert quiet == ""
    assert words(short) >= PASSWORD[1]


def test_file_that_is_no_audio_is_named(tmp_path):
    (tmp_path / "notes.wav").write_text("not audio")
    result = wozline("transcribe", "--language", "it", tmp_path / "notes.wav")
    assert result.returncode == 1
    assert "notes.wav cannot be read" in result.stderr
    assert "Traceback" not in result.stderr
