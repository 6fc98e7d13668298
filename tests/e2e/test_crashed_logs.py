"""Logs of crashes and broken builds, and test reports, through to the verdict."""

import pytest

GOOD = "pkg: ex/a\nBenchmarkGet-8 1000 {} ns/op\nPASS\nok  \tex/a\t1.0s\n"
BROKEN = "# ex/a\n./a.go:3:1: syntax error\nFAIL\tex/a [build failed]\nFAIL\n"


def submit(store, index, text, status=(0, 1)):
    (store.client.folder / "result").write_text(text)
    place = ("--commit", f"c{index}", "--parent", f"c{index - 1}", "--branch", "main")
    return store.client.json("submit", "result", *place, *store.save, "--wait", status=status)


def verdicts(report):
    return {row["benchmark"]: row["verdict"] for row in report["rows"]}


def test_an_earlier_broken_build_excuses_no_later_one(store):
    for index in range(16):
        report = submit(store, index, BROKEN if index == 5 else GOOD.format(500 + index % 3))
        assert verdicts(report).get("go test") != "VERDICT_MISSING"
    assert verdicts(submit(store, 16, BROKEN, status=1))["go test"] == "VERDICT_FAILED"


@pytest.mark.parametrize("ending", ["SIGSEGV: segmentation violation\nPC=0x7f", "Killed"])
def test_a_go_program_that_dies_without_a_verdict_has_failed(client, ending):
    log = f"BenchmarkGet-8 1000 500 ns/op\nBenchmarkPut-8 \t{ending}\n"
    (run,) = client.json("parse", "-", stdin=log)["runs"]
    assert [one["status"] for one in run["measurements"]] == ["STATUS_OK", "STATUS_FAILED"]


def test_a_total_is_judged_only_over_the_same_tests(store):
    def report_of(count, seconds):
        tests = (f'<testcase classname="a" name="t{i}" time="{seconds}"/>' for i in range(count))
        return f"<testsuite>{''.join(tests)}</testsuite>"

    for index in range(12):
        submit(store, index, report_of(4, 2 + index % 3 / 100))
    assert verdicts(submit(store, 12, report_of(6, 2), status=0))["all tests"] == "VERDICT_CHANGED"
    assert verdicts(submit(store, 13, report_of(6, 4)))["all tests"] == "VERDICT_REGRESSION"
