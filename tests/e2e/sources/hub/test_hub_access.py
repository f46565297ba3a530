"""Tokens, proxies and certificates, and that no secret shows."""

import ssl
import subprocess

import pytest

from harness import exporter
from harness.drops import counts, days_ago, put
from harness.hub import DATASET, SIGNATURE, SIGNED_QUERY
from harness.stand_in import answer
from harness.server import free_port

TOKEN = "hf_madeUpSecret"
LATEST = {"bert": counts(99, 1)}


@pytest.fixture
def tls_hub(new_hub, hub, tmp_path):
    """The same dataset over https, and the file with its certificate."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hub"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return new_hub(hub.folder, context), str(certificate)


def tokens_seen(hub):
    return {(request.on_hub, request.kind, request.authorization) for request in hub.requests}


def test_the_token_follows_a_relative_redirect(hub, config):
    hub.token = TOKEN
    assert exporter.metrics(config(hub.source()), env={"HF_TOKEN": f" {TOKEN}\n"}).counts() == LATEST
    assert (True, "content", f"Bearer {TOKEN}") in tokens_seen(hub)


def test_another_port_gets_the_signed_query_and_the_next_page_but_no_token(hub, config):
    hub.token, hub.large_from, hub.page_size, hub.pages_elsewhere = TOKEN, 0, 1, True
    assert exporter.metrics(config(hub.source()), env={"HF_TOKEN": TOKEN}).counts() == LATEST
    assert {seen for seen in tokens_seen(hub) if not seen[0]} == {(False, "tree", None), (False, "content", None)}
    assert all(request.target.endswith(f"?{SIGNED_QUERY}") for request in hub.requests if request.kind == "content")


def test_another_name_for_the_same_server_gets_no_token(hub, config):
    elsewhere = f"http://localhost:{hub.url.rpartition(':')[2]}/api/datasets/{DATASET}/revision/main"
    hub.fail(answer(307, {"Location": elsewhere}), "head", times=1)
    exporter.metrics(config(hub.source()), env={"HF_TOKEN": TOKEN})
    assert [request.authorization for request in hub.requests[:2]] == [f"Bearer {TOKEN}", None]


def test_an_expired_signature_is_replaced(hub, config):
    hub.large_from = 0
    hub.fail(answer(403), "content", days_ago(0), times=1)
    assert exporter.metrics(config(hub.source())).counts() == LATEST


def test_the_token_file_wins_and_can_be_replaced(start, hub, config, tmp_path):
    hub.token = TOKEN
    token_file = put(tmp_path / "token", "hf_expiredSecret\n")
    source = hub.source(hub={"token_file": token_file}, scan_interval="100ms")
    daemon = start.exporter(config(source), env={"HF_TOKEN": TOKEN})
    daemon.wait_for_value("tcid_source_up", 0)
    put(token_file, f"\ufeff{TOKEN}\r\n")
    daemon.wait_for(lambda scrape: scrape.counts(), LATEST)


@pytest.mark.parametrize(
    "content, message", [(None, "No such file"), ("\n", "is empty"), (f"{TOKEN}\nX-Other: 1", "one token")]
)
def test_a_bad_token_file_is_named_but_not_quoted(hub, config, tmp_path, content, message):
    if content:
        put(tmp_path / "token", content)
    result = exporter.run("check", config(hub.source(hub={"token_file": "token"})), status=1)
    output = result.stdout + result.stderr
    assert message in output and str(tmp_path / "token") in output and TOKEN not in output
    assert not hub.requests


def test_no_secret_shows_in_a_log_a_metric_a_page_or_the_store(start, new_hub, hub, config):
    """One Hub echoes the token in its refusal, and the other's signed address fails."""
    private = new_hub(hub.folder)
    private.token, hub.large_from = "hf_another", 0
    hub.fail(answer(403), "content", days_ago(1))
    with_password = hub.source(hub={"endpoint": hub.url.replace("//", "//me:passwordSecret@")})
    daemon = start.exporter(config(with_password, private.source("amd")), "--log.level=debug", env={"HF_TOKEN": TOKEN})
    daemon.wait_for(lambda scrape: scrape.by("tcid_source_up", "source"), {"nvidia": 1, "amd": 0})
    daemon.wait_for_value("tcid_source_rejected_files", 1, source="nvidia", reason="unreadable")
    shown = "".join(daemon.get(path).text for path in ("/metrics", "/", "/models/bert?suite=models")) + daemon.log()
    assert "HTTP 401" in shown and f"{hub.other_url}: HTTP 403" in shown
    assert daemon.stop() == 0
    stored = b"".join(path.read_bytes() for path in daemon.storage.iterdir()).decode("latin-1")
    for secret in (TOKEN, SIGNATURE, "passwordSecret"):
        assert secret not in shown and secret not in stored


def test_hf_endpoint_is_the_default_endpoint(hub, config):
    source = {"hardware": "nvidia", "hub": {"dataset": DATASET}}
    # If the variable were ignored, the proxy would keep the request on this machine.
    env = {"HF_ENDPOINT": f"{hub.url}/", "https_proxy": hub.other_url}
    assert exporter.metrics(config(source), env=env).counts() == LATEST


def test_requests_go_through_the_proxy_of_the_environment(hub, config):
    unreachable = f"http://127.0.0.1:{free_port()}"
    source = hub.source(hub={"endpoint": unreachable})
    assert exporter.metrics(config(source), env={"http_proxy": hub.url}).counts() == LATEST
    assert all(request.target.startswith(unreachable) for request in hub.requests)


def test_no_proxy_is_honoured(hub, config):
    env = {"http_proxy": hub.other_url, "no_proxy": "127.0.0.1"}
    assert exporter.metrics(config(hub.source()), env=env).counts() == LATEST
    assert all(request.on_hub for request in hub.requests)


def test_https_asks_the_proxy_for_a_tunnel(hub, tls_hub, config):
    secure, _ = tls_hub
    env = {"https_proxy": hub.url.replace("//", "//me:passwordSecret@")}
    result = exporter.run("check", config(secure.source()), env=env, status=1)
    assert set(hub.tunnels) == {secure.url.removeprefix("https://")} and not secure.requests
    output = result.stdout + result.stderr
    assert "proxy" in output and "passwordSecret" not in output


def test_a_certificate_must_be_trusted_and_plain_http_gets_no_token(tls_hub, config):
    secure, certificate = tls_hub
    secure.token, secure.large_from = TOKEN, 0
    flag = config(secure.source())
    result = exporter.run("check", flag, env={"HF_TOKEN": TOKEN}, status=1)
    assert "certificate" in result.stdout + result.stderr and not secure.requests
    assert exporter.metrics(flag, env={"HF_TOKEN": TOKEN, "SSL_CERT_FILE": certificate}).counts() == LATEST
    assert (False, "content", None) in tokens_seen(secure)
