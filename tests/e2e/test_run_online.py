"""`benchwatch run` with a real server."""


def test_submits_when_a_server_is_named_and_a_new_failure_is_the_verdict(online):
    online.run("run", "--name", "build", "--commit", "base", "--", "true")
    series = online.json("history", "build")["series"]
    assert {one["metric"] for one in series} >= {"wall_time"}
    assert {point["commit"] for one in series for point in one["points"]} == {"base"}

    pull = ("--commit", "head", "--pr", 1, "--base-commit", "base")
    comparison = online.json("run", "--name", "build", *pull, "--wait", "--", "false", status=1)
    assert comparison["verdict"] == "VERDICT_FAILED"
