"""A SIP provider played by Debian's Kamailio, and a caller that behaves as carriers' equipment does."""

import re
import socket
import subprocess
import threading

from tests.rig.caller import Caller
from tests.rig.ports import free_port
from tests.rig.station import until
from tests.rig.switchboard import PASSWORD

HOST = "127.0.0.3"
MODULES = (
    "tls",
    "tm",
    "sl",
    "rr",
    "pv",
    "textops",
    "siputils",
    "usrloc",
    "registrar",
    "auth",
    "nathelper",
    "xlog",
)
# A dialled name like "tls-5061" goes straight to that port, as on a trunk without registration.
CONFIGURATION = """#!KAMAILIO
listen=udp:{host}:{port}
listen=tcp:{host}:{port}
listen=tls:{host}:{tls_port}
enable_tls=yes
children=1
tcp_children=1
tcp_source_ipv4={host}
auto_aliases=no
dns=no
rev_dns=no
{modules}
modparam("tls", "tls_method", "TLSv1.2+")
modparam("tls", "certificate", "{folder}/provider.pem")
modparam("tls", "private_key", "{folder}/provider.key")
modparam("registrar|nathelper", "received_avp", "$avp(received)")
modparam("registrar", "min_expires", 1)
modparam("registrar", "max_expires", {expires})
request_route {{
    if (is_method("REGISTER")) {{
        if (!pv_www_authenticate("$td", "{password}", "0")) {{ www_challenge("$td", "1"); exit; }}
        xlog("L_ERR", "REGISTER by $pr as $ct\\n");
        fix_nated_register();
        save("location");
        exit;
    }}
    if (has_totag()) {{ if (loose_route() || t_check_trans()) t_relay(); exit; }}
    record_route();
    if ($rU =~ "-") $du = "sip:127.0.0.1:" + $(rU{{s.select,1,-}}) + ";transport=" + $(rU{{s.select,0,-}});
    else if (!lookup("location")) {{ sl_send_reply("404", "Not Found"); exit; }}
    t_relay();
}}
onreply_route {{ xlog("L_ERR", "$rs to $rm by $pr\\n"); }}
"""


def certify(folder, name):
    """Writes NAME.pem, which signs itself, and NAME.key."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    command += f" -subj /CN={name} -addext subjectAltName=IP:{HOST} -keyout {name}.key -out {name}.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return str(folder / f"{name}.pem")


class Provider:
    def __init__(self, folder, expires=60):
        self.port, self.tls_port = free_port(), free_port()
        self.certificate = certify(folder, "provider")
        self._folder = folder
        modules = "\n".join(f'loadmodule "{name}.so"' for name in MODULES)
        facts = {"host": HOST, "port": self.port, "tls_port": self.tls_port, "password": PASSWORD}
        text = CONFIGURATION.format(folder=folder, modules=modules, expires=expires, **facts)
        (folder / "kamailio.cfg").write_text(text)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return (self._folder / "kamailio.log").read_text()

    def account(self, transport="udp"):
        """The settings of [sip] for registering here."""
        port = self.tls_port if transport == "tls" else self.port
        provider = {"domain": f"{HOST}:{port}", "user": "hotel", "transport": transport}
        return {"provider": provider, "transports": [transport], "ca": self.certificate}

    def start(self):
        command = ["kamailio", "-f", "kamailio.cfg", "-DD", "-E", "-Y", self._folder, "-w", self._folder]
        with (self._folder / "kamailio.log").open("w") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        with socket.socket() as probe:
            until(lambda: self._process.poll() or probe.connect_ex((HOST, self.port)) == 0)
        assert self._process.poll() is None, self.log

    def stop(self):
        self._process.terminate()
        self._process.wait(30)


class Gateway(Caller):
    """`headers` go with each INVITE, and `edit` changes its SDP. `received` is all the SIP that came."""

    def __init__(self, port, headers="", edit=str, late_offer=False, **options):
        super().__init__(port, **options)
        self.headers, self.edit, self.late_offer = headers, edit, late_offer
        self.received = []
        self._withheld = ""

    def probe(self):
        """The status of an OPTIONS outside any call, as a dispatcher sends."""
        threading.Thread(target=self._read_sip, daemon=True).start()
        return int(self.request("OPTIONS")[8:11])

    def requests(self, method):
        return [message for message in self.received if message.startswith(method)]

    def _send(self, method, body="", headers=""):
        if method == "INVITE":
            body, headers = self.edit(body), headers + self.headers
            if self.late_offer:
                self._withheld, body, headers = body, "", re.sub("Content-Type.*\n", "", headers)
        elif method == "ACK" and self._withheld:
            body, headers, self._withheld = self._withheld, "Content-Type: application/sdp\r\n", ""
        super()._send(method, body, headers)

    def _datagrams(self, sock):
        for datagram, source, arrived in super()._datagrams(sock):
            if sock is self._sip:
                self.received.append(datagram.decode())
            yield datagram, source, arrived
