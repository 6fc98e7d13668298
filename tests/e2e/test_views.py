"""The SQL views, the role that reads them, and the dashboards' queries of them."""

import re
import socket
import subprocess
from itertools import count
from types import SimpleNamespace

import pytest
from harness import DEADLINE, ROOT, clean_environment
from loopback import free_port
from posting import levels, post, run_at
from reporting import (
    DASHBOARDS,
    ODD_NAME,
    admit,
    choose_variables,
    fill_in,
    psql,
    sample_history,
    select,
    targets,
)
from servers import ANY_PORTS, DAEMON, Server, drain

PAGES = "https://bench.example.invalid/"
_projects = count(1)


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    """As at a provider: the server's user owns its database, and cannot create roles."""
    folder = tmp_path_factory.mktemp("views")
    name = folder.name
    for statement in (
        f"CREATE ROLE {name} LOGIN NOCREATEROLE",
        f"CREATE ROLE {name}_reader LOGIN",
        f"CREATE DATABASE {name} OWNER {name}",
    ):
        postgres.sql(postgres.url("postgres"), statement)
    owner = postgres.url(name).replace("test@", f"{name}@")
    reader = postgres.url(name).replace("test@", f"{name}_reader@")
    with Server(folder, "--database", owner, "--public-url", PAGES) as server:
        admit(owner, f"{name}_reader")
        client = server.client(folder)
        post(client, sample_history())
        post(client, [run_at(30, 900, pull_request={"number": 7, "base_commit": "c29"})])
        drain(client)
        yield SimpleNamespace(server=server, owner=owner, reader=reader)


@pytest.fixture
def slowed(site, tmp_path):
    """A project of its own with one open incident, and a reader of its rows of a view."""
    project = f"team/slowed{next(_projects)}"
    client = site.server.client(tmp_path, project)
    post(client, levels((15, 100), (10, 150)))
    drain(client)

    def rows(columns, view):
        query = f"SELECT {columns} FROM reporting.{view} WHERE project = '{project}'"
        return [tuple(row.values()) for row in select(site.reader, query)]

    return client, rows


def panel_rows(site, name, **wanted):
    dashboard = DASHBOARDS[name]
    variables = choose_variables(site.reader, dashboard, project="demo", **wanted)
    return {
        title: select(site.reader, fill_in(target["rawSql"], variables))
        for title, target in targets(dashboard, "benchwatch-views")
    }


def test_the_overview(site):
    shown = panel_rows(site, "overview")
    assert all(shown.values())
    assert shown["Measured commits"] == [{"count": "30"}]
    assert shown["Untriaged incidents"] == [{"count": "1"}]
    assert shown["Triaged incidents"] == [{"count": "0"}]
    (incident,) = (row for row in shown["Open incidents"] if row["state"] == "open")
    assert (incident["commit"], incident["environments"]) == ("c15", "lab, o'brien")
    assert incident["url"] == f"{PAGES}incident?project=demo&id={incident['incident']}&branch=main"
    assert {row["environment"]: row["runs"] for row in shown["Environments"]} == {
        "lab": "31",
        "o'brien": "30",
    }


def test_a_history_has_its_findings_as_annotations_and_no_pull_requests(site):
    shown = panel_rows(site, "history", benchmark="parse [s]")
    points = shown["${benchmark:text}"]
    assert {point["metric"] for point in points} == {"lab on main", "o'brien on main"}
    assert [round(float(point["value"]), 2) for point in points] == [0.1] * 30 + [0.15] * 30
    assert len(shown["Regressions"]) == len(shown["Findings"]) == 2
    for mark in shown["Regressions"]:
        assert re.fullmatch(r"step (49|50)\.\d% at c15", mark["text"])
        assert mark["time"] == points[30]["time"]
    assert not shown["Improvements and other changes"]


def test_any_name_can_be_chosen_and_linked_to(site):
    name = f'a/b/{ODD_NAME} {{Mode=x"\\y,size=1,2}} wall [s]'
    shown = panel_rows(site, "history", benchmark=name, environment="lab")
    assert len(shown["${benchmark:text}"]) == 30
    assert len(shown["Improvements and other changes"]) == 1
    link = (
        f"{PAGES}series?project=demo&benchmark=it%27s%20%22odd%22%20%5C%20%26%20100%25%20"
        "%24__timeFilter%28%C3%A9%29&suite=a%2Fb&metric=wall&environment=lab"
        "&param=Mode%3Dx%22%5Cy&param=size%3D1%2C2&branch=main"
    )
    assert {row["url"] for row in shown["Findings"] + shown["Newest runs"]} == {link}


