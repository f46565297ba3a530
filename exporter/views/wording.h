#pragma once

#include <string>
#include <vector>

#include "history/latest_runs.h"
#include "views/site/asked.h"

// The words that several answers share.
namespace tcid::views {

// "1 test", "2 tests"
std::string Count(std::size_t count, std::string_view noun);
std::string Capitalized(std::string words);

// "1.25%", or a dash if nothing ran.
std::string FormatRate(const Counts& counts);
// ", 160 missing", to follow a rate. Empty if no test is.
std::string AndMissing(std::int64_t missing_tests);
// "250 ms", "4.12 s", "12m 30s". Empty for no time.
std::string FormatSeconds(std::optional<double> seconds);
// "2026-03-01 02:17", or the date alone for midnight.
std::string DescribeTime(Time time);
// The first characters of a commit's hash. Any other name of a commit stays whole.
std::string ShortCommit(const std::string& commit);

// "run 42", or "run-42" if that is its id.
std::string NameOfRun(const std::string& id);
// "2026-03-01", or "build-42 of 2026-03-01"
std::string DescribeRun(const RunMark& run);
// "amd", or "amd (trainer)" where several suites are shown.
std::string PlaceOf(const Asked& asked, const StreamId& stream);
// "main", or "the default branch" if its name is not known.
std::string NameOfBranch(const Asked& asked, const std::string& branch);
// What this project groups its tests by: "model", or "module" where each group is just a file, class or package.
std::string WordForModel(const Asked& asked);

// "passed", "passed on a retry", "did not fail".
std::string_view Describe(const TestResult& result);
// "passed", "skipped or gone", or, where passes are not named, "no longer failing".
std::string_view Describe(analysis::Resolution resolution);
// "known issue: the driver leaks memory"
std::string Describe(const analysis::KnownIssueNote& issue);
// "fixed", "marked known"
std::string_view Describe(analysis::Ending ending);

// A warning for each important name and each known issue that matches nothing.
std::vector<std::string> UnmatchedSettings(const history::LatestRuns& latest);

}  // namespace tcid::views
