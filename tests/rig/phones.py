"""Other people's SIP programs, each placing one call."""

import contextlib
import json
import socket
import subprocess
from pathlib import Path

import soundfile

from tests.rig.ports import free_port
from tests.rig.speech import silence
from tests.rig.station import until
from wozline.audio import g711


def sipp(folder, port, ulaw, *options, calls=1):
    (folder / "speech.ulaw").write_bytes(ulaw)
    command = ["sipp", f"127.0.0.1:{port}", "-sf", Path(__file__).with_name("sipp_caller.xml"), "-s", "hotel"]
    command += ["-i", "127.0.0.1", "-bind_local", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-p", free_port()]
    command += ["-mp", free_port(), "-d", len(ulaw) // 8, "-m", calls, "-nostdin", *options]
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


def baresip(folder, port, ulaw):
    """Debian's baresip consents by RFC 4733, and hangs up when its file ends."""
    soundfile.write(folder / "speech.wav", g711.decode(silence(2) + ulaw), g711.RATE)
    with baresip_call(
        folder, f"sip:hotel@127.0.0.1:{port}", source=f"aufile,{folder}/speech.wav"
    ) as wait_for:
        wait_for(b"CALL_CLOSED")


@contextlib.contextmanager
def baresip_call(folder, uri, source="aubridge,echo", account="audio_codecs=PCMA"):
    """A call in which 1 has been pressed. Without a source, the phone sends back what it hears."""
    control = free_port()
    (folder / "accounts").write_text(f"<sip:caller@127.0.0.1>;regint=0;{account}\n")
    (folder / "config").write_text(
        f"sip_listen 127.0.0.1:0\nnet_interface 127.0.0.1\nctrl_tcp_listen 127.0.0.1:{control}\n"
        f"audio_source {source}\naudio_player aubridge,echo\naudio_alert aubridge,none\n"
        f"audio_path {folder}\n"  # which has no ringing tone, whose end would stop the echo
        "module_path /usr/lib/baresip/modules\nmodule g711.so\nmodule aufile.so\nmodule aubridge.so\n"
        "module srtp.so\nmodule_app account.so\nmodule_app menu.so\nmodule_app ctrl_tcp.so\n"
    )
    with (
        subprocess.Popen(["baresip", "-f", folder], stdin=subprocess.DEVNULL) as phone,
        socket.socket() as link,
    ):

        def command(name, parameters):
            message = json.dumps({"command": name, "params": parameters})
            link.sendall(f"{len(message)}:{message},".encode())

        def wait_for(event):
            seen = b""
            while event not in seen:
                seen += (news := link.recv(4096))
                assert news, seen

        try:
            until(lambda: link.connect_ex(("127.0.0.1", control)) == 0)
            link.settimeout(60)
            command("dial", uri)
            wait_for(b"CALL_ESTABLISHED")
            command("sndcode", "1")
            yield wait_for
        finally:
            phone.terminate()