def test_every_link_opens_a_page(site):
    for view in ("projects", "series", "findings", "incidents"):
        rows = select(site.reader, f"SELECT url FROM reporting.{view} WHERE project = 'demo'")
        assert rows
        for row in rows:
            assert "<html" in site.server.get("/" + row["url"].removeprefix(PAGES))


def test_a_failure_is_no_zero(site):
    newest = panel_rows(site, "history", benchmark="link [B]")["Newest runs"][0]
    assert (newest["status"], newest["value"]) == ("failed", "")


def test_the_slowest_and_the_fastest_growing(site):
    slowest, growing = panel_rows(site, "top").values()
    assert [round(float(row["latest"]), 2) for row in slowest] == pytest.approx([2, 0.15], 0.01)
    assert [row["name"] for row in growing] == ["parse"]
    assert float(growing[0]["change"]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("name", ["overview", "top"])
def test_a_link_may_bring_several_branches_and_environments(site, name):
    dashboard = DASHBOARDS[name]
    one = choose_variables(site.reader, dashboard, project="demo")
    several = one | {key: [one[key], "other"] for key in ("branch", "environment") if key in one}
    queries = [variable["query"] for variable in dashboard["templating"]["list"]]
    queries += [target["rawSql"] for _, target in targets(dashboard, "benchwatch-views")]
    for query in queries:
        rows = select(site.reader, fill_in(query, several))
        assert len(rows) == len(select(site.reader, fill_in(query, one)))


def test_panels_return_the_columns_that_their_links_and_formats_name(site):
    for name in ("overview", "history", "top"):
        wanted = {"benchmark": "parse [s]"} if name == "history" else {}
        shown = panel_rows(site, name, **wanted)
        for panel in DASHBOARDS[name]["panels"]:
            overrides = panel["fieldConfig"]["overrides"]
            named = {override["matcher"]["options"] for override in overrides}
            named |= set(re.findall(r"__data\.fields\.(\w+)", str(overrides)))
            assert named <= set(shown[panel["title"]][0]), panel["title"]


def test_the_manual_lists_every_column_of_every_view(site):
    manual = (ROOT / "docs/grafana.md").read_text()
    documented = {
        (view, column)
        for view, columns in re.findall(r"^\| `reporting\.(\w+)` \|.*\|(.*)\|$", manual, re.M)
        for column in re.findall(r"`(\w+)`", columns)
    }
    query = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema"
    stored = select(site.reader, f"{query} = 'reporting'")
    assert documented == {tuple(row.values()) for row in stored}


def test_the_role_reads_no_table_and_writes_nothing(site):
    query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    tables = [row["tablename"] for row in select(site.owner, query)]
    assert {"tokens", "replicas", "outbox"} <= set(tables)
    for statement in (
        *(f"SELECT 1 FROM {table}" for table in tables),
        "UPDATE reporting.projects SET is_public = true",
        "CREATE TABLE reporting.mine ()",
        "CREATE TABLE public.mine ()",
        "CREATE TEMPORARY TABLE mine ()",
        "CREATE SCHEMA mine",
    ):
        assert "permission denied" in psql(site.reader, "-c", statement).stderr, statement
    query = "SELECT table_name FROM information_schema.view_table_usage"
    behind_views = {row["table_name"] for row in select(site.owner, query)}
    assert "measurements" in behind_views and not behind_views & {"tokens", "replicas", "outbox"}


def test_the_role_reads_views_that_an_upgrade_adds(site):
    select(site.owner, "CREATE VIEW reporting.later AS SELECT 1 AS one")
    try:
        assert select(site.reader, "TABLE reporting.later") == [{"one": "1"}]
    finally:
        select(site.owner, "DROP VIEW reporting.later")


def test_incidents_follow_triage_and_recovery(slowed):
    client, rows = slowed
    assert rows("state, triage, bug", "incidents") == [("open", "untriaged", "")]
    for words, triage in (
        (["acknowledge", "1"], ("acknowledged", "")),
        (["link", "1", "--bug", "B-12"], ("acknowledged", "B-12")),
        (["noise", "1"], ("noise", "B-12")),
        (["reopen", "1"], ("untriaged", "B-12")),
        (["accept", "1"], ("accepted", "B-12")),
    ):
        client.run("triage", *words, "--author", "release-team", "--reason", "looked at it")
        assert rows("triage, bug", "incidents") == [triage]
    post(client, levels((10, 100), start=25))
    drain(client)
    assert rows("state, triage", "incidents") == [("recovered", "accepted")]
    assert ("regression", "t") in rows("effect, recovered", "findings")


def test_an_incident_takes_over_the_triage_of_one_that_was_merged_into_it(site, slowed):
    client, rows = slowed
    post(client, levels((10, 220), start=25))
    drain(client)
    client.run("triage", "acknowledge", "2", "--author", "release-team")
    assert dict(rows("incident_id, triage", "incidents")) == {"1": "untriaged", "2": "acknowledged"}
    project = f"SELECT id FROM projects WHERE name = '{client.environment['BENCHWATCH_PROJECT']}'"
    select(
        site.owner,
        f"UPDATE incidents SET merged_into = 1 WHERE id = 2 AND project_id = ({project})",
    )
    assert dict(rows("incident_id, triage", "incidents"))["1"] == "acknowledged"


def test_an_excluded_run_leaves_the_history_until_it_is_restored(slowed):
    client, rows = slowed
    run = dict(rows("commit, run_id", "runs"))["c3"]
    client.run("runs", "exclude", run, "--author", "release-team", "--reason", "a busy machine")
    assert ("c3", "t", "f") in rows("commit, excluded, in_history", "runs")
    assert sorted(rows("commit", "history")) == sorted((f"c{i}",) for i in range(25) if i != 3)
    client.run("runs", "restore", run)
    assert len(rows("commit", "history")) == 25


def test_a_history_follows_its_new_name(slowed):
    client, rows = slowed
    (client.folder / "benchwatch.toml").write_text('[[rename]]\nfrom = "parse"\nto = "read"\n')
    client.run("apply", "benchwatch.toml")
    renamed = [{"benchmark": "read", "unit": "ms", "value": 150}]
    post(client, [run_at(25, 150, measurements=renamed)])
    drain(client)
    history = rows("name, benchmark_key", "history")
    assert len(history) == 26 and history[0][0] == "read"
    assert set(history) == set(rows("name, benchmark_key", "findings")) == {history[0]}


def test_grafana_reaches_the_embedded_database_with_a_password(tmp_path):
    data, port = tmp_path / "data", free_port()
    flags = ("--data-dir", data, "--database-port", port)
    owner = f"host={data}/postgres user=benchwatch dbname=postgres"
    tcp = f"host=127.0.0.1 port={port} dbname=postgres"
    with Server(tmp_path, *flags) as server:
        post(server.client(tmp_path), levels((3, 100)))
        select(owner, "CREATE ROLE grafana LOGIN PASSWORD 'sesame'")
        admit(owner, "grafana")
        server.kill()
    with Server(tmp_path, *flags):
        reader = f"{tcp} user=grafana password=sesame"
        assert len(select(reader, "TABLE reporting.history")) == 3
        assert "permission denied" in psql(reader, "-c", "TABLE tokens").stderr
        for login in ("user=grafana password=wrong", "user=benchwatch password=sesame"):
            assert "authentication failed" in psql(f"{tcp} {login}", "-c", "SELECT").stderr
    with Server(tmp_path, "--data-dir", data):
        assert select(owner, "SELECT current_setting('listen_addresses') = '' AS closed") == [
            {"closed": "t"}
        ]


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--database-port", "70000"], 2, "--database-port"),
        (["--database-port", "{taken}", "--database", "host={data}"], 2, "leave it out"),
        (["--database-port", "{taken}", "--data-dir", "{data}"], 1, "Address already in use"),
    ],
)
def test_a_database_port_that_cannot_work_is_refused(tmp_path, flags, status, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = [flag.format(taken=taken.getsockname()[1], data=tmp_path) for flag in flags]
        done = subprocess.run(
            [DAEMON, *ANY_PORTS, *words],
            capture_output=True,
            text=True,
            env=clean_environment(),
            timeout=DEADLINE,
        )
    assert done.returncode == status and cause in done.stderr, done.stderr
