"""Profiles are attached to runs and stored, and a regression's report names the function."""

import json
import subprocess

from harness import DEADLINE, wait_for
from http_api import go_log, post_results, project_of, send
from manual import Page
from pages import Document, fetch
from posting import post, run_at, write_runs
from profiles import GUILTY, folded, profiled, profiled_history, profiled_pull
from pulls import named, pull_run
from servers import Server, drain
from whole_project import exported

HOSTILE = "<img src=x onerror=alert(1)> `@all` a|b"


def blamed(report):
    (row,) = report["rows"]
    return [(each["name"], each["caller"]) for each in row["attribution"]["functions"]]


def profiles_of(client, run_id):
    return client.json("runs", run_id).get("profiles", [])


def write_side(folder, level, guilty=GUILTY, name="perf.folded"):
    folder.mkdir(exist_ok=True)
    (folder / "results.txt").write_text(go_log(*((level + i / 10) * 1e6 for i in range(6))))
    (folder / name).write_text(folded(level, guilty))


def test_the_manuals_example(client):
    with Page("profiles.md", client) as page:
        page.run_next()
        page.blocks.clear()


def test_a_pull_request_is_explained_by_its_bases_profile(store):
    store.post(profiled_history())
    report = store.judge(profiled_pull(), status=1)
    assert blamed(report) == [(GUILTY, "Parse")]
    (row,) = report["rows"]
    assert abs(row["attribution"]["added"] - (row["head"]["value"] - row["base"]["value"])) < 1e-9
    assert not row["attribution"]["frames"]

    for number, run in enumerate((pull_run("a", 300), profiled(pull_run("b", 150), 300))):
        run["pull_request"]["number"] = 8 + number
        assert "attribution" not in store.judge(run)["rows"][0]


def test_a_paired_run_holds_both_sides(store):
    trials = [[{"value": level + i % 3} for i in range(30)] for level in (100, 150)]
    measurement = {"benchmark": "parse", "unit": "ms", "base_trials": trials[0]}
    run = run_at(1, 0, paired_base="c0") | {"measurements": [measurement | {"trials": trials[1]}]}
    (base,), (head,) = (profiled(run, level)["profiles"] for level in (100, 150))
    report = store.judge(run | {"profiles": [base | {"of_base": True}, head]}, status=1)
    assert blamed(report) == [(GUILTY, "Parse")]


def test_names_stay_text_in_every_report(client):
    for side, level in (("base", 100), ("head", 150)):
        write_side(client.folder / side, level, HOSTILE)
    words = ("compare", "base", "head")
    assert f"is in `{HOSTILE}`, called from `Parse`." in client.run(*words, status=1).stdout
    client.run("report", "base", "head", "--out", "report.html")
    page = Document((client.folder / "report.html").read_text())
    assert page.drawings("Differential flame graph") and HOSTILE in page.text
    assert not {"img", "script"} & {tag for tag, _ in page.elements}


def test_a_profile_follows_its_benchmarks_name_and_hides_secrets(client):
    secret = "Ky2-asdfghjkl-made-up"
    write_side(client.folder, 100, f"load_{secret}", name="BenchmarkParse.folded")
    flags = ("--commit", "c", "--dry-run", "--suite", "s", "--param", "cc=gcc", "--name", "parse")
    files = ("results.txt", "BenchmarkParse.folded")
    (run,) = client.json("submit", *files, *flags, env={"AWS_SECRET_ACCESS_KEY": secret})["runs"]
    (profile,), (measurement,) = run["profiles"], run["measurements"]
    assert all(profile[key] == measurement[key] for key in ("suite", "benchmark", "parameters"))
    assert "load_***" in profile["functions"]
    assert "10,000 samples" in client.run("parse", files[1]).stdout
    assert "holds no results" in client.run("submit", files[1], *flags, status=2).stderr


def test_curl_sends_results_and_profile_as_a_form(server, online):
    def report(level, query):
        write_side(online.folder, level)
        url = f"http://{server.http}/api/v1/results?project={project_of(online)}&wait=1&{query}"
        words = ["curl", "-sS", "-Ffile=@results.txt", "-Ffile=@perf.folded", url]
        options = {"cwd": online.folder, "env": online.environment, "timeout": DEADLINE}
        return json.loads(subprocess.check_output(words, **options))["comparison"]

    report(100, "commit=a")
    assert blamed(report(150, "commit=b&pr=1&base_commit=a")) == [(GUILTY, "Parse")]
    status, answer = post_results(server, folded(100), commit="a", dry_run=1)
    assert status == 400 and "curl -F" in answer["error"]["message"]
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    status, answer = send(server, "v1/results?commit=a", "--b\r\n\r\ncut off", headers=form)
    assert status == 400 and "not a whole" in answer["error"]["message"]


def test_pages_draw_flame_graphs(server, online):
    post(online, [*profiled_history(), profiled_pull()])
    drain(online)
    project = project_of(online)
    incident = fetch(server, f"project?project={project}").links("incident")[0]
    history = write_runs(online.folder / "runs.json", profiled_history())
    online.run("report", history, "--out", "history.html")
    for page in (
        fetch(server, f"comparison?project={project}&pr=7"),
        fetch(server, incident),
        Document((online.folder / "history.html").read_text()),
    ):
        assert f"is in {GUILTY} , called from Parse" in page.text
        assert page.drawings("Differential flame graph")


def test_a_damaged_profile_is_refused(online):
    run = profiled(run_at(0, 100), 100)
    run["profiles"][0]["node_functions"][0] = 99
    assert "profile 1: a node has no function" in post(online, [run], status=2).stderr


def test_profiles_are_exported_renamed_deleted_and_dropped(postgres, tmp_path):
    url = postgres.new_database()
    plain = [named(run_at(i, 100), ["parse", "other"]) for i in range(3)]
    with Server(tmp_path, "--database", url) as server:
        client, copy = server.client(tmp_path), server.client(tmp_path, "copy")
        post(client, plain)
        # Runs that are sent again bring the profiles that they lacked.
        names = ("parse", "other", "")
        post(client, [profiled(plain[i], 100, benchmark=name) for i, name in enumerate(names)])
        client.run("rename", "environment", "lab", "new")
        assert [len(profiles_of(client, run_id)) for run_id in (1, 2, 3)] == [1, 1, 1]
        drain(client)
        client.run("export", "all.jsonl")
        copy.run("import", "all.jsonl")
        assert exported(copy) == exported(client) and GUILTY in str(exported(copy))
        copy.run("delete", "project", "copy", "--yes")
        client.run("delete", "series", "other", "--yes")
        assert (
            postgres.sql(url, "SELECT array_agg(run_id ORDER BY run_id) FROM profiles") == "{1,3}"
        )

    postgres.sql(url, "UPDATE runs SET receive_time = now() - interval '9 days' WHERE id = 1")
    (tmp_path / "keep.toml").write_text("[retention]\nprofile_days = 7\n")
    with Server(tmp_path, "--database", url, "--config", tmp_path / "keep.toml") as server:
        wait_for(lambda: server.logged("retention applied"), "retention")
        client = server.client(tmp_path)
        assert [len(profiles_of(client, run_id)) for run_id in (1, 3)] == [0, 1]
        client.run("delete", "run", 3, "--yes")
    assert postgres.sql(url, "SELECT count(*) FROM profiles") == "0"
