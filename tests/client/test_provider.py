"""Registering with a provider, played by Kamailio."""

import os
import subprocess

import pytest

from tests.rig.station import free_port, until, wozline

REGISTRAR = """#!KAMAILIO
listen=udp:127.0.0.3:{port}
children=1
disable_tcp=yes
auto_aliases=no
dns=no
rev_dns=no
{modules}
request_route {{
    if (is_method("REGISTER")) {{
        if (pv_www_authenticate("$td", "right horse", "0")) save("location");
        else www_challenge("$td", "1");
    }} else if (has_totag() || lookup("location")) {{
        t_relay();
    }}
}}
"""
MODULES = ("tm", "sl", "pv", "textops", "siputils", "usrloc", "registrar", "auth")


@pytest.fixture
def provider(station, tmp_path):
    port = free_port()
    modules = "\n".join(f'loadmodule "{name}.so"' for name in MODULES)
    (tmp_path / "kamailio.cfg").write_text(REGISTRAR.format(port=port, modules=modules))
    station.configure(sip={"provider": {"domain": f"127.0.0.3:{port}", "user": "hotel"}})
    command = ["kamailio", "-f", tmp_path / "kamailio.cfg", "-DD", "-E", "-Y", tmp_path, "-w", tmp_path]
    with subprocess.Popen(command) as kamailio:
        yield port
        kamailio.terminate()


def test_calls_come_through_the_provider_and_from_nobody_else(station, provider):
    station.start("client", env={"WOZLINE_SIP_PASSWORD": "right horse"})
    assert station.caller().dial() == 403
    call = station.dial(port=provider, server="127.0.0.3")
    call.consent()
    until(lambda: call.heard)
    call.hang_up()
    assert station.stored(call.id)["status"] == "completed"


@pytest.mark.parametrize(
    ("password", "message"), [("wrong", "refused the account"), ("", "set WOZLINE_SIP_PASSWORD")]
)
def test_a_wrong_or_missing_password_is_named(station, provider, password, message):
    done = wozline("client", station.folder, env=os.environ | {"WOZLINE_SIP_PASSWORD": password})
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
