"""A real Gitea on loopback, with the accounts developer, benchwatch and bystander."""

import base64
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

from harness import need
from loopback import bearer, free_port, open_url, read_url

REPOSITORY = "/repos/developer/engine"
SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
"""


class Gitea:
    def __init__(self, folder):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        (folder / "app.ini").write_text(SETTINGS.format(port=port))
        # A copy, as the checkout may be closed to the user that it runs as.
        program = shutil.copy(need("gitea"), folder / "program")
        self._program = [program, "--work-path", folder, "--config", folder / "app.ini"]
        self._options = {"cwd": folder, "env": {"PATH": os.environ["PATH"], "HOME": str(folder)}}
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", "nobody", folder], check=True)
            self._options["user"] = "nobody"
        self._run("migrate")
        self.token = self._add_user("developer", "all")
        self.bot_token = self._add_user("benchwatch", "write:issue,write:repository,read:user")
        self.bystander_token = self._add_user("bystander", "write:issue")
        self._log = folder / "web.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen([*self._program, "web"], stdout=log, **self._options)

    def _run(self, *words):
        done = subprocess.run(
            [*self._program, *words], capture_output=True, text=True, **self._options
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _add_user(self, name, scopes):
        account = f"--username {name} --email {name}@example.invalid --random-password"
        token = f"--must-change-password=false --access-token --access-token-scopes {scopes}"
        return self._run("admin", "user", "create", *account.split(), *token.split()).split()[-1]

    def is_up(self):
        assert self.process.poll() is None, self._log.read_text()
        return "Starting new Web server" in self._log.read_text() and self.attempt(
            "GET", "/version"
        )

    def call(self, method, path, token=None, **body):
        headers = bearer(token or self.token) | {"Content-Type": "application/json"}
        data = json.dumps(body).encode() if body else None
        with open_url(f"{self.url}/api/v1{path}", headers, data=data, method=method) as response:
            text = response.read().decode()
            return json.loads(text) if "json" in response.headers.get("Content-Type", "") else text

    def attempt(self, *words, **body):
        try:
            return self.call(*words, **body) or True
        except OSError:
            return False

    def commit(self, name, **where):
        content = base64.b64encode(name.encode()).decode()
        made = self.call("POST", f"{REPOSITORY}/contents/{name}", content=content, **where)
        return made["commit"]["sha"]

    def comments(self):
        return self.call("GET", f"{REPOSITORY}/issues/1/comments")

    def status(self, sha):
        (status,) = self.call("GET", f"{REPOSITORY}/commits/{sha}/status")["statuses"]
        return status["context"], status["status"]

    def rendered(self, comment):
        """The comment as the pull request's page shows it."""
        page = read_url(f"{self.url}/developer/engine/pulls/1")
        pattern = rf'id="issuecomment-{comment["id"]}".*?(<div class="render-content.*?</div>)'
        return ElementTree.fromstring(re.search(pattern, page, re.S)[1].replace("<br>", "<br/>"))
