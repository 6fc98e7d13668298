"""Made-up runs of pull requests."""

from itertools import count

from posting import run_at

_hours = count(100)


def pull_run(head, level, base="c19", number=7, **fields):
    """A run of a pull request, which started after all that were made before it."""
    pull = {"number": number, "base_commit": base, "head_commit": head}
    ancestry = [{"revision": head, "parents": [base]}]
    hour = next(_hours)
    run = run_at(hour, level, commit=head, ancestry=ancestry, pull_request=pull, **fields)
    return run | {"request_id": f"pull {hour}"}


def named(run, names):
    """The run with its one measurement under each of the names."""
    return run | {"measurements": [run["measurements"][0] | {"benchmark": name} for name in names]}
