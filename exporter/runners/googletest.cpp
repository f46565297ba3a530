// A GoogleTest program. Of two flags with one name, it takes the later.

#include <fmt/format.h>

#include "runners/runner.h"

namespace tcid::runners {

Launch SelectInGoogleTest(Words command, const Selection& selection) {
  RemoveFlags({"--gtest_fail_fast", "--gtest_repeat"}, command);
  command.push_back("--gtest_output=xml:" + selection.report.string());
  if (selection.company == Company::kWithSuite) return {.words = std::move(command)};
  Words names;
  for (const ReportedTest& test : selection.tests) names.push_back(test.classname + "." + test.name);
  command.push_back(fmt::format("--gtest_filter={}", fmt::join(names, ":")));
  // In a job that is one shard, the chosen tests would be shared out again.
  return {.words = std::move(command), .variables = {{"GTEST_TOTAL_SHARDS", "1"}, {"GTEST_SHARD_INDEX", "0"}}};
}

}  // namespace tcid::runners
