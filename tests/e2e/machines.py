"""Reports that name the machine on which they were made."""

import json


def pytest_report(brand, count, machine, system, release):
    cpu = {"brand_raw": brand, "count": count}
    info = {"machine": machine, "system": system, "release": release, "cpu": cpu}
    return json.dumps({"machine_info": info, "benchmarks": [{"name": "t", "stats": {"mean": 1}}]})


_HOST = {
    "OsVersion": "Windows 11 (10.0.22631)",
    "ProcessorName": "Snapdragon X",
    "LogicalCoreCount": 12,
    "Architecture": "Arm64",
}
_DOTNET = {
    "HostEnvironmentInfo": _HOST,
    "Benchmarks": [{"FullName": "B", "Statistics": {"Mean": 1}}],
}
_GOOGLE = {"context": {"num_cpus": 999}, "benchmarks": [{"name": "B", "real_time": 1}]}
_OWN = {"hardware": {"architecture": "s390x"}, "measurements": [{"benchmark": "b", "value": 1}]}

# Each report, with the environment and the hardware that follow from it.
REPORTS = {
    "go": (
        "goos: linux\ngoarch: ppc64le\ncpu: POWER10   \nBenchmarkSum 10 80 ns/op\n",
        "linux-ppc64le",
        {"cpu_model": "POWER10", "architecture": "ppc64le", "kernel": "Linux"},
    ),
    "pytest": (
        pytest_report("Apple M2", 8, "arm64", "Darwin", "23.1.0"),
        "darwin-arm64",
        {"cpu_model": "Apple M2", "cores": 8, "architecture": "arm64", "kernel": "Darwin 23.1.0"},
    ),
    "dotnet": (
        json.dumps(_DOTNET),
        "windows-arm64",
        {"cpu_model": "Snapdragon X", "cores": 12, "architecture": "arm64", "kernel": "Windows"},
    ),
    "google": (json.dumps(_GOOGLE), None, {"cores": 999}),
    "benchwatch": (json.dumps(_OWN), None, {"architecture": "s390x"}),
}
