// A classname such as tests.v1.2.test_cart.Total does not show where folders end and classes begin, one unknown id
// makes pytest run nothing, and the paths in the user's command would run as well. So a plugin picks among the
// collected tests.

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runners/runner.h"
#include "text/pattern.h"

namespace tcid::runners {
namespace {

constexpr std::string_view kPytestPlugin = R"(import json
import pathlib
import re

import pytest

WANTED = json.loads(pathlib.Path(__file__).with_name("wanted.json").read_bytes())


def pytest_ignore_collect(collection_path, config):
    if collection_path.suffix != ".py" or collection_path.name == "__init__.py":
        return None
    if not any(f".{collection_path.stem}." in f".{classname}." for classname, _ in WANTED):
        return True


def is_wanted(item, prefix):
    path, bracket, parameters = item.nodeid.partition("[")
    file, *names = path.split("::")
    parts = [re.sub(r"\.py$", "", file).replace("/", "."), *names]
    classname, name = ".".join(filter(None, [prefix, *parts[:-1]])), parts[-1] + bracket + parameters
    # xdist's loadgroup adds "@group" to a name.
    return any(classname == theirs and f"{other}@".startswith(f"{name}@") for theirs, other in WANTED)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if is_wanted(item, config.option.junitprefix)]
)";

}  // namespace

Launch SelectInPytest(Words command, const Selection& selection) {
  command.insert(command.end(),
                 {"--junitxml=" + selection.report.string(), "--maxfail=0", "--continue-on-collection-errors"});
  // Python takes a file with the same size and second for unchanged, and a bisection checks out faster than that.
  Launch launch{.words = std::move(command), .variables = {{"PYTHONDONTWRITEBYTECODE", "1"}}};
  if (selection.company == Company::kWithSuite) return launch;

  const std::filesystem::path folder = selection.report.parent_path();
  nlohmann::json wanted = nlohmann::json::array();
  for (const ReportedTest& test : selection.tests) wanted.push_back(nlohmann::json::array({test.classname, test.name}));
  std::ofstream(folder / "wanted.json") << wanted;
  std::ofstream(folder / "tcid_selection.py") << kPytestPlugin;
  const char* others = std::getenv("PYTHONPATH");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
  launch.variables["PYTHONPATH"] = folder.string() + (others == nullptr ? "" : ":" + std::string(others));
  RemoveOptions({"--splits", "--group", "--num-shards", "--shard-id"}, launch.words);  // pytest-split and pytest-shard.
  launch.words.insert(launch.words.end(), {"-p", "tcid_selection"});
  return launch;
}

// Without xdist, a crash leaves no report at all.
bool IsPytestCrash(const Report& report, const Record& failure) {
  static const text::Pattern kCrash(R"(worker '\w+' crashed while running)");
  return kCrash.IsFoundIn(report.Text(failure.message));
}

}  // namespace tcid::runners
