"""The dashboards' JSON and their provisioning. test_views and test_prometheus run the queries."""

import subprocess
from pathlib import Path

import pytest
import yaml
from harness import need
from reporting import DASHBOARDS, GRAFANA

pytestmark = pytest.mark.outside
CHECKER = Path(__file__).with_name("grafana")
MISTAKES = {
    "gridPosition": '"gridPos"',
    "absolutely": '"absolute"',
    "barz": '"bars"',
    "timeserie": '"timeseries"',
    "colourMode": '"colorMode"',
}


def test_grafanas_schema_takes_the_dashboards_and_refuses_mistakes(tmp_path):
    install = [need("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run(install, cwd=CHECKER, check=True, capture_output=True)
    overview = (GRAFANA / "dashboards/overview.json").read_text()
    for wrong, right in MISTAKES.items():
        (tmp_path / f"{wrong}.json").write_text(overview.replace(right, f'"{wrong}"', 1))
    files = [*GRAFANA.glob("dashboards/*.json"), *tmp_path.glob("*.json")]
    done = subprocess.run(
        [need("node"), CHECKER / "check.mjs", *files], capture_output=True, text=True
    )
    refused = {Path(line.split(":")[0]).stem for line in done.stdout.splitlines()}
    assert (refused, done.returncode) == (set(MISTAKES), 1), done.stdout + done.stderr


def test_the_dashboards_use_just_the_provisioned_data_sources():
    sources = yaml.safe_load((GRAFANA / "provisioning/datasources/benchwatch.yml").read_text())
    used = {
        (part["datasource"]["type"], part["datasource"]["uid"])
        for board in DASHBOARDS.values()
        for part in board["panels"] + board["templating"]["list"] + board["annotations"]["list"]
    }
    assert used == {(source["type"], source["uid"]) for source in sources["datasources"]}
