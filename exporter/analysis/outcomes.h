#pragma once

#include <string_view>

#include "analysis/findings.h"
#include "config/config.h"

// A test's recent past is a string with one letter for each run, oldest first.
namespace tcid::analysis {

inline constexpr char kPass = 'P';  // Or, where only failures are named, not among them.
inline constexpr char kFail = 'F';
inline constexpr char kMassFail = 'M';  // Began to fail in a mass failure, which says little about the test.
inline constexpr char kNotRun = 'S';    // Skipped or gone, in a complete job.
inline constexpr char kUnseen = '-';    // The job was incomplete.
inline constexpr char kRetried = 'R';   // Passed on a retry. Only a FlakyTest tells this from a pass.

inline bool IsFailure(char outcome) { return outcome == kFail || outcome == kMassFail; }

// What a run that does not name a test says about it depends on how the test fails.
enum class FailsAs : std::uint8_t {
  kFailure,
  kError,   // Files that name only failures do not name these either.
  kModule,  // It has no pass of its own, so it has passed if a complete job does not name it.
};

inline FailsAs FailsAsIn(const TestResult& result) {
  if (result.is_module) return FailsAs::kModule;
  return result.outcome == Outcome::kError ? FailsAs::kError : FailsAs::kFailure;
}

// `unnamed` is the outcome of the job's tests that the run does not name.
char LetterOf(const TestResult& result, Outcome unnamed, FailsAs fails_as);

// The last outcome that is not kUnseen, if there is one.
char LastSeen(std::string_view outcomes);

// The number of failures since the last pass.
int StreakOf(std::string_view outcomes);
// Whether the test has failed since its last pass.
bool HasStreak(std::string_view outcomes);

// Of a test that is failing, and may be flaky with that cause.
State StateOf(std::string_view outcomes, bool is_flaky);

// How many runs the strips of a test's recent results show.
inline constexpr int kRecentRuns = 30;

std::string_view LastOutcomes(std::string_view outcomes, int runs);

// How many runs a test's past covers.
int RememberedRuns(const config::Thresholds& thresholds);

}  // namespace tcid::analysis
