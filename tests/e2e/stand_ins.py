"""Stand-ins for GitHub, GitLab, Slack and webhooks, which keep their limits and fail on demand."""

import hmac
import json
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, unquote

from loopback import Background, answer_of

TOKEN = "sesame-3f9a"
US, SOMEONE, MAINTAINER = 11, 12, 13
NO_COMMIT = "0" * 40


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    raw: bytes
    arrival: float = field(default_factory=time.monotonic)

    @property
    def json(self):
        return json.loads(self.raw)


class StandIn(Background):
    """Records every request. By itself it is a webhook that accepts them all."""

    kind = "webhook"
    root = "/secret-path"

    def __init__(self, tls=None):
        self.requests, self._surprises = [], []
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                path, _, query = self.path.partition("?")
                request = Request(
                    self.command,
                    path.removeprefix(stand_in.root),
                    dict(parse_qsl(query)),
                    {name.lower(): value for name, value in self.headers.items()},
                    self.rfile.read(int(self.headers.get("Content-Length", 0))),
                )
                if answer := stand_in._answer(request):
                    self.reply(*answer)

            def reply(self, status, body, headers=()):
                self.send_response(status)
                for name, value in dict(headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

            do_GET = do_POST = do_PUT = do_PATCH = respond

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        super().__init__(server)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port}{self.root}"

    def once(self, pattern, answer):
        """Gives the next request whose "METHOD path" matches another answer.

        That is (status, body[, headers]), None to hang up, or a function of the request.
        """
        self._surprises.append((pattern, answer))

    def _answer(self, request):
        self.requests.append(request)
        for surprise in self._surprises:
            pattern, answer = surprise
            if re.search(pattern, f"{request.method} {request.path}"):
                self._surprises.remove(surprise)
                return answer(request) if callable(answer) else answer
        return self.serve(request)

    def serve(self, request):
        return 200, "ok"

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def notify_table(self, project="demo", **keys):
        return self._table("notify", {"project": project} | keys)

    def _table(self, name, keys):
        keys = {"kind": self.kind, "url": self.url} | keys
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in keys.items() if value != ""]
        return f"[[{name}]]\n" + "".join(lines)


class Webhook(StandIn):
    """Keeps the bodies of notifications. It answers with `failures` first, and then with 200."""

    def __init__(self, failures=()):
        self.failures, self.refused, self.accepted = list(failures), [], []
        super().__init__()

    def serve(self, request):
        status = self.failures.pop(0) if self.failures else 200
        (self.accepted if status == 200 else self.refused).append(request.json)
        return status, ""

    def events(self):
        return [body["event"] for body in self.accepted]


class Slack(StandIn):
    kind = "slack"

    def serve(self, request):
        blocks = request.json["blocks"]
        if len(blocks) > 50 or any(not 0 < len(block["text"]["text"]) <= 3000 for block in blocks):
            return 400, "invalid_blocks"
        return 200, "ok"


