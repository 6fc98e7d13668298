"""Posts the pages' forms as a browser would, and follows no redirect."""

from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

from harness import DEADLINE
from pages import Document


def submit(server, address, headers=None, **fields):
    """Without `headers`, it comes from one of the server's own pages."""
    headers = own_page(server) if headers is None else headers
    with closing(HTTPConnection(server.http, timeout=DEADLINE)) as connection:
        connection.request("POST", f"/{address}", urlencode(fields), headers)
        response = connection.getresponse()
        return Document(response.read().decode(), response.status, response.headers)


def own_page(server, **more):
    return {"Origin": f"http://{server.http}"} | more


def typed(page):
    """What the page's fields hold, by name."""
    return {
        own["name"]: own.get("value", "")
        for tag, own in reversed(page.elements)
        if tag == "input" and (own.get("type") != "radio" or "checked" in own)
    }
