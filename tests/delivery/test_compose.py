"""The Compose file, and its three services and nginx run as plain processes on loopback."""

import http.client
import json
import random
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from deployments import entry_point, unknown_flags
from harness import DEADLINE, ROOT, Client, clean_environment, need, wait_for
from loopback import answer_of, bearer, free_port
from posting import levels, post, run_at
from reporting import psql, select
from servers import SERVICES, Postgres, Server, drain, postgres_program


@pytest.fixture(scope="module")
def compose(tmp_path_factory):
    """The file as Compose resolves it, in a prepared copy of deploy/."""
    copy = tmp_path_factory.mktemp("checkout") / "deploy"
    shutil.copytree(ROOT / "deploy", copy, ignore=shutil.ignore_patterns(".env", "secrets"))
    options = {"cwd": copy / "compose", "env": clean_environment(), "check": True}
    subprocess.run(["./prepare", "127.0.0.1"], **options)
    words = [need("docker-compose"), "config", "--format", "json"]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, **options).stdout)


def outside(compose, name, text):
    """`text` with the container's mounted paths replaced by their sources."""
    service = compose["services"][name]
    for volume in service.get("volumes", []):
        if volume["type"] == "bind":
            text = text.replace(volume["target"], volume["source"])
    for secret in service.get("secrets", []):
        text = text.replace(secret["target"], compose["secrets"][secret["source"]]["file"])
    return text


@contextmanager
def nginx(folder, site, port):
    paths = (
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {' '.join(paths)}\n{site} }}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    process = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])

    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(listens, "nginx")
        yield
    finally:
        process.kill()
        process.wait()


def loopback_site(compose, servers, port):
    """The shipped nginx config, with the test's own addresses."""
    path = outside(compose, "proxy", "/etc/nginx/conf.d/default.conf")
    addresses = {f"{name}:7460": server.address for name, server in servers.items()}
    addresses |= {f"{name}:7461": server.http for name, server in servers.items()}
    site = re.sub(r"server (\S+);", lambda m: f"server {addresses[m[1]]};", Path(path).read_text())
    (published,) = compose["services"]["proxy"]["ports"]
    assert f"listen {published['target']} " in site
    site = site.replace(f"listen {published['target']} ", f"listen 127.0.0.1:{port} ")
    return outside(compose, "proxy", site)


@pytest.fixture(scope="module")
def stack(compose, tmp_path_factory):
    folder, services = tmp_path_factory.mktemp("stack"), compose["services"]
    with ExitStack() as running:
        postgres = Postgres(Path(running.enter_context(tempfile.TemporaryDirectory())))
        running.callback(postgres.stop)

        def environment(name):
            return (
                clean_environment()
                | services[name]["environment"]
                | {"PGHOST": str(postgres.folder)}
            )

        def run_psql(name, *words):
            words = [postgres_program("psql"), *(outside(compose, name, word) for word in words)]
            subprocess.run(words, env=environment(name), check=True)

        roles = "/docker-entrypoint-initdb.d/roles.sql"
        run_psql("postgres", "-vON_ERROR_STOP=1", "-f", roles, postgres.url("postgres"))
        servers = {}
        for name in SERVICES:
            flags = [outside(compose, name, word) for word in services[name]["command"]]
            servers[name] = running.enter_context(Server(folder, *flags, env=environment(name)))
        run_psql("grant", *services["grant"]["command"][1:])
        port = free_port()
        running.enter_context(nginx(folder, loopback_site(compose, servers, port), port))
        secrets = {name: Path(secret["file"]) for name, secret in compose["secrets"].items()}
        yield SimpleNamespace(
            address=f"127.0.0.1:{port}",
            servers=servers,
            certificate=secrets["tls-cert"],
            operator=secrets["operator-token"].read_text().strip(),
            metrics=secrets["metrics-token"].read_text().strip(),
            grafana=f"host={postgres.folder} user=grafana dbname=benchwatch",
        )


@pytest.fixture
def operator(stack, tmp_path):
    return Client(
        tmp_path,
        BENCHWATCH_SERVER=stack.address,
        BENCHWATCH_CA_FILE=str(stack.certificate),
        BENCHWATCH_TOKEN=stack.operator,
        BENCHWATCH_PROJECT=tmp_path.name,
    )


def get(stack, url, token):
    status, _, body = answer_of(url, bearer(token), stack.certificate)
    return status, body


def test_all_that_the_file_names_exists(compose):
    for name, service in compose["services"].items():
        assert "." not in service["image"].split(":")[0]
        for volume in service.get("volumes", []):
            assert volume["type"] == "volume" or Path(volume["source"]).exists(), name
    build = compose["services"]["ingestion"]["build"]
    assert Path(build["context"], build["dockerfile"]).exists()
    assert not unknown_flags(entry_point()[1:])
    assert unknown_flags(["--listen-on=x"])
    sources = outside(compose, "grafana", "/etc/grafana/provisioning/datasources/benchwatch.yml")
    needed = set(re.findall(r"\$(\w+)", Path(sources).read_text()))
    assert needed and needed <= set(compose["services"]["grafana"]["environment"])
    config = outside(compose, "prometheus", "/etc/prometheus/prometheus.yml")
    subprocess.run(["promtool", "check", "config", "--syntax-only", config], check=True)


def test_preparing_again_keeps_the_secrets(compose):
    folder = Path(compose["secrets"]["tls-key"]["file"]).parents[1]
    files = [folder / ".env", *folder.glob("secrets/*")]
    before = [path.read_bytes() for path in files]
    subprocess.run([folder / "prepare"], check=True)
    assert [path.read_bytes() for path in files] == before
    assert [(folder / name).stat().st_mode & 0o077 for name in (".env", "secrets")] == [0, 0]


