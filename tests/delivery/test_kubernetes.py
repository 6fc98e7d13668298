"""The manifests, judged by a real API server. With no node, it runs no pod."""

import json
import re
import secrets
import subprocess

import pytest
import yaml
from deployments import entry_point, unknown_flags
from harness import ROOT, clean_environment, need, wait_for
from loopback import answer_of, bearer, free_port, self_signed

OBJECTS = [
    document
    for path in sorted(ROOT.glob("deploy/kubernetes/*.yaml"))
    for document in yaml.safe_load_all(path.read_text())
]
DEPLOYMENTS = {o["metadata"]["name"]: o for o in OBJECTS if o["kind"] == "Deployment"}


@pytest.fixture
def api(tmp_path):
    """Calls an API server on loopback, and gives the status, the warnings and the body."""
    token, port, store, peer = secrets.token_hex(), free_port(), free_port(), free_port()
    (tmp_path / "users.csv").write_text(f"{token},test,1,system:masters\n")
    certificate, key = self_signed(tmp_path, "server")
    options = {"cwd": tmp_path, "env": clean_environment()}
    store, peer = f"http://127.0.0.1:{store}", f"http://127.0.0.1:{peer}"
    commands = {
        need("etcd"): f"""--unsafe-no-fsync --listen-client-urls={store}
            --advertise-client-urls={store} --listen-peer-urls={peer}
            --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}""",
        need("kube-apiserver"): f"""--etcd-servers={store} --secure-port={port}
            --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none
            --tls-cert-file={certificate.name} --tls-private-key-file={key.name}
            --token-auth-file=users.csv
            --service-account-key-file={certificate.name}
            --service-account-signing-key-file={key.name}
            --service-account-issuer=test --service-cluster-ip-range=10.0.0.0/24""",
    }
    processes = [subprocess.Popen([p, *flags.split()], **options) for p, flags in commands.items()]

    def call(path, body=None):
        status, headers, text = answer_of(
            f"https://127.0.0.1:{port}/{path}",
            bearer(token) | {"Content-Type": "application/json"},
            certificate,
            data=body and json.dumps(body).encode(),
        )
        return status, headers["Warning"], text

    def ready():
        assert all(process.poll() is None for process in processes)
        try:
            return call("readyz")[0] == 200
        except OSError:
            return False

    try:
        wait_for(ready, "the API server")
        yield call
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_api_server_takes_them_under_its_strictest_pod_security(api):
    def create(document):
        version, kind = document["apiVersion"], document["kind"].lower()
        group = "api" if version == "v1" else "apis"
        query = "dryRun=All&fieldValidation=Strict"
        return api(f"{group}/{version}/namespaces/benchwatch/{kind}s?{query}", document)

    labels = {"pod-security.kubernetes.io/warn": "restricted"}
    assert (
        api("api/v1/namespaces", {"metadata": {"name": "benchwatch", "labels": labels}})[0] == 201
    )
    for document in OBJECTS:
        status, warnings, body = create(document)
        assert (status, warnings) == (201, None), body

    def spoiled(right, wrong):
        return create(json.loads(json.dumps(DEPLOYMENTS["ingestion"]).replace(right, wrong)))

    assert "unknown field" in spoiled("readinessProbe", "readyProbe")[2]
    assert "PodSecurity" in spoiled('"runAsNonRoot": true', '"runAsNonRoot": false')[1]


def test_each_service_has_replicas_probes_and_flags_that_exist():
    for name in ("ingestion", "statistics", "alerting"):
        spec = DEPLOYMENTS[name]["spec"]
        (container,) = spec["template"]["spec"]["containers"]
        assert spec["replicas"] >= 2
        assert {"startupProbe", "readinessProbe", "livenessProbe"} <= set(container)
        assert f"--services={name}" in container["args"]
        assert not unknown_flags(container["args"])
        for port in container["ports"]:
            assert any(word.endswith(f":{port['containerPort']}") for word in entry_point())


def test_the_proxys_upstreams_are_services_that_select_pods():
    offered = set()
    for service in (o for o in OBJECTS if o["kind"] == "Service"):
        name = service["metadata"]["name"]
        pod = DEPLOYMENTS[name]["spec"]["template"]
        assert service["spec"]["selector"] == pod["metadata"]["labels"]
        for port in service["spec"]["ports"]:
            assert port["targetPort"] in [p["name"] for p in pod["spec"]["containers"][0]["ports"]]
            offered.add(f"{name}:{port['port']}")
    wanted = re.findall(r"server (\S+);", (ROOT / "deploy/nginx/benchwatch.conf").read_text())
    assert wanted and set(wanted) <= offered