class Forge(StandIn):
    """One repository. `heads` has its pull requests, and `merged` the one that brought a commit."""

    def __init__(self):
        self.token, self.heads, self.closed, self.merged = TOKEN, {}, set(), {}
        # The repositories that it can describe, by every name that leads to them.
        self.known = {self.repository: {"id": 3, "name": self.repository}}
        self.comments, self.statuses, self._ids = {}, [], count(2**32)
        # Commits by full ref. `webhooks` is None if our account may not manage them.
        self.refs, self.webhooks = {}, []
        # Each write takes a second, so that their order shows in their times.
        self._seconds = count(int(time.time()))
        super().__init__()

    def _tick(self):
        return f"{datetime.fromtimestamp(next(self._seconds), UTC):%FT%TZ}"

    def notify_table(self, **keys):
        usual = {"name": "forge", "repository": self.repository, "token_env": "FORGE_TOKEN"}
        return super().notify_table(**usual | {"write_interval_seconds": 0} | keys)

    def forge_table(self, **keys):
        usual = {"owners": ["team"], "token_env": "FORGE_TOKEN", "write_interval_seconds": 0}
        return self._table("forge", usual | keys)

    def add_comment(self, body, author=SOMEONE, number=7):
        key = next(self._ids)
        self.comments[key] = {"id": key, "body": body.strip(), "by": author, "on": int(number)}
        self.comments[key] |= dict.fromkeys(("created_at", "updated_at"), self._tick())
        return self.comments[key]

    def edit(self, key, body):
        self.comments[key] |= {"body": body.strip(), "updated_at": self._tick()}

    def report(self, comment, url, secret, new=True):
        """Posts the comment's event as a webhook would, and returns the answer's status."""
        event, headers = self.event(comment, new)
        body = json.dumps(event).encode()
        if secret is not None:
            headers |= self.signature(body, secret)
        return answer_of(url, headers, data=body)[0]

    def ours(self, number=7):
        """The texts of the token's own comments."""
        comments = list(self.comments.values())
        return [each["body"] for each in comments if (each["by"], each["on"]) == (US, number)]

    def states(self):
        return [(status["sha"], status["state"]) for status in self.statuses]

    def serve(self, request):
        if request.headers.get("authorization") != f"Bearer {self.token}":
            return 401, {"message": f"Bad credentials: {request.headers.get('authorization')}"}
        for pattern, name in self.routes.items():
            if match := re.fullmatch(pattern, f"{request.method} {request.path}"):
                try:
                    return getattr(self, name)(request, *match.groups())
                except KeyError:
                    break
        return 404, {"message": "Not Found"}

    def get_user(self, _):
        return 200, {"id": US}

    def get_repository(self, _, name):
        found = self.known[unquote(name).lower()]
        names = dict.fromkeys(("full_name", "path_with_namespace"), found["name"])
        return 200, {"default_branch": "main"} | found | names

    def list_comments(self, request, number):
        size = min(int(request.query.get("per_page", 20)), 100)
        page = int(request.query.get("page", 1))
        comments = [
            self.shown(each) for each in self.comments.values() if each["on"] == int(number)
        ]
        link = f'<{self.url}{request.path}?per_page={size}&page={page + 1}>; rel="next"'
        headers = {"Link": link} if page * size < len(comments) else {}
        return 200, comments[(page - 1) * size : page * size], headers

    def post_comment(self, request, number):
        if not request.json["body"]:
            return 422, {"message": "Body cannot be blank"}
        if len(request.json["body"]) > 65536:
            return 422, {"message": "Body is too long"}
        return 201, self.shown(self.add_comment(request.json["body"], US, number))

    def get_comment(self, _, key):
        return 200, self.shown(self.comments[int(key)])

    def edit_comment(self, request, key):
        """As on the real ones, whoever may write may edit the comments of others."""
        self.edit(int(key), request.json["body"])
        return self.get_comment(request, key)

    def list_webhooks(self, _):
        return (403, {}) if self.webhooks is None else (200, self.webhooks)

    def post_webhook(self, request):
        self.webhooks.append(request.json)
        return 201, {"id": len(self.webhooks)}


class GitHub(Forge):
    kind, root, repository, failure = "github", "/api/v3", "team/engine", "failure"
    routes = {
        "GET /user": "get_user",
        "GET /repos/([^/]+/[^/]+)": "get_repository",
        r"GET /repos/team/engine/pulls/(\d+)": "get_pull",
        r"GET /repos/team/engine/commits/(\w+)/pulls": "list_pulls",
        r"POST /repos/team/engine/statuses/(\w+)": "post_status",
        r"GET /repos/team/engine/issues/(\d+)/comments": "list_comments",
        r"POST /repos/team/engine/issues/(\d+)/comments": "post_comment",
        r"GET /repos/team/engine/issues/comments/(\d+)": "get_comment",
        r"PATCH /repos/team/engine/issues/comments/(\d+)": "edit_comment",
        r"GET /repos/team/engine/collaborators/user(\d+)/permission": "get_rights",
        "GET /repos/team/engine/commits": "list_commits",
        "GET /repos/team/engine/hooks": "list_webhooks",
        "POST /repos/team/engine/hooks": "post_webhook",
    }
    # With an app's token. Everyone else is then an app too.
    is_app = False

    def shown(self, comment):
        user = {"id": comment["by"], "login": f"user{comment['by']}"}
        return comment | {"user": user | {"type": "Bot" if self.is_app else "User"}}

    def event(self, comment, new):
        return {
            "action": "created" if new else "edited",
            "repository": {"id": 3, "full_name": self.repository},
            "issue": {"number": comment["on"], "pull_request": {"html_url": self.url}},
            "comment": self.shown(comment),
        }, {"X-GitHub-Event": "issue_comment"}

    def signature(self, body, secret):
        digest = hmac.digest(secret.encode(), body, "sha256").hex()
        return {"X-Hub-Signature-256": f"sha256={digest}"}

    def get_rights(self, _, user):
        return 200, {"permission": "write" if int(user) in (US, MAINTAINER) else "read"}

    def list_commits(self, request):
        return 200, [{"sha": self.refs[request.query["sha"]]}]

    def get_user(self, request):
        if self.is_app:
            return 403, {"message": "Resource not accessible by integration"}
        return super().get_user(request)

    def get_pull(self, _, number):
        state = "closed" if int(number) in self.closed else "open"
        head = {"sha": self.heads[int(number)], "ref": "topic", "repo": {"id": 3}}
        return 200, {"state": state, "head": head}

    def list_pulls(self, _, sha):
        if sha not in self.merged:
            return 422, {"message": "No commit found"}
        unmerged = {"number": 99, "merged_at": None, "base": {"ref": "main"}}
        merged = unmerged | {"number": self.merged[sha], "merged_at": "2024-01-02T00:00:00Z"}
        return 200, [unmerged, merged]

    def post_status(self, request, sha):
        if sha == NO_COMMIT or len(request.json["description"]) > 140:
            return 422, {"message": "Validation Failed"}
        self.statuses.append(request.json | {"sha": sha})
        return 201, {}


