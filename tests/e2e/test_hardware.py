"""A run records the machine that measured, never one that only sent the results."""

import json

import pytest
from machines import REPORTS, pytest_report

PLAIN = "BenchmarkSum 10 80 ns/op\n"


def sent(client, text, *flags):
    (run,) = client.json("submit", "-", "--commit", "c", "--dry-run", *flags, stdin=text)["runs"]
    return run["environment"], {
        k: v for k, v in run.get("hardware", {}).items() if v not in ("", 0, "0")
    }


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_of_another_machine_gets_nothing_of_this_one(client, name):
    text, environment, hardware = REPORTS[name]
    assert sent(client, text) == (environment or sent(client, PLAIN)[0], hardware)
    assert sent(client, text, "--environment", "lab", "--cores", "3") == (
        "lab",
        hardware | {"cores": 3},
    )


def test_a_report_of_this_machine_gets_its_full_description(client):
    environment, own = sent(client, PLAIN)
    assert {"cores", "kernel", "memory_bytes"} <= own.keys()
    system, release = own["kernel"].split(" ", 1)
    spelled = own.get("cpu_model", "").upper()
    report = pytest_report(spelled, own["cores"], own["architecture"], system, release)
    assert sent(client, report) == (environment, own)


def test_flags_name_the_machine_or_say_that_it_is_another(client):
    flags = ("--cpu-model", "POWER9", "--architecture", "ppc64le", "--kernel", "AIX 7")
    named = {"cpu_model": "POWER9", "architecture": "ppc64le", "kernel": "AIX 7"}
    assert sent(client, PLAIN, *flags) == ("aix-ppc64le", named)
    assert sent(client, PLAIN, "--measured-elsewhere")[1] == {}
    assert sent(client, PLAIN, "--environment", "macos-14") == ("macos-14", {})


def test_two_spellings_of_a_processor_are_comparable(client):
    def submit(index, cpu_model):
        report = json.dumps(
            {"measurements": [{"benchmark": "b", "unit": "s", "value": 1 + index % 3 / 100}]}
        )
        flags = ("--commit", f"c{index + 1}", "--parent", f"c{index}", "--cpu-model", cpu_model)
        return client.json("submit", "-", *flags, "--save", "runs", "--wait", stdin=report)

    for index in range(12):
        submit(index, "AMD EPYC 7763 64-Core Processor")
    assert submit(12, "AMD EPYC 7763")["verdict"] == "VERDICT_UNCHANGED"
