"""TLS, client certificates and passwords, with Python's TLS client and with a real Prometheus."""

import base64
import http.client
import ssl
import subprocess

import pytest
import yaml

from harness.drops import cases, counts, days_ago, junit, put
from harness.exporter import run
from harness.monitoring import prometheus_config
from harness.uploads import ROUTE, TOKEN, run_upload, upload_config
from harness.waiting import PATIENCE, wait_for

USER, PASSWORD, HASH = "reader", "open:sesame", "$2b$04$Oo0Oe7NHOnMW/cWO2Mh76e1QtoV1uZqzszEIU3FzKnyNhVqcjEZVe"
AUTHORIZATION = {"Authorization": "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()}


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """A folder with NAME.crt and NAME.key for made-up authorities, a server and clients."""
    folder = tmp_path_factory.mktemp("keys")

    def issue(name, issuer=None, alternative_name=None):
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name}"
        command += f" -keyout {name}.key -out {name}.crt"
        if issuer:
            command += f" -CA {issuer}.crt -CAkey {issuer}.key"
        if alternative_name:
            command += f" -addext subjectAltName={alternative_name} -addext basicConstraints=CA:FALSE"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)

    issue("root")
    issue("intermediate", "root")
    issue("server", "intermediate", "IP:127.0.0.1")
    put(folder / "server.crt", (folder / "server.crt").read_text() + (folder / "intermediate.crt").read_text())
    issue("prometheus", "root", "DNS:prometheus.test")
    issue("by-address", "root", "IP:::1")
    issue("colleague", "root", "DNS:colleague.test")
    issue("other-root")
    issue("stranger", "other-root", "DNS:prometheus.test")
    return folder


@pytest.fixture
def serve(start, keys, tmp_path):
    """Starts an exporter under TLS. Keywords are added to tls_server_config."""
    put(tmp_path / "drops" / days_ago(3) / "report.xml", junit(cases("bert", passed=5, failed=1)))
    put(tmp_path / "drops" / days_ago(0) / "report.xml", junit(cases("bert", passed=4, failed=2)))

    def serve(users=None, flags=(), **tls):
        own = {"cert": (keys / "server.crt").read_text(), "key_file": str(keys / "server.key")}
        file = put(tmp_path / "web.yml", yaml.safe_dump({"tls_server_config": own | tls, "basic_auth_users": users}))
        return start.exporter(f"--source=amd={tmp_path}/drops", f"--web.config.file={file}", *flags, ready=False)

    return serve


def client(keys, name=None):
    context = ssl.create_default_context(cafile=keys / "root.crt")
    if name:
        context.load_cert_chain(keys / f"{name}.crt", keys / f"{name}.key")
    return context


def status(exporter, context, path="/-/healthy", method="GET", headers=None):
    """The status of the answer, or None if TLS did not let the client in."""
    connection = http.client.HTTPSConnection("127.0.0.1", exporter.port, timeout=PATIENCE, context=context)
    try:
        connection.request(method, path, headers=headers or {})
        return connection.getresponse().status
    except (ssl.SSLError, ConnectionError):
        return None
    finally:
        connection.close()


@pytest.mark.asan
@pytest.mark.tsan
@pytest.mark.slow
def test_prometheus_scrapes_and_reads_with_a_certificate_and_a_password(serve, start, keys):
    exporter = serve(
        {USER: HASH}, client_auth_type="RequireAndVerifyClientCert", client_ca_file=str(keys / "root.crt")
    )
    wait_for(lambda: status(exporter, client(keys, "prometheus"), "/-/ready"), 200)

    authority = {"ca_file": str(keys / "root.crt")}
    access = {
        "tls_config": authority | {"cert_file": f"{keys}/prometheus.crt", "key_file": f"{keys}/prometheus.key"},
        "basic_auth": {"username": USER, "password": PASSWORD},
    }
    config = prometheus_config(exporter.address)
    (job,), (remote,) = config["scrape_configs"], config["remote_read"]
    job |= access | {"scheme": "https"}
    remote |= access | {"url": remote["url"].replace("http:", "https:")}
    config["scrape_configs"] += [
        job | {"job_name": "no-certificate", "tls_config": authority},
        job | {"job_name": "wrong-password", "basic_auth": {"username": USER, "password": "guess"}},
    ]
    prometheus = start.prometheus(config)

    wait_for(lambda: prometheus.query("up").by("up", "job"), {"tcid": 1, "no-certificate": 0, "wrong-password": 0})
    assert prometheus.query("tcid_tests").by("tcid_tests", "status") == counts(passed=4, failed=2)
    past = prometheus.query('tcid_tests{job="tcid"} offset 2d')
    assert past.by("tcid_tests", "status") == counts(passed=5, failed=1)

    refused = "tcid_exporter_http_refused_total"
    wait_for(lambda: {"tls", "unauthorized"} <= set(prometheus.query(f"{refused} > 0").by(refused, "reason")), True)


