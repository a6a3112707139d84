import dataclasses
import subprocess

import pytest

from tests.rig.station import certify
from wozline.config.address import TlsAddress
from wozline.protocol.stub import ServerStub, ServerUnavailable
from wozline.server.service import serving


def signed_by_an_authority(folder, name):
    """The address of a server whose certificate file holds the authority's too, as issued ones do."""
    command = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -CA cert.pem -CAkey key.pem"
    issued = subprocess.run([*command.split(), "-keyout", name], cwd=folder, check=True, capture_output=True)
    (folder / f"{name}.pem").write_bytes(issued.stdout + (folder / "cert.pem").read_bytes())
    return TlsAddress(port=1, certificate=f"{name}.pem", key=name)


async def test_only_the_studys_own_certificate_is_trusted(bare_study, tmp_path):
    certify(tmp_path)
    ours, other = (signed_by_an_authority(tmp_path, name) for name in ("ours", "other"))
    async with serving(bare_study, "127.0.0.1", 0, None, ours.tls(tmp_path)) as port:
        stub = ServerStub("127.0.0.1", port, tls=ours.pinned(tmp_path))
        assert await stub.synthesise("Buongiorno", "it")
        with pytest.raises(ServerUnavailable, match="certificate verify failed"):
            await dataclasses.replace(stub, tls=other.pinned(tmp_path)).ping()
        with pytest.raises(ServerUnavailable):
            await ServerStub("127.0.0.1", port, patience=1).ping()
