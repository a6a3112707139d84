"""What carriers' equipment does during a call, on both SIP stacks."""

import re
import socket
import time
from contextlib import suppress

import pytest

from tests.rig.caller import header, udp_socket
from tests.rig.phones import baresip_call
from tests.rig.speech import silence, spoken
from tests.rig.station import until
from tests.rig.switchboard import STACKS, Switchboard, assert_audio_passes, audible
from tests.rig.trunk import Gateway

RTP_PORTS = [21000, 21100]
TIMER = "Supported: timer\r\nAllow: INVITE, ACK, BYE, UPDATE\r\nSession-Expires: {}\r\n"


def echoes_over_srtp(switchboard, folder):
    speech = spoken("digits/3")[:4000]
    with baresip_call(folder, switchboard.study.sip.uri, account="audio_codecs=PCMU;mediaenc=srtp-mand"):
        call = switchboard.answered.get(timeout=30)
        until(lambda: call.keys == ["1"])
        # The phone's own jitter buffer may skip a frame.
        until(
            lambda: call.send(speech) or time.sleep(0.5) or audible(speech[1000:2000]) in audible(call.audio)
        )
        call.hang_up()


@pytest.mark.parametrize("stack", STACKS, scope="class")
class TestOneLine:
    @pytest.fixture(scope="class")
    @classmethod
    def opened(cls, stack, tmp_path_factory):
        sip = {"stack": stack, "allow": ["127.0.0.1"], "dead_seconds": 2, "rtp_ports": RTP_PORTS}
        with Switchboard(tmp_path_factory.mktemp(stack), sip=sip | {"public_address": "127.0.0.9"}) as opened:
            yield opened

    @pytest.fixture
    def switchboard(self, opened):
        yield opened
        opened.end_calls()

    def test_the_answer_names_the_public_address_and_a_port_in_the_range(self, switchboard):
        caller, _ = switchboard.call(Gateway)
        answer = caller.requests("SIP/2.0 200")[0]
        assert "127.0.0.9" in header(answer, "Contact")
        assert set(re.findall(r"^c=IN IP4 (\S+)", answer, re.MULTILINE)) == {"127.0.0.9"}
        assert int(re.search(r"m=audio (\d+)", answer)[1]) in range(*RTP_PORTS)
        assert "a=crypto" not in answer

    def test_options_is_answered_and_a_stranger_may_not_call(self, switchboard):
        stranger = switchboard.peer(host="127.0.0.2")
        assert stranger.dial() == 403
        assert switchboard.peer(Gateway).probe() == 200

    def test_hold_music_is_dropped_a_held_call_is_not_dead_and_a_silent_one_is(self, switchboard):
        (caller, call), (vanished, dead) = switchboard.call(Gateway), switchboard.call()
        assert "a=recvonly" in caller.invite("sendonly")
        until(lambda: call.connection.held)
        caller.say(b"\x40" * 1600 + silence(0.3))
        caller.muted = True
        vanished.say(silence(0.6))
        vanished.muted = True
        assert dead.over.wait(30) and vanished.hung_up.wait(30)
        assert "a=sendrecv" in (resumed := caller.invite()) and "a=crypto" not in resumed
        caller.muted = False
        until(lambda: not call.connection.held)
        assert_audio_passes(caller, call)
        assert b"\x40" not in call.audio

    def test_hold_by_a_null_address(self, switchboard):
        caller, call = switchboard.call(Gateway)
        caller.edit = lambda sdp: sdp.replace("c=IN IP4 127.0.0.1", "c=IN IP4 0.0.0.0")
        caller.invite()
        until(lambda: call.connection.held)
        caller.edit = str
        caller.invite()
        until(lambda: not call.connection.held)
        assert_audio_passes(caller, call)

    def test_a_re_invite_moves_the_audio(self, switchboard):
        caller, call = switchboard.call(Gateway)
        caller.muted = True
        with udp_socket("127.0.0.1") as elsewhere:
            caller.edit = lambda sdp: re.sub(r"m=audio \d+", f"m=audio {elsewhere.getsockname()[1]}", sdp)
            caller.say(silence(0.1))
            caller.invite()
            elsewhere.settimeout(10)
            assert len(elsewhere.recv(2048)) == 172
        assert not call.connection.held

    def test_invites_without_an_offer(self, switchboard):
        caller, call = switchboard.call(Gateway, late_offer=True)
        assert_audio_passes(caller, call)
        assert "m=audio" in caller.invite()
        assert_audio_passes(caller, call, b"\x30")

    def test_a_session_timer_is_agreed_and_refreshed(self, switchboard):
        terms = TIMER.format(1800) + "Require: timer\r\n"
        caller, call = switchboard.call(Gateway, headers=terms)
        for answer in (
            caller.requests("SIP/2.0 200")[0],
            caller.invite(),
            caller.request("UPDATE", headers=terms),
        ):
            assert header(answer, "Session-Expires") == "1800;refresher=uac"
            assert header(answer, "Require") == "timer"
        assert_audio_passes(caller, call)

    def test_a_transfer_is_declined_and_nobody_is_dialled(self, switchboard):
        caller, call = switchboard.call(Gateway)
        with udp_socket("127.0.0.1") as target:
            refer_to = f"Refer-To: <sip:900@127.0.0.1:{target.getsockname()[1]}>\r\n"
            assert caller.request("REFER", headers=refer_to).startswith("SIP/2.0 603")
            answer = caller.requests("SIP/2.0 200")[0]
            ours, theirs = (header(answer, name).partition("tag=")[2] for name in ("To", "From"))
            replaces = f"Replaces: {header(answer, 'Call-ID')};to-tag={ours};from-tag={theirs}\r\n"
            assert switchboard.peer(Gateway, headers=replaces).dial() == 603
            assert_audio_passes(caller, call)
            with pytest.raises(TimeoutError):
                target.recv(2048)

    def test_an_offer_without_g711_is_refused(self, switchboard):
        caller = switchboard.peer(
            Gateway, edit=lambda sdp: sdp.replace("AVP 0", "AVP 18").replace("0 PCMU", "18 G729")
        )
        assert caller.dial() == 488

    def test_truncated_and_oversized_requests_leave_a_call_alone(self, switchboard):
        caller, call = switchboard.call()
        port = switchboard.study.sip.port
        request = b"INVITE sip:a@127.0.0.1 SIP/2.0\r\nVia: SIP/2.0/TCP 127.0.0.1;branch=z9hG4bK1\r\nTo: <sip:"
        with udp_socket("127.0.0.1") as link:
            for length in range(len(request)):
                link.sendto(request[:length], ("127.0.0.1", port))
        with socket.create_connection(("127.0.0.1", port), timeout=10) as link, suppress(ConnectionError):
            link.sendall(request + b"a" * 200_000)
        assert_audio_passes(caller, call)

    def test_keys_by_info(self, switchboard):
        caller, call = switchboard.call()
        for key in ("1", "1", "*", "10", "11"):
            caller.press_by_info(key)
        until(lambda: len(call.keys) == 5)
        assert call.keys == list("11**#")


