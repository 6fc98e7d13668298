"""A large CSV file is read in parts on all cores, and must read as if it were not."""

import pytest

ROWS = 9000


def write_table(client, shape, cells):
    """Row i is on line i + 2 and has the value i, unless `cells` gives another."""
    header, name = {"wide": ("commit,a", ""), "long": ("commit,benchmark,value", "a,")}[shape]
    rows = [f"c{i},{name}{cells.get(i, i)}" for i in range(ROWS)]
    (client.folder / "table.csv").write_text("\n".join([header, *rows]))


@pytest.mark.parametrize("shape", ["wide", "long"])
def test_rows_and_warnings_keep_their_order(client, shape):
    gaps = dict.fromkeys((10, 5000, 8900), "NaN")
    write_table(client, shape, gaps)
    done = client.json("history", "a", "table.csv")
    assert [(p["commit"], p["value"]) for p in done["series"][0]["points"]] == [
        (f"c{i}", i) for i in range(ROWS) if i not in gaps
    ]
    (warning,) = client.run("parse", "table.csv").stderr.splitlines()
    assert "line 12: dropped" in warning
    assert "(3 in all; next on line 5002, 8902)" in warning


def test_the_first_mistake_is_the_one_reported(client):
    write_table(client, "wide", {8000: "oops", 8500: "later"})
    assert 'line 8002: column 2 ("a"): "oops"' in client.run("parse", "table.csv", status=2).stderr
