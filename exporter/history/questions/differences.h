#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "history/questions/past_results.h"
#include "history/when.h"

// What differs between two runs, which may be of two hardwares. It may throw StoreError.
namespace tcid::history {

// In the order in which they are listed.
enum class Change : std::uint8_t {
  kNewlyFailing,
  kFixed,     // Or, where only failures are named, no longer among them.
  kNoResult,  // The second run is known to lack its result, as after a crash.
  kSkipped,
  kUnskipped,  // It passes again.
  kRemoved,
  kAdded,  // If it fails, it is listed as newly failing too.
  kSlower,
};
inline constexpr std::array kChanges{Change::kNewlyFailing, Change::kFixed,   Change::kNoResult, Change::kSkipped,
                                     Change::kUnskipped,    Change::kRemoved, Change::kAdded,    Change::kSlower};
std::string_view Name(Change change);

// The tests that began or ceased to fail with one final exception, once numbers, paths and models are masked.
struct CauseOfChange {
  std::string id;
  Change change = Change::kNewlyFailing;
  Cause cause = Cause::kOther;
  std::string exception;  // As one of the tests gives it. May be empty.
  int tests = 0;
  int models = 0;
};

struct ChangedTest {
  Change change = Change::kNewlyFailing;
  std::string model;
  std::string test;
  TestResult before;
  TestResult after;
  // For a test that fails on one side, its message there and its position in Differences::causes.
  std::string message;
  std::optional<std::size_t> cause;
};

// A model whose job differs in a way that the names of its tests may not show. A side that lacks the model is empty.
struct ChangedModel {
  std::string model;
  std::optional<analysis::ModelFindings> before;
  std::optional<analysis::ModelFindings> after;
  bool slower = false;
};

struct Differences {
  std::vector<ChangedTest> tests;     // By change, cause, model and id. Slower ones by the time that they add.
  std::vector<CauseOfChange> causes;  // By change, and then the largest first.
  std::vector<ChangedModel> models;   // By name.
  int still_failing = 0;     // Also those that failed before an incomplete job of the first run, which lacks them.
  bool names_passes = true;  // False if some job on either side names only its failures.
};

Differences DifferencesBetween(const Timeline& timeline, RunInStream from, RunInStream to);

// Its last step, from causes_of_change.cpp. Gives the newly failing and the fixed tests their messages and causes, and
// lists the causes.
void AddCauses(const Timeline& timeline, RunInStream from, RunInStream to, Differences& differences);

}  // namespace tcid::history