@pytest.mark.parametrize("stack", STACKS)
@pytest.mark.parametrize("srtp", ["optional", "required"])
def test_srtp_with_debians_baresip(tmp_path, stack, srtp):
    with Switchboard(tmp_path / "study", sip={"stack": stack, "srtp": srtp}) as switchboard:
        echoes_over_srtp(switchboard, tmp_path)
        if srtp == "required":
            assert switchboard.peer().dial() == 488
            keyless = switchboard.peer(Gateway, edit=lambda sdp: sdp.replace("RTP/AVP", "RTP/SAVP"))
            assert keyless.dial() != 200 or keyless.hung_up.wait(10)


def test_a_session_ends_unless_one_side_refreshes_it(tmp_path):
    with Switchboard(tmp_path) as switchboard:
        over, ended = switchboard.call(Gateway, headers=TIMER.format("2;refresher=uas"))
        ended.hang_up()
        ours, kept = switchboard.call(Gateway, headers=TIMER.format("2;refresher=uas"))
        refreshed, also_kept = switchboard.call(Gateway, headers=TIMER.format(3))
        lapsed, _ = switchboard.call(Gateway, headers=TIMER.format(3))
        _, unbounded = switchboard.call(Gateway, headers=TIMER.format("9" * 30 + ";refresher=%s"))
        refreshed.request("UPDATE", headers=TIMER.format(90))
        assert lapsed.hung_up.wait(30)
        until(lambda: len(ours.requests("UPDATE")) >= 2)
        assert header(ours.requests("SIP/2.0 200")[0], "Session-Expires") == "2;refresher=uas"
        assert header(ours.requests("UPDATE")[0], "Session-Expires") == "2;refresher=uac"
        assert not over.requests("UPDATE")
        assert not any(call.over.is_set() for call in (kept, also_kept, unbounded))


@pytest.mark.parametrize(("host", "called"), [("0.0.0.0", "127.0.0.1"), ("127.0.0.2", "127.0.0.2")])
def test_the_answer_names_the_address_that_was_called(tmp_path, host, called):
    with Switchboard(tmp_path, sip={"host": host, "allow": ["127.0.0.1"]}) as switchboard:
        caller, call = switchboard.call(server=called)
        assert f"c=IN IP4 {called}" in caller.answer_sdp
        assert_audio_passes(caller, call)


def test_the_media_address_leaves_the_contact_alone(tmp_path):
    with Switchboard(tmp_path, sip={"media_address": "127.0.0.9"}) as switchboard:
        caller, _ = switchboard.call(Gateway)
        assert "c=IN IP4 127.0.0.9" in caller.answer_sdp
        assert "127.0.0.1" in header(caller.requests("SIP/2.0 200")[0], "Contact")
