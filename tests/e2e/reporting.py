"""Reads the SQL views and the shipped dashboards as Grafana would."""

import csv
import io
import json
import re
import subprocess

from harness import DEADLINE, ROOT, clean_environment
from posting import run_at
from servers import postgres_program

GRAFANA = ROOT / "deploy/grafana"
DASHBOARDS = {p.stem: json.loads(p.read_text()) for p in sorted(GRAFANA.glob("dashboards/*.json"))}
ODD_NAME = 'it\'s "odd" \\ & 100% $__timeFilter(é)'


def psql(url, *words):
    return subprocess.run(
        [postgres_program("psql"), "-Xq", "--csv", *words, url],
        capture_output=True,
        encoding="utf-8",
        env=clean_environment() | {"PGCLIENTENCODING": "UTF8", "PGTZ": "UTC"},
        timeout=DEADLINE,
    )


def select(url, statement):
    """The rows as dictionaries of text. NULL is empty."""
    done = psql(url, "-c", statement)
    assert done.returncode == 0, f"{done.stderr}\n{statement}"
    return list(csv.DictReader(io.StringIO(done.stdout)))


def admit(owner_url, role):
    done = psql(owner_url, "-v", f"role={role}", "-f", GRAFANA / "grant.sql")
    assert (done.returncode, done.stderr) == (0, "")


def fill_in(query, variables):
    """Grafana's macro and its format `sqlstring`, for a range that holds all test data."""

    def literals(match):
        value = variables[match[1]]
        values = value if isinstance(value, list) else [value]
        return ",".join("'" + v.replace("'", "''").replace('"', '\\"') + "'" for v in values)

    query = re.sub(r"\$__timeFilter\((\w+)\)", r"\1 BETWEEN '2020-01-01Z' AND now()", query)
    query = re.sub(r"\$\{(\w+):sqlstring\}", literals, query)
    assert "$" not in query, query
    return query


def choose_variables(url, dashboard, **wanted):
    """Runs the variables' queries in order. Each takes the wanted text, else Grafana's default."""
    chosen = {}
    for variable in dashboard["templating"]["list"]:
        rows = [list(row.values()) for row in select(url, fill_in(variable["query"], chosen))]
        options = {row[0]: row[-1] for row in rows}
        name, values = variable["name"], list(options.values())
        default = values if variable.get("includeAll") else values[0]
        chosen[name] = options[wanted[name]] if name in wanted else default
    return chosen


def targets(dashboard, uid):
    """(title, target) of each panel's and annotation's queries to that data source."""
    parts = dashboard["panels"] + dashboard["annotations"]["list"]
    return [
        (part.get("title") or part["name"], target)
        for part in parts
        if part["datasource"]["uid"] == uid
        for target in part.get("targets") or [part["target"]]
    ]


def sample_history():
    """`parse` slows at c15 in two environments, ODD_NAME gains at c22, `link` fails at c29."""
    runs = []
    for environment in ("lab", "o'brien"):
        for index in range(30):
            run = run_at(index, 100 if index < 15 else 150, environment=environment)
            wobble = run["measurements"][0]["value"] / (100 if index < 15 else 150)
            run["measurements"] += [
                {
                    "suite": "a/b",
                    "benchmark": ODD_NAME,
                    "parameters": {"size": "1,2", "Mode": 'x"\\y'},
                    "metric": "wall",
                    "unit": "s",
                    "value": (4 if index < 22 else 2) * wobble,
                },
                {"benchmark": "link", "unit": "B", "value": 1000},
            ]
            if index == 29:
                run["measurements"][2] = {
                    "benchmark": "link",
                    "unit": "B",
                    "status": "STATUS_FAILED",
                }
            runs.append(run)
    return runs
