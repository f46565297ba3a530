#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/report.h"
#include "results/test.h"

namespace tcid {

// One model in one run, from all of the run's files.
struct ModelResult {
  std::string name;
  JobEnding ending = JobEnding::kFinished;
  Counts counts;
  PerMode<Counts> by_mode;  // All unknown for a mode that is not known to have run.
  std::optional<double> seconds;
  PerMode<std::string> links;
  std::vector<TestResult> results;         // Of the tests that the files name. Sorted by test, each once.
  std::set<GpuMode> detailed_modes;        // Those in which passes and errors are named, and not only failures.
  std::optional<std::vector<Skip>> skips;  // Empty if the files give no reasons.
  int flaky = 0;
  std::map<std::string, Verdict> verdicts;  // By the test's id, which is cut if the run's may be.

  std::int64_t CountNamedFailures() const {
    return std::ranges::count_if(results, [](const TestResult& it) { return IsFailing(it.outcome); });
  }
};

// Something that a run is known to lack.
struct Gap {
  enum class Kind : std::uint8_t { kMissingShards, kUnreadFile };
  Kind kind = Kind::kMissingShards;
  std::string words;  // For a person: "shard 2 of 4", or which file could not be read and why.

  std::string Describe() const { return kind == Kind::kMissingShards ? "it lacks " + words : words; }
  bool operator==(const Gap&) const = default;
};

// Two files with the same tests, whose paths do not say how they belong together.
struct Ambiguity {
  std::string first_path;
  std::string second_path;
  std::string words;  // How they were read.

  std::string Describe() const { return first_path + " and " + second_path + " have the same tests, and " + words; }
  bool operator==(const Ambiguity&) const = default;
};

// One hardware, one suite, one run folder.
struct Run {
  std::int64_t number = 0;  // Of its row in the store.
  std::string hardware;
  std::string suite;
  std::string id;
  Time time;
  std::map<std::string, std::string> info;  // By label name: commit, gpu_name, python_version and so on. None is empty.
  std::string job_url;                      // The CI job that made the run. May be empty.
  std::vector<ModelResult> models;          // By name.
  int files = 0;                            // The attempts of one file count once.
  int attempts = 1;
  bool arrived_live = false;  // While a daemon was watching, and not in an import of the past.
  int suspect_files = 0;
  std::set<std::string> empty_suites;  // The names of the JUnit suites that have no test.
  std::vector<Gap> gaps;
  std::vector<Ambiguity> ambiguities;
  TestIdForm ids = TestIdForm::kWhole;
  std::vector<std::string> notes;  // For a person: which files and records were counted as one, and why.
};

}  // namespace tcid
