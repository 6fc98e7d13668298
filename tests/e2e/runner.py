"""Runs the shell steps of a GitHub or Gitea workflow's job, as a runner would."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import yaml
from harness import DEADLINE, clean_environment, git

EXPRESSION = re.compile(r"\$\{\{((?:'[^']*'|[^'])*?)}}")
TOKEN = re.compile(r"'[^']*'|&&|\|\||[A-Za-z_][\w.-]*")


def evaluate(text, contexts):
    """Replaces each ${{ }}, which may hold names, strings, comparisons, && and ||."""

    def python(match):
        token = match[0]
        if token[0] == "'":
            return repr(token[1:-1])
        if token in ("&&", "||", "toJSON"):
            return {"&&": " and ", "||": " or "}.get(token, token)
        value = contexts
        for key in token.split("."):
            value = (value or {}).get(key, "")
        return repr(value)

    def result(match):
        value = eval(f"({TOKEN.sub(python, match[1])})", {"toJSON": json.dumps})
        return value if isinstance(value, str) else json.dumps(value)

    return EXPRESSION.sub(result, str(text))


class Runner:
    """The first job of a matrix. Of others' actions, it only stands in for the checkout."""

    def __init__(self, folder, url, repository, secrets):
        self.folder, self.url, self.repository, self.secrets = folder, url, repository, secrets

    def run(self, path, branch="main", pull=None, fork=False, env=None):
        """Returns whether the job passed. `log` then has its output, and `workspace` its files."""
        self.workspace = Path(tempfile.mkdtemp(dir=self.folder))
        git(self.folder, "clone", "-q", "--branch", branch, self.url, self.workspace)
        workflow = yaml.safe_load((self.workspace / path).read_text())
        ((name, job),) = workflow["jobs"].items()
        sha = git(self.workspace, "rev-parse", "HEAD")
        event = {"repository": {"default_branch": "main"}}
        if pull:
            source = {"full_name": "someone/fork" if fork else self.repository}
            event["pull_request"] = {
                "number": pull,
                "head": {"ref": branch, "sha": sha, "repo": source},
                "base": {"ref": "main", "sha": git(self.workspace, "rev-parse", "origin/main")},
            }
        event_path = self.workspace.with_suffix(".json")
        event_path.write_text(json.dumps(event))
        github = {
            "actions": "true",
            "event_name": "pull_request" if pull else "push",
            "event_path": event_path,
            "job": name,
            "output": self.workspace.with_suffix(".output"),
            "ref": f"refs/pull/{pull}/head" if pull else f"refs/heads/{branch}",
            "repository": self.repository,
            "run_id": self.workspace.name,
            "sha": sha,
            "workflow": workflow["name"],
            "workspace": self.workspace,
        }
        variables = {f"GITHUB_{key.upper()}": str(value) for key, value in github.items()}
        contexts = {
            "github": github | {"event": event},
            "matrix": {key: values[0] for key, values in job["strategy"]["matrix"].items()},
            "secrets": {} if fork else self.secrets,
            "steps": {},
        }
        self.log = ""
        return self._run_steps(
            job["steps"], contexts, clean_environment() | variables | (env or {})
        )

    def _run_steps(self, steps, contexts, variables):
        return all(self._run_step(step, contexts, variables) for step in steps)

    def _run_step(self, step, contexts, variables):
        def filled(key):
            return {name: evaluate(text, contexts) for name, text in step.get(key, {}).items()}

        variables = variables | filled("env")
        if step.get("uses", "").startswith("./"):
            folder = self.workspace / step["uses"]
            action = yaml.safe_load((folder / "action.yml").read_text())
            assert filled("with").keys() <= action["inputs"].keys()
            inner = contexts | {"inputs": filled("with"), "steps": {}}
            variables |= {"GITHUB_ACTION_PATH": str(folder)}
            return self._run_steps(action["runs"]["steps"], inner, variables)
        if "run" not in step:
            return True
        output = Path(variables["GITHUB_OUTPUT"])
        output.write_text("")
        done = subprocess.run(
            [step.get("shell", "bash"), "-ec", evaluate(step["run"], contexts)],
            cwd=self.workspace,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
        self.log += done.stdout + done.stderr
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        contexts["steps"][step.get("id")] = {"outputs": outputs}
        return done.returncode == 0
