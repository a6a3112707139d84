import re
import subprocess
import sys
from pathlib import Path

from tests.rig.arrangement import ROOT, composed, copy_deployment
from wozline.config.study import Study

SECRET = re.compile("PASSWORD|SECRET|TOKEN|KEY")


def test_by_default_one_station_runs_and_no_service_has_a_secret_or_is_root(tmp_path):
    copy_deployment(tmp_path)
    services = composed(tmp_path, "--profile", "cluster")
    assert {name for name, service in services.items() if "profiles" not in service} == {"init", "station"}
    assert services["station"]["deploy"]["replicas"] == 1
    for service in services.values():
        assert service["user"] in ("1000:1000", "postgres")
        assert "healthcheck" in service or service["image"] == "wozline"
        assert not any(value for name, value in service.get("environment", {}).items() if SECRET.search(name))
    # A misspelt setting would be ignored.
    tables = {
        name: getattr(field.annotation, "model_fields", ()) for name, field in Study.model_fields.items()
    }
    settings = {f"WOZLINE_{table}_{key}".upper() for table, keys in tables.items() for key in keys}
    source = "".join(path.read_text() for path in (ROOT / "wozline").rglob("*.py"))
    given = {name for service in services.values() for name in service.get("environment", ())}
    assert [name for name in given - settings if "WOZLINE" in name and f'"{name}"' not in source] == []


def test_the_cluster_script_makes_new_secrets_and_never_replaces_them(tmp_path):
    copy_deployment(tmp_path)
    command = [tmp_path / "deploy" / "cluster.sh", "localhost"]
    subprocess.run(command, check=True, capture_output=True)
    written = (tmp_path / ".env").read_text()
    assert len(set(re.findall(r"=([0-9a-f]{48})$", written, re.MULTILINE))) == 4
    assert not any((tmp_path / name).stat().st_mode & 0o077 for name in (".env", "deploy/https.pem", "study"))
    assert composed(tmp_path)["station"]["deploy"]["replicas"] == 0
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert (tmp_path / ".env").read_text() == written


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    unit = (ROOT / "deploy" / "wozline@.service").read_text()
    path = tmp_path / "wozline@serve.service"
    path.write_text(unit.replace("/opt/wozline/.venv/bin", str(Path(sys.executable).parent)))
    done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "wozline" in line]) == (0, [])
