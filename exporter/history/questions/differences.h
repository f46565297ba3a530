#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "history/questions/past_results.h"

// What differs between two runs, which may be of two hardwares. It may throw StoreError.
namespace tcid::history {

// In the order in which they are listed.
enum class Change : std::uint8_t {
  kNewlyFailing,
  kFixed,     // Or, where only failures are named, no longer among them.
  kNoResult,  // Its job is incomplete in the second run.
  kSkipped,
  kRemoved,
  kAdded,  // Or no longer skipped. An added test that fails is newly failing.
  kSlower,
};
inline constexpr std::array kChanges{Change::kNewlyFailing, Change::kFixed, Change::kNoResult, Change::kSkipped,
                                     Change::kRemoved,      Change::kAdded, Change::kSlower};
std::string_view Name(Change change);

struct RunInStream {
  const Stream* stream = nullptr;
  std::size_t position = 0;

  const PastRun& run() const { return stream->runs[position]; }
};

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
  int still_failing = 0;
  bool names_passes = true;  // False if some job on either side names only its failures.
};

Differences DifferencesBetween(const Timeline& timeline, RunInStream from, RunInStream to);

}  // namespace tcid::history
