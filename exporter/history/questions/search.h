#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/questions/past_results.h"
#include "history/questions/search_words.h"

// Finds models, tests and failure messages. All of it points into the timeline, and may throw StoreError.
//
// It covers the tests of each stream's last 7 runs, and every test that has ever failed, also if a retry then passed.
namespace tcid::history {

struct FoundModel {
  std::string model;
  const Stream* stream = nullptr;  // The first of the suite that has it.
};

struct FoundTest {
  std::string model;
  std::string test;
  const Stream* stream = nullptr;
  std::size_t position = 0;  // Of the last run in which it failed, or if there is none, of the last that names it.
  Outcome outcome = Outcome::kPassed;

  const PastRun& run() const { return stream->runs[position]; }
};

struct FoundMessage {
  std::string id;  // A hash of the text.
  std::string message;
  std::int64_t failures = 0;  // Over all tests, GPU modes, runs and hardwares.
  Time first_seen;
  std::vector<FoundTest> tests;  // The few that failed with it last, newest first. Never empty.
  std::size_t all_tests = 0;
};

struct SearchResults {
  std::vector<FoundModel> models;      // The shortest name first.
  std::vector<FoundTest> tests;        // Those that have failed come first, newest first.
  std::vector<FoundMessage> messages;  // Newest first.
  // More than kMostFound tests or messages match, and the others are left out.
  bool has_more = false;
  // Set if the history has too many failures for one search. Runs before this time may not have been searched.
  std::optional<Time> stopped_at;
};

inline constexpr std::size_t kMostFound = 2000;

// A test must have each word in its id or its model's name. A message must have one word, and its test the others.
// With the id of a message, it gives that message alone, with all its tests.
SearchResults Search(const Timeline& timeline, std::span<const Stream* const> streams, const SearchWords& words,
                     std::string_view only_message = "");

}  // namespace tcid::history
