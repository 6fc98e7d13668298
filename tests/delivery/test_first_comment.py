"""docs/setup.md, from the package to comments on a real Gitea."""

import hashlib
import re
import subprocess

import pytest
from harness import BUILD, ROOT, clean_environment, git, need, wait_for
from loopback import free_port
from manual import BLOCK
from runner import Runner
from terminal import converse

WORKFLOW = ".gitea/workflows/benchwatch.yml"
BENCH = """#!/bin/sh
echo benchmark,value,unit
for i in 0 1 2 3 4 5 6 7 8 9; do echo "parse,{}.0$i,ms"; done
"""
# They keep the package in the folder $ROOT, and its server on ports of its own.
STAND_INS = {
    "sudo": 'exec "$@"',
    "apt-get": """
        dpkg-deb --extract "$3" "$ROOT"
        sed -i "s|^data_dir = .*|$SETTINGS|" "$ROOT/etc/benchwatch/benchwatchd.toml"
        systemctl restart benchwatchd""",
    "systemctl": """
        unit=$ROOT/usr/lib/systemd/system/benchwatchd.service
        command=$(sed -n "/^ExecStart=/{s/^ExecStart=/ /; s| /| $ROOT/|gp}" "$unit")
        # The server holds this lock for as long as it runs.
        exec 9>"$ROOT/lock"
        case $1 in
          show) echo "ExecStart={ argv[]=$command ; }" ;;
          is-active) ! flock -n 9 ;;
          stop | restart)
            flock -n 9 || { kill "$(cat "$ROOT/pid")" && flock 9; }
            [ "$1" = restart ] || exit 0
            nohup $command </dev/null >>"$ROOT/log" 2>&1 &
            echo $! >"$ROOT/pid"
            until tail -n 1 "$ROOT/log" | grep -q '"serving"'; do kill -0 $! && sleep 0.05; done ;;
        esac""",
}


class Machine:
    """Runs the page's commands, with this test's names in place of its examples."""

    def __init__(self, folder, forge):
        self.folder, self.root, self.port = folder, folder / "root", free_port()
        (folder / "bin").mkdir()
        self.root.mkdir()
        for name, script in STAND_INS.items():
            (folder / "bin" / name).write_text(f"#!/bin/sh -e\n{script}\n")
            (folder / "bin" / name).chmod(0o755)
        self.environment = clean_environment() | {"ROOT": str(self.root), "NO_COLOR": "1"}
        self.environment["PATH"] = f"{folder}/bin:{self.root}/usr/bin:{self.environment['PATH']}"
        self.environment["SETTINGS"] = (
            f'data_dir = "data"\\nlisten = "127.0.0.1:{self.port}"\\n'
            f'http = "127.0.0.1:{free_port()}"'
        )
        self.names = {
            "bench.example.org": "localhost",
            ":7460": f":{self.port}",
            "https://git.example.org": forge.url,
            "acme": "developer",
            "/etc/": f"{self.root}/etc/",
        }

    def localize(self, command):
        for example, name in self.names.items():
            command = command.replace(example, name)
        return command

    def run(self, command, *answers, cwd=None):
        words = ["bash", "-ec", self.localize(command)]
        return converse(words, answers, cwd=cwd or self.folder, env=self.environment)

    def state(self):
        files = sorted((self.root / "etc/benchwatch").iterdir()) + [self.root / "pid"]
        return {path.name: path.read_text() for path in files}


@pytest.fixture
def machine(tmp_path, gitea):
    subprocess.run([ROOT / "deploy/debian/build-package", BUILD, tmp_path], check=True)
    made = Machine(tmp_path, gitea)
    yield made
    made.run("systemctl stop benchwatchd")


def commit_bench(clone, level):
    (clone / "bench").write_text(BENCH.format(level))
    (clone / "bench").chmod(0o755)
    git(clone, "add", "bench")
    git(clone, "commit", "-qm", f"Take {level} ms")


