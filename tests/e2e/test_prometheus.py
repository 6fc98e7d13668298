"""The shipped scrape config and rules, with the real Prometheus and Alertmanager."""

import json
import re
import shutil
import subprocess
import urllib.parse
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import yaml
from harness import ROOT, clean_environment, wait_for
from loopback import bearer, read_url
from posting import levels, post
from reporting import DASHBOARDS, targets
from servers import Server, drain
from stand_ins import Webhook

pytestmark = pytest.mark.outside
SHIPPED = ROOT / "deploy/prometheus"
RULE_TESTS = Path(__file__).with_name("prometheus_rules_test.yml")
OPERATOR, METRICS = "operator-" + "0" * 20, "metrics-" + "1" * 20


def promtool(*words, stdin=None):
    done = subprocess.run(["promtool", *words], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def serving(folder, ready, program, *flags):
    """Runs one of Prometheus's programs until its log says `ready`, and gives its address."""
    path = folder / f"{program}.log"
    with path.open("w") as log:
        words = [program, "--web.listen-address=127.0.0.1:0", *flags]
        process = subprocess.Popen(words, cwd=folder, stderr=log, env=clean_environment())

    def address():
        text = path.read_text()
        assert process.poll() is None, text
        return ready in text and re.search(r'"Listening on" address=(\S+)', text)

    try:
        yield wait_for(address, program)[1]
    finally:
        process.kill()
        process.wait()


def write_configs(folder, server, alertmanager):
    """The shipped files, with the test's addresses and shorter intervals."""
    config = yaml.safe_load((SHIPPED / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    (job,), (receiver,) = config["scrape_configs"], config["alerting"]["alertmanagers"]
    job["static_configs"] = [{"targets": [server.http]}]
    receiver["static_configs"] = [{"targets": [alertmanager]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    shutil.copy(SHIPPED / "rules.yml", folder)


def test_promtool_passes_the_config_and_sees_every_rule_fire():
    promtool("check", "config", "--syntax-only", SHIPPED / "prometheus.yml")
    promtool("test", "rules", RULE_TESTS)
    rules = re.findall(r"alert: (\w+)", (SHIPPED / "rules.yml").read_text())
    assert set(rules) == set(re.findall(r'alertname="(\w+)"', RULE_TESTS.read_text()))


def test_a_regression_reaches_alertmanager_and_every_panel_has_data(postgres, tmp_path):
    with ExitStack() as stack:
        start = stack.enter_context
        team, on_call = start(Webhook(failures=[500])), start(Webhook())
        (tmp_path / "metrics-token").write_text(METRICS + "\n")
        (tmp_path / "benchwatchd.toml").write_text(team.notify_table())
        flags = ["--database", postgres.new_database(), "--config", tmp_path / "benchwatchd.toml"]
        flags += ["--metrics-token-file", tmp_path / "metrics-token"]
        server = start(Server(tmp_path, *flags, env={"BENCHWATCH_OPERATOR_TOKEN": OPERATOR}))
        routing = {
            "route": {"receiver": "on-call", "group_wait": "0s", "group_by": ["alertname"]},
            "receivers": [{"name": "on-call", "webhook_configs": [{"url": on_call.url}]}],
        }
        (tmp_path / "routing.yml").write_text(yaml.safe_dump(routing))
        flags = ["--config.file=routing.yml", "--storage.path=alerts", "--cluster.listen-address="]
        alertmanager = start(serving(tmp_path, "Listening", "prometheus-alertmanager", *flags))
        write_configs(tmp_path, server, alertmanager)
        flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=samples"]
        flags += ["--rules.alert.resend-delay=1s"]
        prometheus = start(serving(tmp_path, "ready to receive", "prometheus", *flags))

        client = server.client(tmp_path)
        client.environment["BENCHWATCH_TOKEN"] = OPERATOR
        post(client, levels((15, 100), (10, 150)))
        client.run("findings", "--branch", "unknown", status=(2, 3))
        drain(client)

        def regressions():
            alerts = [alert for body in on_call.accepted for alert in body["alerts"]]
            return [a for a in alerts if a["labels"]["alertname"].endswith("Regression")]

        alert = wait_for(regressions, "the alert")[0]
        assert alert["annotations"]["summary"] == "demo has regressed on main."

        for title, target in targets(DASHBOARDS["health"], "benchwatch-metrics"):
            query = urllib.parse.quote(target["expr"].replace("$__rate_interval", "1m"))
            url = f"http://{prometheus}/api/v1/query?query={query}"
            wait_for(lambda url=url: json.loads(read_url(url))["data"]["result"], title)

        scraped = server.get("/metrics", bearer(METRICS))
        promtool("check", "metrics", stdin=scraped)
        for name in re.findall(r"benchwatch_\w+", (SHIPPED / "rules.yml").read_text()):
            assert f"\n{name}" in scraped
        documented = re.findall(
            r"^\| `([a-z_]+)` \|", (ROOT / "docs/monitoring.md").read_text(), re.M
        )
        assert set(documented) == set(re.findall(r"# TYPE benchwatch_(\w+)", scraped))
