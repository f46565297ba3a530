#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/questions/past_results.h"

// One test's results in every run. All of it points into the timeline, and may throw StoreError.
namespace tcid::history {

struct ResultInRun : TestResult {
  std::size_t position = 0;  // Of the run.
  TextId model{};            // As that run calls it.
};

// The test in one stream.
struct TestInStream {
  const Stream* stream = nullptr;
  std::string model;
  analysis::FailsAs fails_as = analysis::FailsAs::kFailure;
  // Over all GPU modes, for each run from the first in which the test may have existed. Never empty.
  std::vector<ResultInRun> results;
  std::vector<ResultInRun> by_mode;  // Those that the runs name, oldest first.
  std::optional<analysis::FlakyTest> flaky;
  std::optional<analysis::Slowdown> slowdown;

  int Count(Outcome outcome) const;
  // Positions of runs. Empty if there is no such run.
  std::optional<std::size_t> LastFailure() const;
  std::optional<std::size_t> LastPass() const;  // Or, where only failures are named, the last run without one.
  // The first failure after that pass, unless the test has been skipped or removed since.
  std::optional<std::size_t> FailingSince() const;
};

struct TestStory {
  std::string id;
  std::vector<TestInStream> streams;  // Empty if no run names the test.
};

// Only the results of each stream's last `timed_runs` have their times.
TestStory StoryOf(const Timeline& timeline, std::span<const Stream* const> streams, const std::string& id,
                  std::size_t timed_runs);

struct ResultInMode {
  ResultInRun result;
  std::string message;
  std::string job_url;
};

// The test in one run. It points into the story.
struct StoryEntry {
  const TestInStream* test = nullptr;
  ResultInRun result;
  // These are filled by AddDetails.
  std::vector<ResultInMode> modes;
  std::string message;  // Of the mode that decides `result`.
  std::string job_url;

  const PastRun& run() const { return test->stream->runs[result.position]; }
};

// The runs of all streams, newest first.
std::vector<StoryEntry> EntriesOf(const TestStory& story);
// Reads times, messages and links, which costs too much for a whole history.
void AddDetails(const Timeline& timeline, std::span<StoryEntry> entries);

}  // namespace tcid::history
