"""The warning about benchmarks that have other names in every run."""

import pytest
from posting import post, run_at

WARNING = "most names are new at every commit"


@pytest.fixture(params=[(), ("--save", "saved")], ids=["server", "folder"])
def submit(request, online):
    def send(index, names, **fields):
        measurements = [{"benchmark": name, "unit": "s", "value": 1} for name in names]
        run = run_at(index, len(names), **fields) | {"measurements": measurements}
        return post(online, [run], *request.param).stderr

    return send


def test_it_comes_at_the_third_commit_and_ends_when_names_repeat(submit):
    said = []
    for i in range(4):
        said.append(submit(i, ["build", f"read /tmp/{i}", f"write /tmp/{i}"]))
        assert WARNING not in submit(i, ["steady"], job="other")
    assert [WARNING in text for text in said] == [False, False, True, True]
    for part in ("2 of this run's 3", '"read /tmp/3"', '"read /tmp/2"', "Keep temporary paths"):
        assert part in " ".join(said[-1].split())
    assert WARNING not in submit(4, ["build", "read /tmp/3", "write /tmp/3"])


def test_growth_one_rename_and_many_jobs_of_one_commit_are_no_cause(submit):
    for i in range(4):
        assert WARNING not in submit(i, ["a", "b", f"new {i}"])
    for i in range(4, 7):
        assert WARNING not in submit(i, ["renamed a", "renamed b"])
    for part in range(4):
        assert WARNING not in submit(7, [f"part {part}"], build=str(part))
