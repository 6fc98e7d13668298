"""What the tests of the Compose file and of the Kubernetes manifests share."""

import json
import re
import subprocess

from harness import ROOT
from servers import DAEMON


def entry_point():
    dockerfile = (ROOT / "deploy/docker/Dockerfile").read_text()
    return json.loads(re.search(r"^ENTRYPOINT (.*)", dockerfile, re.M)[1])


def unknown_flags(words):
    """Those of `words`, each as --flag=value, that benchwatchd does not take."""
    manual = subprocess.run([DAEMON, "--help"], capture_output=True, text=True, check=True).stdout
    return {word.split("=")[0] for word in words} - set(re.findall(r"^  (--[\w-]+)", manual, re.M))
