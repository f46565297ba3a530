// CTest. It runs the fixtures of the chosen tests by itself.

#include <fmt/format.h>

#include "runners/runner.h"

namespace tcid::runners {

Launch SelectInCtest(Words command, const Selection& selection) {
  RemoveOptions({"--output-junit"}, command);
  RemoveFlags({"--stop-on-failure", "--rerun-failed"}, command);
  command.insert(command.end(), {"--output-junit", selection.report.string()});
  if (selection.company == Company::kWithSuite) return {.words = std::move(command)};
  // -I chooses a shard by position. CMake's expressions allow only a few groups, so each name has its own anchors.
  RemoveOptions({"-R", "--tests-regex", "-I", "--tests-information"}, command);
  Words patterns;
  for (const ReportedTest& test : selection.tests) patterns.push_back("^" + Escaped(test.name) + "$");
  command.insert(command.end(), {"-R", fmt::format("{}", fmt::join(patterns, "|"))});
  return {.words = std::move(command)};
}

}  // namespace tcid::runners
