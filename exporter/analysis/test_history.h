#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "config/config.h"

// Follows a model's tests from run to run. Only tests that have failed lately are remembered by name.
namespace tcid::analysis {

struct TestHistory {
  std::string test;
  GpuMode mode = GpuMode::kUnknown;
  Status status = Status::kFailed;
  std::string outcomes;
  std::optional<RunMark> last_good;

  // About the present streak.
  RunMark first_bad;
  bool may_regress = false;  // We saw it begin, and have not accepted it as normal.
  bool known_issue = false;
  int suspect_runs = 0;    // Runs since it first counted towards a regression, or 0.
  int regressed_runs = 0;  // Runs since it became part of one, or 0.
};

// The past of every test that has no history of its own.
struct ModeHistory {
  std::string outcomes;
  std::optional<RunMark> last_complete;
};

struct TestsHistory {
  std::vector<TestHistory> tests;                         // By test and mode.
  std::array<ModeHistory, 3> modes;                       // By GpuMode.
  std::map<std::string, std::optional<RunMark>> skipped;  // Named skips, with the last run before they began.
  bool had_unnamed_errors = false;
};

// One run's view of one model.
struct Observation {
  const ModelResult& job;
  RunMark mark;
  TestIdForm ids = TestIdForm::kWhole;
  bool complete = false;
  int skip_jump_runs = 0;
  bool has_error_jump = false;
};

// Appends the run to every history. Failures count even in an incomplete job, but nothing passes in one.
// Returns the tests that are no longer failing in any mode.
std::vector<NoLongerFailing> RecordTests(const Observation& seen, const config::Thresholds& thresholds,
                                         TestsHistory& history);

}  // namespace tcid::analysis
