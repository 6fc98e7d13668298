"""Made-up profiles, and runs that have them."""

from posting import run_at
from pulls import pull_run

GUILTY = "Tokenizer::Copy"


def stacks(level, guilty=GUILTY):
    """The samples of `parse` at `level` ms. All that it takes beyond 100 ms is in `guilty`."""
    return {
        f"main;Parse;{guilty}": 1000 + 100 * (level - 100),
        "main;Parse;Tokenizer::Next": 2500,
        "main;Parse": 1500,
        "main;Check;Hash": 4000,
        "main;Print": 1000,
    }


def folded(level, guilty=GUILTY):
    return "".join(f"{stack} {count}\n" for stack, count in stacks(level, guilty).items())


def profiled(run, level, guilty=GUILTY, benchmark="parse"):
    nodes = [
        (name, depth, count if depth == stack.count(";") else 0)
        for stack, count in stacks(level, guilty).items()
        for depth, name in enumerate(stack.split(";"))
    ]
    names, depths, costs = map(list, zip(*nodes, strict=True))
    profile = {"benchmark": benchmark, "unit": "samples", "period": 1, "functions": names}
    profile |= {"node_functions": list(range(len(names))), "node_depths": depths}
    return run | {"profiles": [profile | {"node_costs": costs}]}


def profiled_history(guilty=GUILTY):
    """`parse` goes from 100 ms to 150 ms at c12."""
    levels = [100] * 12 + [150] * 8
    return [profiled(run_at(i, level), level, guilty) for i, level in enumerate(levels)]


def profiled_pull(guilty=GUILTY):
    """Pull request 7, which takes it on to 300 ms."""
    return profiled(pull_run("head", 300), 300, guilty)
