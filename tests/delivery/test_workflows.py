"""The GitHub Action and its examples, as actionlint sees them."""

import shutil
import subprocess

import yaml
from harness import ROOT, need

ACTION = ROOT / "clients/github-action"


def action_as_workflow():
    """Actionlint reads only workflows, so the action's steps become those of a job."""
    action = yaml.safe_load((ACTION / "action.yml").read_text())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {
        "runs-on": "ubuntu-24.04",
        "strategy": {"matrix": {"compiler": ["gcc"]}},
        "steps": action["runs"]["steps"],
    }
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


def test_actionlint_accepts_a_repository_that_copied_them(tmp_path):
    workflows = tmp_path / ".github/workflows"
    shutil.copytree(ACTION, tmp_path / ".github/actions/benchwatch")
    shutil.copytree(ACTION / "examples", workflows)
    (workflows / "action.yml").write_text(action_as_workflow())
    (tmp_path / ".git").mkdir()
    done = subprocess.run([need("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
