#pragma once

#include <optional>
#include <string>

#include "results/verdict.h"
#include "runners/checkout.h"
#include "runners/test_command.h"

namespace tcid::runners {

struct Bisection {
  ReportedTest test;
  Company company = Company::kAlone;
  std::string good;  // It is `bad`, or an ancestor of it.
  std::string bad;
  int times = 3;      // How often the test runs at each end, and on the culprit.
  std::string build;  // A shell command to run on each commit. May be empty.
};

struct BisectionResult {
  std::optional<Verdict> verdict;  // Empty if the test could not be run at all.
  std::string words;               // For a person.
};

// Repeats the test at both ends, and then searches the commits between them. It leaves the checkout on any commit. An
// error means that the command could not start.
//
// It does not use `git bisect`, which would leave its state behind if the job were killed, and which trusts each
// answer.
Result<BisectionResult> Bisect(const Bisection& bisection, const TestCommand& command, Checkout& checkout,
                               Children& children);

}  // namespace tcid::runners
