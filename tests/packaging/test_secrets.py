"""What the manual tells an operator to do gives no secret away."""

import re
import ssl
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import httpx2
import pytest
from kombu.exceptions import OperationalError

from intan_app.core.jobs import wakeup
from tests.support.needs import program
from tests.support.services import eventually, free_port

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "operating.md").read_text()


@pytest.fixture
def certificate(tmp_path):
    """Self-signed, for 127.0.0.1 alone. Its key lies beside it."""
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", tmp_path / "intan.key", "-out", tmp_path / "intan.pem"]
    subprocess.run([program("openssl"), *options.split(), *files], check=True, capture_output=True)
    return tmp_path / "intan.pem"


@pytest.fixture
def start():
    started = []
    yield lambda *command, **options: started.append(subprocess.Popen(list(map(str, command)), **options))
    for process in started:
        process.terminate()
        process.wait()


def test_an_encrypted_broker_must_prove_who_it_is(certificate, start):
    port, files = (
        free_port(),
        ["--tls-cert-file", certificate, "--tls-key-file", certificate.with_suffix(".key")],
    )
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no".split()
    start(program("redis-server"), *options, *files, "--save", "", stdout=subprocess.DEVNULL)

    def connect(host, query=""):
        with wakeup.celery_app(f"rediss://{host}:{port}/0{query}").connection_for_write() as connection:
            return connection.ensure_connection(max_retries=0).connected

    eventually(lambda: connect("127.0.0.1", f"?ssl_ca_certs={certificate}"), ignoring=OperationalError)
    with pytest.raises(OperationalError, match=r"self.signed certificate"):
        connect("127.0.0.1")
    with pytest.raises(OperationalError, match="Hostname mismatch"):
        connect("localhost", f"?ssl_ca_certs={certificate}")


def test_the_nginx_recipe_logs_no_secret_link_while_intan_is_down(certificate, start, tmp_path):
    [recipe], port = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL), free_port()
    recipe = recipe.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{free_port()}")
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        "daemon off; pid pid; error_log error.log; events {}"
        f"http {{ access_log access.log; {folders} {recipe.replace('/etc/ssl', str(tmp_path))} }}"
    )
    with (tmp_path / "printed.log").open("w") as printed:
        start(program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log", stderr=printed)
    link, trust = (
        f"https://127.0.0.1:{port}/shared/intan_secret",
        ssl.create_default_context(cafile=certificate),
    )

    reply = eventually(lambda: httpx2.get(link, verify=trust), ignoring=httpx2.TransportError)

    assert reply.status_code == 502
    assert [log.name for log in tmp_path.glob("*.log") if "intan_secret" in log.read_text()] == []


@pytest.mark.parametrize("name", ["intan-2027-01-01.zip", ".env", "docker-compose.override.yml"])
def test_a_secret_left_in_the_checkout_enters_neither_git_nor_an_image(name):
    assert subprocess.run([program("git"), "check-ignore", "--quiet", name], cwd=ROOT).returncode == 0
    assert any(fnmatch(name, pattern) for pattern in (ROOT / ".dockerignore").read_text().split())
