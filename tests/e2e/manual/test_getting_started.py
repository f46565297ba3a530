"""The README and the getting-started pages, followed block by block. Only addresses are changed, to loopback."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from harness.archives import zipped
from harness.drops import cases, counts, days_ago, failing, junit, put, put_results
from harness.exporter import SANITIZERS, Exporter
from harness.github import TOKEN, GitHub
from harness.hub import DATASET, Hub
from harness.monitoring import prometheus_config
from harness.paths import EXPORTER, ROOT
from harness.recipes import code_blocks
from harness.uploads import NO_CI
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.slow

FOLDER, UPLOADS, TRANSFORMERS = "docs/start.md", "docs/upload.md", "docs/transformers.md"


@contextlib.contextmanager
def following(page):
    """Gives a function that takes the page's next block, and fails at the end if a block was never taken."""
    blocks = [text for _, text in code_blocks(page)]

    def take(containing):
        assert blocks and containing in blocks[0], f"the next block of {page} lacks {containing}: {blocks[:1]}"
        return blocks.pop(0)

    yield take
    assert not blocks, f"no test runs these blocks of {page}"


class Checkout:
    """A reader's terminal, in a checkout that has been built."""

    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        shutil.copytree(ROOT / "config", folder / "config")
        (folder / "build/release").mkdir(parents=True)
        (folder / "build/release/tcid_exporter").symlink_to(EXPORTER)
        [self._set_path] = re.findall(r"^export PATH=.*", (ROOT / FOLDER).read_text(), re.MULTILINE)

    def run(self, script):
        command = ["sh", "-euc", f"{self._set_path}\n{script}"]
        env = os.environ | SANITIZERS | NO_CI
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def serve(self, script):
        """Runs a script whose last line starts the daemon, which gets a free port."""
        *before, last = script.splitlines()
        self.run("\n".join(before))
        program, *flags = shlex.split(last.replace("--web.listen-address :10325", ""), comments=True)
        assert program == "tcid_exporter"
        return self._stack.enter_context(contextlib.closing(Exporter(self.folder, *flags))).wait_ready()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("HF_"):
            monkeypatch.delenv(name)
    with contextlib.ExitStack() as stack:
        yield Checkout(tmp_path / "checkout", stack)


def dry_run(line):
    """What a `make` command would run. A test cannot run the build that it is part of."""
    program, *targets = shlex.split(line, comments=True)
    assert program == "make"
    env = os.environ | {"MAKEFLAGS": ""}
    return subprocess.check_output(["make", "--dry-run", *targets], cwd=ROOT, env=env, text=True)


def test_the_readme(checkout):
    with following("README.md") as take:
        demo, test = take("make demo").splitlines()
        assert "demo/run.py" in dry_run(demo)  # test_demo.py runs it.
        assert "ctest" in dry_run(test) and "pytest" in dry_run(test)

        put(checkout.folder / "path/to/reports/build-1/junit.xml", junit(cases("bert", 3, 1)))
        exporter = checkout.serve(take("--source").replace("build/release/", ""))
        exporter.wait_for(lambda scrape: scrape.counts(hardware="linux"), {"bert": counts(3, 1)})


def test_your_own_folder(checkout, start):
    with following(FOLDER) as take:
        build, _set_path = take("export PATH").splitlines()
        assert "--preset release" in dry_run(build)

        checkout.run(take("mkdir"))
        printed = checkout.run(take("check"))
        assert "3 files read, 0 rejected" in printed and "1 incident" in printed and "test_total in cart" in printed

        exporter = checkout.serve(take("--source"))
        exporter.wait_for(lambda scrape: scrape.counts(hardware="linux"), {"cart": counts(failed=1)})
        assert "cart" in exporter.get("/").text and (checkout.folder / "data/tcid.db").exists()

        # prometheus_config is that file, with this exporter's port.
        assert take("prometheus") == "prometheus --config.file config/prometheus.yml\n"
        prometheus = start.prometheus(prometheus_config(exporter.address, rules=ROOT / "config/alerts.yml"))
        wait_until(lambda: prometheus.query('tcid_tests{job="tcid"}').counts() == {"cart": counts(failed=1)})
        wait_until(lambda: prometheus.query('ALERTS{alertname="TcidModelRegression", alertstate="firing"}').samples)


def test_uploads(checkout):
    with following(UPLOADS) as take:
        put(checkout.folder / "exporter.yml", take("upload:"))
        exporter = checkout.serve(take("openssl"))
        put(checkout.folder / "junit.xml", junit(cases("bert", 3, 1)))
        checkout.run(take("http://127.0.0.1:10325").replace("127.0.0.1:10325", exporter.address))
        assert exporter.wait_for_value("tcid_store_runs", 2).counts(hardware="linux") == {"bert": counts(3, 1)}


def test_fetching_from_github(checkout, monkeypatch):
    [config] = (yaml.safe_load(text) for _, text in code_blocks("docs/sources.md") if "github:" in text)
    with contextlib.closing(GitHub()) as github:
        github.add_run(1, {"results-linux": zipped({"junit.xml": junit(cases("bert", 3, 1))})})
        for source in config["sources"]:
            source["github"]["endpoint"] = github.url
        put(checkout.folder / "github.yml", yaml.safe_dump(config))
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        exporter = checkout.serve("tcid_exporter --config.file github.yml")
        exporter.wait_for(lambda scrape: scrape.counts(hardware="linux"), {"bert": counts(3, 1)})


class TransformersHub(Hub):
    """Serves its one folder under the name of each dataset of the transformers CI."""

    def classify(self, target, headers, on_hub):
        return super().classify(re.sub(r"[\w-]+/transformers_daily_ci", DATASET, target), headers, on_hub)


def test_the_transformers_ci(checkout, tmp_path, monkeypatch):
    dataset = tmp_path / "dataset"
    for age in range(3):
        put_results(dataset / days_ago(age), bert=failing("bert", 1))
        put_results(dataset / days_ago(age) / f"runs/{9 - age}-1900{9 - age}", bert=failing("bert", 2))
    assert "endpoint" not in (checkout.folder / "config/transformers.yml").read_text(), "it would override HF_ENDPOINT"

    with following(TRANSFORMERS) as take, contextlib.closing(TransformersHub(dataset)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        printed = checkout.run(take("trial.yml"))
        assert "4 files read, 0 rejected" in printed

        exporter = checkout.serve(take("config/transformers.yml"))
        scrape = exporter.wait_for_value("tcid_store_runs", 6)
        assert scrape.counts(hardware="nvidia") == {"bert": counts(99, 1)}
        assert scrape.counts(hardware="amd") == {"bert": counts(98, 2)}
