"""SIP trunks, through Kamailio."""

import os
import socket
import ssl

import pytest

from tests.rig.station import until, wozline
from tests.rig.switchboard import NEEDS_PJSUA2, STACKS, Switchboard, assert_audio_passes
from tests.rig.trunk import HOST, Provider, certify
from wozline.errors import WozlineError


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with Provider(tmp_path_factory.mktemp("provider")) as provider:
        yield provider


def call_through(provider, switchboard, **options):
    caller, call = switchboard.call(port=provider.port, server=HOST, **options)
    assert_audio_passes(caller, call)
    call.hang_up()
    assert caller.hung_up.wait(30)


@pytest.mark.parametrize("stack", STACKS)
@pytest.mark.parametrize("transport", ["udp", "tcp", "tls"])
def test_calls_come_through_the_provider_that_is_registered_with(provider, tmp_path, stack, transport):
    sip = provider.account(transport) | {"stack": stack}
    sip["provider"]["user"] = user = stack + transport
    with Switchboard(tmp_path, sip=sip) as switchboard:
        assert switchboard.registered == [True]
        assert f"REGISTER by {transport} as <sip:{user}" in provider.log
        call_through(provider, switchboard, user=user)
        if transport == "udp":
            assert switchboard.peer().dial() == 403


@pytest.mark.parametrize("stack", STACKS)
def test_a_trunk_that_needs_no_registration_calls_by_tcp_and_tls(provider, tmp_path, stack):
    sip = {"stack": stack, "allow": [HOST], "transports": ["tcp", "tls"], "ca": provider.certificate}
    sip |= {"certificate": certify(tmp_path, "station"), "key": str(tmp_path / "station.key")}
    with Switchboard(tmp_path / "study", sip=sip) as switchboard:
        for transport in ("tcp", "tls"):
            port = switchboard.study.sip.address_of(transport).port
            call_through(provider, switchboard, user=f"{transport}-{port}")
            assert f"200 to INVITE by {transport}" in provider.log
        shown = ssl.get_server_certificate(("127.0.0.1", port), timeout=10)
        assert shown == (tmp_path / "station.pem").read_text()


@pytest.mark.parametrize("stack", STACKS)
def test_a_provider_whose_certificate_is_not_trusted_is_not_registered_with(provider, tmp_path, stack):
    sip = provider.account("tls") | {"stack": stack, "ca": certify(tmp_path, "other")}
    sip["provider"]["user"] = "wary"
    with Switchboard(tmp_path / "study", sip=sip) as switchboard:
        assert switchboard.registered == [False]
    assert "sip:wary" not in provider.log


def test_the_public_address_is_registered_and_the_call_is_routed_to_it(provider, tmp_path):
    with Switchboard(tmp_path, sip=provider.account() | {"public_address": "127.0.0.9"}) as switchboard:
        port = switchboard.study.sip.port
        assert f"<sip:hotel@127.0.0.9:{port}" in provider.log
        with socket.socket(type=socket.SOCK_DGRAM) as router:
            router.bind(("127.0.0.9", port))
            router.settimeout(10)
            caller = switchboard.peer(port=provider.port, server=HOST)
            assert caller.dial() == 200
            router.sendto(forwarded := router.recv(4096), ("127.0.0.1", port))
        assert forwarded.startswith(b"ACK")
        assert_audio_passes(caller, call := switchboard.answered.get(timeout=30))
        call.hang_up()
        assert caller.hung_up.wait(30)


@pytest.mark.parametrize("stack", STACKS)
def test_registration_comes_back_after_the_provider_has_been_away(tmp_path, stack):
    provider = Provider(tmp_path, expires=3 if stack == "baresip" else 7)
    with Switchboard(tmp_path / "study", sip=provider.account("tcp") | {"stack": stack}) as switchboard:
        assert switchboard.registered == [False]
        with provider:
            until(lambda: switchboard.registered == [False, True], 60)
        until(lambda: switchboard.registered == [False, True, False])
        with provider:
            until(lambda: switchboard.registered == [False, True, False, True], 60)
            call_through(provider, switchboard)


@pytest.mark.parametrize(
    ("stack", "password", "message"),
    [
        ("baresip", "wrong", "refused the account"),
        ("baresip", "", "set WOZLINE_SIP_PASSWORD"),
        pytest.param("pjsua2", "wrong", "refused the account", marks=NEEDS_PJSUA2),
    ],
)
def test_a_wrong_or_missing_password_is_named(station, provider, stack, password, message):
    station.configure(sip=provider.account() | {"stack": stack})
    done = wozline("client", station.folder, env=os.environ | {"WOZLINE_SIP_PASSWORD": password})
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("sip", "message"),
    [
        ({"transports": ["tls"]}, "needs a certificate"),
        ({"certificate": "a.pem", "key": "a.key"}, "listed under transports"),
        ({"provider": {"domain": HOST, "user": "hotel", "transport": "tls"}}, "list that under transports"),
        ({"rtp_ports": [20000, 10000]}, "a first and a last port"),
        ({"transports": ["tls"], "certificate": "a.pem", "key": "a.key"}, "no PEM certificate and key"),
        ({"transports": ["tls"], "certificate": "a.pem", "key": "a.key", "ca": "study.toml"}, "sip.ca"),
    ],
)
def test_a_trunk_that_could_not_work_is_named(tmp_path, sip, message):
    with pytest.raises(WozlineError, match=message), Switchboard(tmp_path, sip=sip):
        pass
