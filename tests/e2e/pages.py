"""A project with something on each page, and ways to read pages without a browser."""

import random
from html.parser import HTMLParser

from loopback import answer_of, bearer
from posting import post, run_at
from servers import drain
from survey_inputs import osu_text

HOSTILE = "<script>alert(1)</script>\"'><img src=x onerror=alert(2)>&amp;" + "w" * 90
POLICY = '[[rule]]\nname = "parser limit"\nbenchmark = "parse"\nbudget = "500ms"\n'


def measured(name, level, seed, **fields):
    noise = random.Random(f"{name} {seed} {fields}")
    trials = [{"value": level * noise.gauss(1, 0.004)} for _ in range(5)]
    return {"benchmark": name, "unit": "ms", "trials": trials} | fields


def suite_at(index, parse, **fields):
    """`parse` and a hostile name at that level, two steady variants, and one that crashes."""
    crashed = {"benchmark": "link", "unit": "ms", "status": "STATUS_FAILED"}
    measurements = [
        measured("parse", parse, index),
        measured(HOSTILE, parse, index, suite="a&b", parameters={"k": HOSTILE}),
        measured("sort", 5, index, parameters={"size": "10"}),
        measured("sort", 50, index, parameters={"size": "100"}),
        crashed if index == 7 else measured("link", 30, index),
    ]
    return run_at(index, parse, **fields) | {"measurements": measurements}


def history():
    """`parse` goes from 100 ms to 150 ms at c20."""
    return [suite_at(i, 100 if i < 20 else 150) for i in range(32)]


def fill(client):
    """Posts that history, a budget, another branch, and pull request 7, which doubles `parse`."""
    pull = {"number": 7, "base_commit": "c31", "head_commit": "c32"}
    others = [suite_at(32, 300, pull_request=pull), suite_at(33, 150, branch="topic/<b>")]
    post(client, history() + others)
    (client.folder / "benchwatch.toml").write_text(POLICY)
    client.run("apply")
    drain(client)


def osu_log(path):
    """One node runs all sizes. Two nodes are far slower, and time out after the first."""
    sizes = [0] + [2**power for power in range(15)]
    path.write_text(osu_text({size: 0.2 + size / 5000 for size in sizes}, 9000))
    return path


class Document(HTMLParser):
    """A page's elements as (tag, attributes), and its text without the style sheet."""

    def __init__(self, markup, status=200, headers=None):
        super().__init__()
        self.markup, self.status, self.headers = markup, status, headers
        self.elements, self._texts = [], []
        self.feed(markup)
        self.text = " ".join(" ".join(self._texts).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self._texts.append(data)

    def values(self, name, tag=None):
        return [own[name] for kind, own in self.elements if name in own and tag in (None, kind)]

    def links(self, start=""):
        return [link for link in self.values("href", "a") if link.startswith(start)]

    def drawings(self, start):
        return [label for label in self.values("aria-label", "svg") if label.startswith(start)]


def fetch(server, address, token=""):
    status, headers, body = answer_of(f"http://{server.http}/{address}", bearer(token))
    return Document(body, status, headers)
