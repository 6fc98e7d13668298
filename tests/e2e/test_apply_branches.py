"""What `apply` says of tracked branches."""

from posting import post, run_at


def test_apply_warns_of_a_tracked_branch_with_no_runs(online):
    def warnings(*flags):
        return online.json("apply", *flags)["warnings"]

    policy = 'tracked_branches = ["release/*", "stabel", "v*"]'
    (online.folder / "benchwatch.toml").write_text(policy)
    assert warnings() == []
    post(online, [run_at(0, 1), run_at(1, 1, branch="release/2"), run_at(2, 1, branch="stable")])
    expected = [
        'the tracked branch "stabel" has no runs; did you mean stable?',
        'the tracked branch "v*" has no runs',
    ]
    assert warnings() == warnings("--dry-run") == expected
    assert expected[0] in online.run("apply").stderr
