from tests.rig.station import until


def test_the_sample_call_books_a_room_and_its_turns_are_shown(station):
    station.start("serve", "--sample-call")
    until(lambda: any("keeps serving" in line for line in station.output), 200)
    printed = "".join(station.output)
    assert f"sign in at     {station.study.console.url}/" in printed
    assert "prenotare una camera doppia" in printed
    assert "book a double room" in printed
    assert len(station.stored()["turns"]) == 4
