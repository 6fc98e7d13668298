"""Made-up results for the tests of `top` and `matrix`."""

import hashlib

from posting import run_at, write_runs


def timed(benchmark, *seconds, **fields):
    """A measurement with a trial for each number. A dict stands for a whole trial."""
    trials = [one if isinstance(one, dict) else {"value": one} for one in seconds]
    return {"benchmark": benchmark, "unit": "s", "trials": trials} | fields


def timed_out(limit):
    return {"status": "STATUS_TIMED_OUT", "limit": f"{limit}s"}


FAILED = {"status": "STATUS_FAILED", "exit_code": 3}


def run_of(index, *measurements, **fields):
    """A saved run of the commit c<index>."""
    run = run_at(index, 1, measurements=list(measurements), **fields)
    return run | {"request_id": hashlib.sha256(run["request_id"].encode()).hexdigest()}


def save(client, *runs, name="runs.json"):
    write_runs(client.folder / name, runs)
    return name


def results(client, *measurements, name="results.json"):
    """A file of one run that names no commit."""
    return save(client, {"measurements": list(measurements)}, name=name)


def osu_text(latencies, on_two_nodes):
    """A test of Open MPI's latency that passes on one node, and hangs after one row on two."""
    heading = "# OSU MPI Latency Test\n# Size          Latency (us)\n"
    return (
        heading
        + "".join(f"{size:<10}{latency:>18.2f}\n" for size, latency in latencies.items())
        + "ok 1 - 1n2p pt2pt/osu_latency\n"
        + "expecting success: run_osutest 300 2 2 pt2pt/osu_latency\n"
        + f"{heading}0{on_two_nodes:>27.2f}\n"
        + "not ok 2 - 2n2p pt2pt/osu_latency\n"
    )


def osu_log(client, name="osu.log"):
    latencies = {0: 0.25, 1: 0.25, 2: 0.26, 4: 0.26, 8: 0.27, 16: 0.29}
    (client.folder / name).write_text(osu_text(latencies, 10750))
    return name