def test_the_main_job_and_its_pages_at_one_address(stack, operator):
    project = operator.environment["BENCHWATCH_PROJECT"]
    token = operator.run("token", "create", "ci", "--rights", "write").stdout.strip()
    as_ci = {"env": {"BENCHWATCH_TOKEN": token}}
    post(operator, levels((15, 100), (15, 150)), **as_ci)
    slow = run_at(30, 300, pull_request={"number": 1, "base_commit": "c29"})
    post(operator, [slow], "--wait", status=1, **as_ci)
    drain(operator)
    assert [f["commit"] for f in operator.json("findings", **as_ci)["findings"]] == ["c15"]

    (incident,) = select(
        stack.grafana, f"SELECT url FROM reporting.incidents WHERE project = '{project}'"
    )
    assert incident["url"].startswith("https://127.0.0.1/")
    page = incident["url"].replace("127.0.0.1", stack.address)
    status, text = get(stack, page, token)
    assert status == 200 and "parse" in text
    assert get(stack, page, None)[0] == 401
    assert get(stack, f"https://{stack.address}/metrics", stack.metrics)[0] == 404
    assert "permission denied" in psql(stack.grafana, "-c", "TABLE tokens").stderr


def test_a_large_result_file_is_posted_and_read_back_as_csv(stack):
    api, log = (
        f"https://{stack.address}/api/v1",
        "".join(f"BenchmarkSum/n={n} 1 5 ns/op\n" for n in range(5000)),
    )
    posted = f"{api}/results?project=posted&commit=c&wait=true"
    for token, status in ((None, 401), (stack.operator, 200)):
        assert answer_of(posted, bearer(token), stack.certificate, data=log.encode())[0] == status
    assert get(stack, f"{api}/history.csv?project=posted", stack.operator)[1].count("\n") == 5001


def test_a_client_needs_tls_trust_and_a_token(stack, operator):
    https = {"BENCHWATCH_SERVER": f"https://{stack.address}", "BENCHWATCH_CA_FILE": ""}
    assert "certificate" in operator.run("runs", env=https, status=3).stderr
    operator.run("runs", env={"BENCHWATCH_SERVER": f"http://{stack.address}"}, status=3)
    assert "token" in operator.run("runs", env={"BENCHWATCH_TOKEN": ""}, status=3).stderr


def test_each_caller_has_a_rate_limit_of_its_own_whoever_it_claims_to_be(stack):
    def statuses(source, count):
        trust = ssl.create_default_context(cafile=stack.certificate)
        options = {"source_address": (source, 0), "context": trust, "timeout": DEADLINE}
        with closing(http.client.HTTPSConnection(stack.address, **options)) as connection:
            for number in range(count):
                connection.request("GET", "/", headers={"X-Real-IP": f"claim{number}"})
                with connection.getresponse() as response:
                    response.read()
                    yield response.status

    assert 429 in statuses("127.0.0.2", 2000)
    assert 429 not in statuses("127.0.0.3", 50)


def test_a_large_run_passes_both_ways(operator):
    noise = random.Random(1)
    trials = [{"samples": [noise.random() for _ in range(15_000)]}]
    measurements = [{"benchmark": f"b{i}", "unit": "s", "trials": trials} for i in range(100)]
    post(operator, [run_at(0, 1) | {"measurements": measurements}])  # 12 MB of samples
    stored = operator.json("runs", operator.json("runs")["runs"][0]["id"])["measurements"]
    assert [m["trials"][0]["samples"] for m in stored] == [trials[0]["samples"]] * 100


def test_every_service_is_reached_with_no_forwarding(stack):
    def grpcurl(*words):
        flags = ["-cacert", stack.certificate, "-H", f"authorization: Bearer {stack.operator}"]
        words = [need("grpcurl"), *flags, stack.address, *words]
        done = subprocess.run(
            words, capture_output=True, text=True, env=clean_environment(), timeout=DEADLINE
        )
        return done.stdout + done.stderr

    def counts(method):
        pattern = rf'^benchwatch_rpc_duration_seconds_count{{method="{method}"}} (\d+)'
        scrapes = (
            get(stack, f"http://{s.http}/metrics", stack.metrics)[1] for s in stack.servers.values()
        )
        return [sum(map(int, re.findall(pattern, text, re.M))) for text in scrapes]

    protos = "".join(path.read_text() for path in ROOT.glob("proto/benchwatch/v1/*.proto"))
    services = re.findall(r"^service (\w+) \{(.*?)^\}", protos, re.M | re.S)
    assert len(services) >= 6
    for service, body in services:
        for_users = [rpc for rpc in body.split("  rpc ")[1:] if "RIGHT_SERVICE" not in rpc]
        method = for_users[-1].partition("(")[0]
        before = counts(method)
        answer = grpcurl(f"benchwatch.v1.{service}/{method}")
        assert answer.startswith("{") or "Code: InvalidArgument" in answer, answer
        assert sum(counts(method)) - sum(before) == 1, service


def test_the_health_service_answers_at_that_address(stack):
    words = ["curl", "--silent", "--http2", "--cacert", stack.certificate, "--data-binary", "@-"]
    words += ["-H", "content-type: application/grpc", "-H", "te: trailers"]
    words += [f"https://{stack.address}/grpc.health.v1.Health/Check"]
    empty, serving = bytes(5), bytes([0, 0, 0, 0, 2, 8, 1])
    done = subprocess.run(words, input=empty, capture_output=True, env=clean_environment())
    assert done.stdout == serving
