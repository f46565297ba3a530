"""Small projects for real test runners.

Each test adds its label to the file $CALLS. One whose label begins with "broken" always fails, and one that begins with
"flaky" fails on its first call. Names are awkward on purpose, and passing tests have names that a loose pattern would
select too.
"""

import json
import os
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from harness.drops import put
from harness.exporter import run
from harness.paths import ROOT
from harness.uploads import NO_CI
from harness.waiting import PATIENCE

PYTEST = ["/usr/bin/python3", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
NODE_MODULES = ROOT / "tests/e2e/runners/js/node_modules"
AWKWARD = "a+b (c) [d] $(touch pwned) 'e' \"f\" | é.*"
# This pytest's own settings must not reach the ones that it starts. Loading no plugin makes those start faster.
OWN_PYTEST = {name: "" for name in os.environ if name.startswith("PYTEST_")} | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@dataclass
class Project:
    folder: Path
    runner: str
    command: list
    env: dict = field(default_factory=dict)
    stdout: str = "stdout.txt"  # Where the job sends the command's output.

    @property
    def reports(self):
        return self.folder / "reports"

    def variables(self):
        return NO_CI | OWN_PYTEST | {"CALLS": str(self.folder / "calls"), "TCID_URL": ""} | self.env

    def run_tests(self):
        self.reports.mkdir(exist_ok=True)
        with (self.folder / self.stdout).open("w") as out:
            options = {"cwd": self.folder, "env": os.environ | self.variables(), "timeout": PATIENCE}
            subprocess.run(self.command, stdin=subprocess.DEVNULL, stdout=out, **options)
        return self

    def confirm(self, *flags, command=None, status=0):
        words = ("confirm", "--runner", self.runner, *flags, "reports", "--", *(command or self.command))
        return run(*words, cwd=self.folder, env=self.variables(), status=status)

    def calls(self):
        return Counter((self.folder / "calls").read_text().split())


PYTHON_STEP = """
import os
import pytest

def step(label):
    with open(os.environ["CALLS"], "a+") as calls:
        calls.write(label + "\\n")
        calls.seek(0)
        is_first = calls.read().split().count(label) == 1
    if label.startswith("broken") or (label.startswith("flaky") and is_first):
        raise ValueError("no")
"""


def python_project(folder, **sources):
    put(folder / "pytest.ini", "[pytest]\n")
    for name, source in sources.items():
        put(folder / f"tests/{name}.py", PYTHON_STEP + source)
    return Project(folder, "pytest", [*PYTEST, "tests", "--junitxml", "reports/junit.xml"])


def pytest_project(folder):
    source = f"""
class TestOuter:
    class TestInner:
        @pytest.mark.parametrize("label", ["broken", "flaky", "ok"], ids={[AWKWARD, "x::y[1]", "x::y[1] z"]!r})
        def test_p(self, label):
            step(label)
"""
    twin = "def test_it(): step('%s')\ndef test_it_too(): step('ok-%s')\n"
    sources = {"v1.2/test_d": source, "test_a": twin % ("flaky2", 1), "test_b": twin % ("ok-twin", 2)}
    return python_project(folder, **sources)


def xdist_project(folder):
    source = "@pytest.mark.xdist_group('db')\n@pytest.mark.parametrize('label', ['broken', 'flaky', 'flaky2', 'ok'])\n"
    project = python_project(folder, test_a=source + "def test_p(label): step(label)\n")
    project.command += ["-p", "xdist.plugin", "-n1", "--dist=loadgroup", "--junit-prefix=shop"]
    return project


GO_STEP = """
import ("os"; "strings"; "testing")

func isFirst(label string) bool {
    before, _ := os.ReadFile(os.Getenv("CALLS"))
    os.WriteFile(os.Getenv("CALLS"), append(before, label+"\\n"...), 0o600)
    return !strings.Contains("\\n"+string(before), "\\n"+label+"\\n")
}

func step(t *testing.T, label string) {
    if first := isFirst(label); strings.HasPrefix(label, "broken") || strings.HasPrefix(label, "flaky") && first {
        t.Error("no")
    }
}
"""


def go_module(folder, **sources):
    put(folder / "go.mod", "module example.com/shop\n\ngo 1.19\n")
    for package, source in sources.items():
        put(folder / package / "it_test.go", f"package {package}\n{GO_STEP}{source}")
    command = ["go", "test", "-json", "-vet", "off", "-p", "1", "-short", "./..."]
    return Project(folder, "go", command, {"GOFLAGS": "-buildvcs=false"}, stdout="reports/go-test.json")


def go_project(folder):
    cart = f"""
func TestA(t *testing.T) {{
    t.Run({json.dumps(AWKWARD)}, func(t *testing.T) {{ step(t, "broken") }})
    t.Run("same", func(t *testing.T) {{ step(t, "ok") }})
}}
func TestAB(t *testing.T) {{
    t.Run("x/y", func(t *testing.T) {{ step(t, "ok-1") }})
    t.Run("x/y", func(t *testing.T) {{ step(t, "flaky") }})
}}
func TestB(t *testing.T) {{ step(t, "ok-twin") }}
"""
    return go_module(folder, cart=cart, tax='func TestB(t *testing.T) { step(t, "flaky2") }')


def gotestsum_project(folder):
    project = go_project(folder)
    project.command = ["gotestsum", "--junitfile", "reports/junit.xml", "--jsonfile=reports/go-test.json", "--"]
    project.command += ["-vet=off", "-p=1", "./..."]
    project.stdout = "stdout.txt"
    return project


GTEST_SOURCE = """
#include <gtest/gtest.h>
#include <fstream>
void Step(const std::string& label) {
  bool is_first = true;
  std::ifstream before(getenv("CALLS"));
  for (std::string line; before >> line;) is_first &= line != label;
  std::ofstream(getenv("CALLS"), std::ios::app) << label << "\\n";
  if (label.find("broken") == 0 || (label.find("flaky") == 0 && is_first)) ADD_FAILURE() << "no";
}
TEST(Cart, Total) { Step("broken"); }
TEST(Cart, TotalToo) { Step("ok"); }
struct P : testing::TestWithParam<int> {};
TEST_P(P, V) { Step(GetParam() == 1 ? "flaky" : "ok-" + std::to_string(GetParam())); }
INSTANTIATE_TEST_SUITE_P(Inst, P, testing::Range(0, 12));
template <typename T> struct Ty : testing::Test {};
using Types = testing::Types<int, char>;
TYPED_TEST_SUITE(Ty, Types);
TYPED_TEST(Ty, W) { Step(sizeof(TypeParam) == 1 ? "flaky2" : "ok-int"); }
"""


def gtest_project(folder):
    source = put(folder / "tests.cpp", GTEST_SOURCE)
    subprocess.run(["g++", source, "-o", folder / "tests", "-lgtest_main", "-lgtest"], check=True)
    return Project(folder, "gtest", ["./tests", "--gtest_output=xml:reports/unit.xml"])


SHELL_STEP = """
echo "$1" >>"$CALLS"
case $1 in broken*) exit 1;; flaky*) test "$(grep -cx "$1" "$CALLS")" != 1; esac
"""


def ctest_project(folder):
    put(folder / "step", SHELL_STEP)
    labels = {AWKWARD: "broken", "Ty.W<int>": "flaky", "TyxW<int>": "ok", "Inst/P.V/1": "flaky2", "Inst/P.V/10": "ok-2"}
    lines = [f"add_test([==[{name}]==] sh {folder}/step {label})\n" for name, label in labels.items()]
    put(folder / "build/CTestTestfile.cmake", "".join(lines))
    command = ["ctest", "--test-dir", "build", "-R", ".", "--output-junit", str(folder / "reports/ctest.xml")]
    return Project(folder, "ctest", command)


JS_STEP = """
const fs = require("fs");
const step = (label) => () => {
  fs.appendFileSync(process.env.CALLS, label + "\\n");
  const isFirst = fs.readFileSync(process.env.CALLS, "utf8").split("\\n").filter((it) => it === label).length === 1;
  if (label.startsWith("broken") || (label.startsWith("flaky") && isFirst)) throw new Error("no");
};
"""


def put_js_tests(folder, settings=None):
    put(folder / "package.json", settings or {})
    (folder / "node_modules").mkdir()
    for package in ("jest-junit", "vitest"):
        (folder / "node_modules" / package).symlink_to(NODE_MODULES / package)
    cart = f"""
describe("cart", () => describe("total > tax", () => {{
  test({json.dumps(AWKWARD)}, step("broken"));
  test("rounds", step("flaky"));
  test("rounds up", step("ok"));
}}));
"""
    put(folder / "cart.test.js", JS_STEP + cart)
    put(folder / "tax.test.js", JS_STEP + 'test("-alone", step("flaky2"));\ntest("not -alone", step("ok-2"));')


def jest_project(folder):
    put_js_tests(folder, {"jest": {"transform": {}, "cacheDirectory": str(folder / "cache")}})
    command = [str(NODE_MODULES / ".bin/jest"), "-i", "--reporters", "default", "--reporters", "jest-junit"]
    return Project(folder, "jest", command, {"JEST_JUNIT_OUTPUT_DIR": "reports"})


def jest_with_templates_project(folder):
    options = {"classNameTemplate": "{classname}", "titleTemplate": "{title}", "ancestorSeparator": " › "}
    options |= {"addFileAttribute": "true", "outputDirectory": "reports"}
    settings = {"transform": {}, "cacheDirectory": str(folder / "cache"), "reporters": [["jest-junit", options]]}
    put_js_tests(folder, {"jest": settings})
    put(folder / "tax.test.js", JS_STEP + 'describe("tax", () => test("rounds", step("flaky2")));')
    return Project(folder, "jest", [str(NODE_MODULES / ".bin/jest"), "-i"])


def vitest_project(folder):
    put_js_tests(folder)
    command = [str(NODE_MODULES / ".bin/vitest"), "run", "--globals", "--no-file-parallelism", "--reporter", "junit"]
    return Project(folder, "vitest", [*command, "--outputFile=reports/junit.xml"])
