#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/report.h"
#include "runners/runner.h"

namespace tcid::runners {

// The names of a record, with its suite. Empty for one that stands for a module or a package, which cannot be selected.
std::optional<ReportedTest> TestOf(const Report& report, const Record& record);

// What a test did when it was run again.
struct Rerun {
  Status status = Status::kSkipped;  // Also if it did not run, or passed in a process that crashed.
  std::string message;
  double seconds = -1;  // Negative if unknown.
};

// The user's own command for running tests.
class TestCommand {
 public:
  TestCommand(const Runner& runner, Words words) : runner_(runner), words_(std::move(words)) {}

  // Runs the tests in new processes. The result is in step with them. An error means that the command could not start.
  //
  // Runners exit with 0 when nothing matches, and run more than was asked for. So only their report counts, and in it
  // only these tests.
  Result<std::vector<Rerun>> Run(std::span<const ReportedTest> tests, Company company, Children& children,
                                 Duration longest = 365 * kDay) const;

  // Whether this failure ended its process.
  bool IsCrash(const Report& report, const Record& record) const;
  std::string GroupOf(const ReportedTest& test) const { return runner_.group == nullptr ? "" : test.*runner_.group; }

 private:
  Result<Report> RunProcess(std::span<const ReportedTest> tests, Company company, Children& children,
                            Duration longest) const;
  Rerun Find(const ReportedTest& test, const Report& report) const;

  const Runner& runner_;
  Words words_;
};

}  // namespace tcid::runners
