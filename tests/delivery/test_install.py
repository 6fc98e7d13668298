"""`cmake --install` and the Debian package, used outside the checkout."""

import json
import re
import subprocess

import pytest
from harness import BUILD, ROOT, clean_environment
from posting import levels, run_at, write_runs
from servers import Server


def output_of(*words, status=0, **options):
    options.setdefault("env", clean_environment())
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    builder = {"GIT_CONFIG_PARAMETERS": "'user.name=R&D'", "DEBEMAIL": "deb@example.invalid"}
    output_of(
        ROOT / "deploy/debian/build-package", BUILD, folder, env=clean_environment() | builder
    )
    (made,) = folder.glob("*.deb")
    return made


@pytest.fixture(scope="module")
def unpacked(package):
    output_of("dpkg-deb", "--raw-extract", package, package.with_name("root"))
    return package.with_name("root")


def do_the_main_job(prefix, folder, *flags):
    """Finds the commit that slowed a branch, and fails a slow pull request."""
    program = prefix / "bin/benchwatchd"
    with Server(folder, "--data-dir", "data", *flags, program=program, cwd=folder) as server:

        def benchwatch(*words, status=0):
            words = (prefix / "bin/benchwatch", *words, "--server", server.address)
            return output_of(*words, cwd=folder, status=status)

        history = levels((15, 100), (15, 150))
        slow = [run_at(30, 300, pull_request={"number": 1, "base_commit": "c29"})]
        benchwatch("submit", write_runs(folder / "history.json", history))
        write_runs(folder / "slow.json", slow)
        assert "parse" in benchwatch("submit", "slow.json", "--wait", status=1)
        findings = json.loads(benchwatch("findings", "--output", "json"))["findings"]
        assert [finding["commit"] for finding in findings] == ["c15"]
        assert "parse" in server.get("/project?project=default")


def test_the_installed_programs_do_the_main_job(tmp_path):
    prefix = tmp_path / "some prefix"
    output_of("cmake", "--install", BUILD, "--prefix", prefix)
    do_the_main_job(prefix, tmp_path)
    for path in (
        "bash-completion/completions/benchwatch",
        "fish/vendor_completions.d/benchwatch.fish",
        "zsh/site-functions/_benchwatch",
        "benchwatch/grafana/dashboards/overview.json",
        "benchwatch/prometheus/rules.yml",
        "benchwatch/proto/benchwatch/v1/ingestion.proto",
        "doc/benchwatch/docs/install.md",
    ):
        assert (prefix / "share" / path).stat().st_size, path


def test_the_links_of_the_packaged_manual_lead_to_files(unpacked):
    manual = unpacked / "usr/share/doc/benchwatch"
    targets = [
        page.parent / link
        for page in manual.rglob("*.md")
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text())
    ]
    assert manual / "docs/../clients/jenkins/Jenkinsfile" in targets
    assert [target for target in targets if not target.exists()] == []


def test_the_packaged_programs_do_it_with_the_packaged_config(unpacked, tmp_path):
    config = unpacked / "etc/benchwatch/benchwatchd.toml"
    do_the_main_job(unpacked / "usr", tmp_path, "--config", config)


def test_programs_package_and_images_have_one_version(package, unpacked):
    version = re.search(r"benchwatch VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    for name in ("benchwatch", "benchwatchd"):
        assert output_of(unpacked / "usr/bin" / name, "--version") == f"{name} {version}\n"
    assert output_of("dpkg-deb", "--field", package, "Version") == f"{version}\n"
    shipped = [
        *ROOT.glob("deploy/*/*.yaml"),
        *ROOT.glob("deploy/docker/*"),
        *ROOT.glob("docs/*.md"),
    ]
    tags = {
        tag for path in shipped for tag in re.findall(r"benchwatch:(\d[\d.]+)", path.read_text())
    }
    assert tags == {version}


def test_the_package_depends_on_its_libraries_and_a_database(package):
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    for name in ("libgrpc++", "libpq5", "libprometheus-cpp", "libcurl", "postgresql", "adduser"):
        assert name in depends
    for line in output_of("dpkg-deb", "--contents", package).splitlines():
        assert re.match(r".rw.r-.r-. root/root", line), line


def test_no_package_is_made_without_the_static_clients(tmp_path):
    words = (ROOT / "deploy/debian/build-package", BUILD, tmp_path, tmp_path)
    assert "deploy/build-clients" in output_of(*words, status=2)


def test_the_packages_maintainer_is_its_builder(package):
    assert output_of("dpkg-deb", "--field", package, "Maintainer") == "R&D <deb@example.invalid>\n"


def test_systemd_accepts_the_unit_and_finds_it_confined(unpacked, tmp_path):
    text = (unpacked / "usr/lib/systemd/system/benchwatchd.service").read_text()
    unit = tmp_path / "benchwatchd.service"
    unit.write_text(text.replace("=/usr/bin/", f"={unpacked}/usr/bin/"))
    assert output_of("systemd-analyze", "verify", unit) == ""
    # Exposure is scored from 0 to 100.
    output_of("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)