def test_the_upload_token_stands_in_for_the_password_on_its_route_alone(serve, keys, tmp_path):
    policy = {"client_auth_type": "RequireAndVerifyClientCert", "client_ca_file": str(keys / "root.crt")}
    exporter, context = serve({USER: HASH}, [upload_config(tmp_path)], **policy), client(keys, "colleague")
    args = f"--url=https://{exporter.address}", "--retries=0", "--hardware=cpu", tmp_path / "drops" / days_ago(3)
    certificate = f"--cert-file={keys}/colleague.crt", f"--key-file={keys}/colleague.key"

    assert "cannot be verified" in run_upload(*args, *certificate, status=1).stderr
    run_upload(*args, f"--ca-file={keys}/root.crt", status=1)
    assert "5 passed, 1 failed" in run_upload(*args, *certificate, f"--ca-file={keys}/root.crt").stdout

    assert status(exporter, context, ROUTE, "POST", AUTHORIZATION) == 401
    for method, path in (("GET", "/metrics"), ("GET", "/"), ("POST", "/api/v1/read"), ("GET", f"{ROUTE}/../../../")):
        assert status(exporter, context, path, method, {"Authorization": f"Bearer {TOKEN}"}) == 401


def test_only_the_probes_need_no_password(serve, keys):
    exporter, context = serve({USER: HASH}), client(keys)
    wait_for(lambda: status(exporter, context, "/-/ready"), 200)
    assert status(exporter, context, "/-/healthy") == 200
    for path in ("/", "/metrics", "/models/bert?suite=tests"):
        assert (status(exporter, context, path), status(exporter, context, path, headers=AUTHORIZATION)) == (401, 200)
    for method, path in (("POST", "/api/v1/read"), ("GET", "/-/ready/../../metrics"), ("GET", "/models/-/ready")):
        assert status(exporter, context, path, method) == 401


@pytest.mark.asan
@pytest.mark.parametrize(
    "policy, allowed_names, admitted",
    [
        ("RequestClientCert", None, {None, "prometheus", "by-address", "colleague", "stranger"}),
        ("RequireAnyClientCert", None, {"prometheus", "by-address", "colleague", "stranger"}),
        ("VerifyClientCertIfGiven", None, {None, "prometheus", "by-address", "colleague"}),
        ("RequireAndVerifyClientCert", None, {"prometheus", "by-address", "colleague"}),
        ("RequireAndVerifyClientCert", ["prometheus.test", "::1"], {"prometheus", "by-address"}),
    ],
)
def test_each_client_policy_admits_whom_it_should(serve, keys, policy, allowed_names, admitted):
    authority = (keys / "root.crt").read_text()
    exporter = serve(client_auth_type=policy, client_ca=authority, client_allowed_sans=allowed_names)
    names = (None, "prometheus", "by-address", "colleague", "stranger")
    assert {name for name in names if status(exporter, client(keys, name)) == 200} == admitted


def test_versions_ciphers_and_curves_are_enforced(serve, keys):
    def offering(cipher="ECDHE-ECDSA-AES128-GCM-SHA256", version=ssl.TLSVersion.TLSv1_2, curve=None):
        context = client(keys)
        context.minimum_version = context.maximum_version = version
        context.set_ciphers(cipher)
        if curve:
            context.set_ecdh_curve(curve)
        return context

    old = serve(max_version="TLS12", cipher_suites=["TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"])
    assert status(old, offering()) == 200
    assert status(old, offering(cipher="ECDHE-ECDSA-AES256-GCM-SHA384")) is None
    assert status(old, offering(version=ssl.TLSVersion.TLSv1_3)) is None

    new = serve(min_version="TLS13", curve_preferences=["CurveP384"])
    assert status(new, offering(version=ssl.TLSVersion.TLSv1_3, curve="secp384r1")) == 200
    assert status(new, offering(version=ssl.TLSVersion.TLSv1_3, curve="prime256v1")) is None
    assert status(new, offering()) is None


@pytest.mark.parametrize("command", [("serve", "--web.listen-address=127.0.0.1:0"), ("check", "--config-only")])
def test_an_unsupported_key_is_refused(command, tmp_path):
    file = put(tmp_path / "web.yml", "rate_limit: {interval: 1s}")
    result = run(*command, f"--source=amd={tmp_path}", f"--web.config.file={file}", status=2, cwd=tmp_path)
    assert "web.yml:1: rate_limit: is not supported" in result.stderr
