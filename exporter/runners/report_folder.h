#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "runners/test_command.h"

namespace tcid::runners {

// A report that the job's tests have written.
struct FirstReport {
  std::string path;  // Within the folder.
  Report report;
  std::string bytes;
  std::filesystem::file_time_type modified;
};

// A record of a first report, and what its test did in each re-run.
struct Failure {
  const FirstReport* file = nullptr;
  const Record* record = nullptr;
  ReportedTest test;
  std::string id;         // As outputs show it.
  bool is_crash = false;  // Other tests never ran because of it, so a pass does not make up for it.
  std::string left_out;   // For a person: why it is not run again. Empty if it is.
  std::vector<Rerun> reruns;

  bool HasPassed() const { return !reruns.empty() && reruns.back().status == Status::kPassed; }
};

// The reports of one CI job, and their later attempts in attempt-N/.
class ReportFolder {
 public:
  // `path` is a folder or one report. Attempts that `confirm` wrote for an earlier job in the same workspace are
  // removed, since their passes would hide this job's failures. Fails if there is no report.
  static Result<ReportFolder> Open(const std::filesystem::path& path);

  // Each test once. They point into this object.
  std::vector<Failure> Failures(const TestCommand& command) const;

  // For after a re-run, since the user's command may write where it did the first time.
  Result<void> RestoreFirstReports() const;

  // Writes the re-runs as JUnit, under the names and suites of their first reports. Returns the folders.
  Result<std::vector<std::filesystem::path>> WriteAttempts(std::span<const Failure> failures) const;

 private:
  std::filesystem::path folder_;
  std::deque<FirstReport> reports_;
  int last_attempt_ = 1;
};

}  // namespace tcid::runners
