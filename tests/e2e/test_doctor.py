"""`benchwatch doctor`."""

from harness import git, wait_for
from posting import levels, post
from pulls import pull_run

pytest_plugins = ["installation"]


def test_the_doctor_names_each_broken_link(install, dead_server):
    site = install()

    def only(link, text, **variables):
        troubles = site.troubles(**variables)
        assert list(troubles) == [link] and text in troubles[link], troubles

    # No name may have so long a part, so nobody is asked for it.
    only("name", "does not resolve", server="a" * 70)
    only("port", "refused", server=dead_server)
    only("TLS", "gRPC port", server=site.http)
    only("TLS", "https://", ca_file="")
    only("TLS", "not trusted", ca_file="", server=f"https://{site.address}")
    only("TLS", "not for localhost", server=site.address.replace("127.0.0.1", "localhost"))
    only("token", "unknown", token="wrong")
    only("project", "benchwatch init")
    reader = site.user.json("token", "create", "guest", "--rights", "read", env=site.job)["secret"]
    only("token", "write rights", token=reader)
    assert list(site.troubles()) == ["baseline", "repository"]
    site.user.run("doctor", env=site.job, status=1)

    site.init()
    only("baseline", "no runs")
    site.user.environment |= site.job
    post(site.user, levels((3, 100)))
    assert site.troubles() == {}
    assert "broken" not in site.user.run("doctor").stdout

    site.forge.token, site.forge.heads[7] = "renewed", "head"
    post(site.user, [pull_run("head", 200, number=7)])
    wait_for(lambda: "parked" in site.troubles().get("deliveries", ""), "the parked task")
    assert "401" in site.troubles()["forge"]
    git(site.clone, "commit", "-qm", "Next", "--allow-empty")
    git(site.folder, "clone", "-q", "--depth=1", f"file://{site.clone}", "shallow")
    site.user.folder = site.folder / "shallow"
    assert "fetch-depth" in site.troubles()["checkout"]
    site.user.folder = site.etc
    assert "BROKEN" in site.troubles()["checkout"]
