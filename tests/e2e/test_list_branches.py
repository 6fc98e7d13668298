"""The method ListBranches."""

import json
import subprocess

from harness import DEADLINE, need
from posting import post, run_at


def test_branches_come_in_pages_with_their_tips_and_whether_they_are_tracked(server, online):
    def list_branches(**request):
        request["project"] = online.environment["BENCHWATCH_PROJECT"]
        method = "benchwatch.v1.IngestionService/ListBranches"
        command = [need("grpcurl"), "-plaintext", "-d", json.dumps(request), server.address, method]
        return json.loads(subprocess.check_output(command, env={}, timeout=DEADLINE))

    late_rerun = run_at(0, 1, start_time="2024-01-01T01:30:00Z")
    others = [run_at(2, 1, branch="release/1"), run_at(3, 1, branch="c0")]
    unlisted = [run_at(4, 1, branch="dirty", dirty=True)]
    unlisted.append(run_at(5, 1, branch="fork", pull_request={"number": 1}))
    post(online, [run_at(1, 1), late_rerun, *others, *unlisted])
    (online.folder / "benchwatch.toml").write_text('tracked_branches = ["release/*"]\n')
    online.run("apply")

    first = list_branches(page_size=2)
    second = list_branches(page_size=2, page_token=first["next_page_token"])
    assert "next_page_token" not in second
    assert [
        (one["name"], one["commit"]["revision"], "tracked" in one, "is_default" in one)
        for one in first["branches"] + second["branches"]
    ] == [("c0", "c3", False, False), ("release/1", "c2", True, False), ("main", "c1", True, True)]
    assert second["branches"][0]["run_time"] == "2024-01-01T01:00:00Z"