class GitLab(Forge):
    kind, root, repository, failure = "gitlab", "/api/v4", "team/core/engine", "failed"
    _project = "/projects/team%2Fcore%2Fengine"
    routes = {
        "GET /user": "get_user",
        "GET /projects/([^/]+)": "get_repository",
        rf"GET {_project}/merge_requests/(\d+)": "get_pull",
        rf"GET {_project}/repository/commits/(\w+)/merge_requests": "list_pulls",
        rf"POST {_project}/statuses/(\w+)": "post_status",
        rf"GET {_project}/merge_requests/(\d+)/notes": "list_comments",
        rf"POST {_project}/merge_requests/(\d+)/notes": "post_comment",
        rf"GET {_project}/merge_requests/\d+/notes/(\d+)": "get_comment",
        rf"PUT {_project}/merge_requests/\d+/notes/(\d+)": "edit_comment",
        rf"GET {_project}/members/all/(\d+)": "get_rights",
        f"GET {_project}/repository/(tags|branches)/([^/]+)": "get_ref",
        f"GET {_project}/hooks": "list_webhooks",
        f"POST {_project}/hooks": "post_webhook",
    }

    # Replaces members of every merge request.
    details = {}

    def shown(self, comment):
        return comment | {"author": {"id": comment["by"], "username": f"user{comment['by']}"}}

    def event(self, comment, new):
        note = {"id": comment["id"], "note": comment["body"]}
        return {
            "object_kind": "note",
            "project": {"id": 3, "path_with_namespace": self.repository},
            "merge_request": {"id": 900, "iid": comment["on"]},
            "object_attributes": note | {"action": "create" if new else "update"},
        }, {"X-Gitlab-Event": "Note Hook"}

    def signature(self, _, secret):
        return {"X-Gitlab-Token": secret}

    def get_rights(self, _, user):
        return 200, {"access_level": {US: 30, MAINTAINER: 30, SOMEONE: 20}[int(user)]}

    def get_ref(self, _, kind, name):
        ref = f"refs/{kind.replace('branches', 'heads')}/{unquote(name)}"
        return 200, {"commit": {"id": self.refs[ref]}}

    def get_pull(self, _, number):
        sha = self.heads[int(number)]
        return 200, {
            "state": "merged" if int(number) in self.closed else "opened",
            "sha": sha,
            "source_branch": "topic",
            "project_id": 3,
            "source_project_id": 3,
            "head_pipeline": {"id": 55, "sha": sha, "project_id": 3},
        } | self.details

    def list_pulls(self, _, sha):
        merged = {"id": 900, "iid": self.merged[sha], "state": "merged", "target_branch": "main"}
        return 200, [merged | {"iid": 99, "target_branch": "release"}, merged]

    def post_status(self, request, sha):
        state = request.json["state"]
        if state not in ("pending", "success", "failed") or request.json.get("pipeline_id") != 55:
            return 400, {"error": "state does not have a valid value"}
        if state == "pending" and self.states()[-1:] == [(sha, state)]:
            return 400, {"message": "Cannot transition status via :enqueue from :pending"}
        self.statuses.append(request.json | {"sha": sha})
        return 201, {}