def test_four_steps_lead_to_a_comment_and_two_to_the_next(machine, gitea):
    blocks = BLOCK.findall((ROOT / "docs/setup.md").read_text())
    install, set_up_server, show_token, set_up_repository, push = (text for _, text in blocks)

    machine.run(install)
    shown = machine.run(set_up_server, ("Token", gitea.bot_token))
    operator = machine.run(show_token).strip()
    assert gitea.bot_token not in shown and operator not in shown
    printed = re.search(r"benchwatch init .* (\w{64})", shown)
    machine.names["FINGERPRINT"] = printed[1]
    assert machine.localize(set_up_repository).startswith(printed[0])
    server = machine.state()

    download = re.search(r"curl .*", shown)[0]
    checksums = []
    for architecture in ("x86_64", "arm64"):
        machine.run(download.replace("x86_64", architecture))
        client = (machine.folder / "benchwatch").read_bytes()
        assert client == (ROOT / f"dist/benchwatch-linux-{architecture}").read_bytes()
        checksums.append(hashlib.sha256(client).hexdigest())

    for name in ("engine", "gearbox"):
        repository, clone = f"developer/{name}", machine.folder / name
        api = f"/repos/{repository}"
        gitea.call("POST", "/user/repos", name=name, auto_init=True, default_branch="main")
        gitea.call("PUT", f"{api}/collaborators/benchwatch", permission="write")
        url = f"{gitea.url}/{repository}.git".replace("://", f"://developer:{gitea.token}@")
        git(machine.folder, "clone", "-q", url)
        commit_bench(clone, 10)

        shown = machine.run(set_up_repository, ("token", operator), cwd=clone)
        (secret,) = re.findall(r"BENCHWATCH_TOKEN=(\w+)", shown)
        assert operator not in shown
        assert all(checksum in (clone / WORKFLOW).read_text() for checksum in checksums)
        machine.run(push, cwd=clone)

        def statuses(api=api, clone=clone):
            found = gitea.call("GET", f"{api}/commits/{git(clone, 'rev-parse', 'HEAD')}/status")
            return {each["context"]: each["status"] for each in found["statuses"] or []}

        wait_for(lambda: len(statuses()) == 2, "Gitea to queue the workflow's two jobs")
        runner = Runner(machine.folder, url, repository, {"BENCHWATCH_TOKEN": secret})
        assert runner.run(WORKFLOW), runner.log

        git(clone, "switch", "-qc", "topic")
        commit_bench(clone, 20)
        git(clone, "push", "-q", "origin", "topic")
        pull = {"title": "Rewrite the parser", "head": "topic", "base": "main"}
        wait_for(lambda a=api, p=pull: gitea.attempt("POST", f"{a}/pulls", **p), "the branch")
        # The status fails, and not the job.
        assert runner.run(WORKFLOW, "topic", pull=1), runner.log
        status = f"benchwatch/{repository}"
        wait_for(lambda s=status: statuses().get(s) == "failure", f"the status\n{runner.log}")
        (comment,) = wait_for(
            lambda a=api: gitea.call("GET", f"{a}/issues/1/comments"), "a comment"
        )
        assert "### ✗ Regression" in comment["body"] and "parse" in comment["body"]

        doctor = re.search(r"benchwatch doctor .*", shown)[0]
        report = machine.run(f"BENCHWATCH_TOKEN={secret} {doctor}", cwd=clone)
        assert len(re.findall(r"^\w+ +ok ", report, re.M)) == 11, report
        assert "bind --webhook" in " ".join(report.split())

    # Gitea's artifacts need a version that actionlint knows GitHub to have dropped.
    lint = [need("actionlint"), "-ignore", 'upload-artifact@v3" action is too old', WORKFLOW]
    subprocess.run(lint, cwd=clone, check=True)
    assert runner.run(WORKFLOW, "topic", pull=1, fork=True), runner.log
    assert list(runner.workspace.glob("benchwatch-data/unsent/*"))
    assert "kept" in machine.run(set_up_server)
    assert machine.state() == server
