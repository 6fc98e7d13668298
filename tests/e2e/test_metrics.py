"""The gauges whose labels users name."""

import re
import time

from posting import levels, post, run_at
from servers import Server, drain


def samples(server, metric):
    """The metric's values by their labels, as written."""
    found = re.findall(rf"^benchwatch_{metric}\{{(.*)\}} (\S+)$", server.get("/metrics"), re.M)
    return {labels: float(value) for labels, value in found}


def test_open_incidents_tell_triaged_from_untriaged(postgres, tmp_path):
    with Server(tmp_path, "--database", postgres.new_database()) as server:
        client = server.client(tmp_path)
        post(client, levels((15, 100), (10, 150), (10, 220)))
        drain(client)
        labels = 'branch="main",imported="false",project="demo",triage="{}"'.format
        assert samples(server, "open_incidents") == {labels("untriaged"): 2}
        client.run("triage", "accept", "1", "--author", "release-team", "--reason", "more checks")
        assert samples(server, "open_incidents") == {labels("untriaged"): 1, labels("accepted"): 1}


def test_invented_environments_are_capped_and_crowd_out_no_real_one(postgres, tmp_path):
    url = postgres.new_database()
    with Server(tmp_path, "--database", url, "--services", "ingestion") as server:
        before = int(time.time())
        post(server.client(tmp_path), levels((2, 100)))
        post(server.client(tmp_path), [run_at(1, 1, environment=f"job-{i}") for i in range(120)])
        post(server.client(tmp_path, "other"), [run_at(0, 1, environment='a"b\\c')])
        times = samples(server, "last_run_timestamp_seconds")
        assert len(times) == 100 + 1
        assert before <= times['environment="lab",project="demo"'] <= time.time()
        assert r'environment="a\"b\\c",project="other"' in times
        assert samples(server, "omitted_label_sets") == {
            'metric="benchwatch_last_run_timestamp_seconds"': 21,
            'metric="benchwatch_open_incidents"': 0,
        }
        postgres.sql(url, "UPDATE runs SET receive_time = now() - interval '31 days'")
        assert samples(server, "last_run_timestamp_seconds") == {}


def test_many_projects_share_the_overall_cap(postgres, tmp_path):
    url = postgres.new_database()
    with Server(tmp_path, "--database", url, "--services", "ingestion") as server:
        runs = [run_at(0, 1, environment=f"job-{i}") for i in range(100)]
        for project in range(21):
            post(server.client(tmp_path, f"busy{project}"), runs)
        post(server.client(tmp_path, "quiet"), runs[:1])
        times = samples(server, "last_run_timestamp_seconds")
        assert len(times) == 2000 and 'environment="job-0",project="quiet"' in times
