#include "runs/merge/same_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "text/hasher.h"

namespace tcid::runs {
namespace {

// Masking an address must not make two tests one. So if one attempt of one cell has two names that are masked alike,
// all keep the names that they were given.
bool NeedsStatedIds(const SameIdTests& same_id) {
  std::map<std::pair<std::uint64_t, std::int64_t>, TextId> seen;
  return std::ranges::any_of(same_id, [&seen](const JunitTest* test) {
    const TextId stated = test->name.stated_id;
    return !test->dropped && seen.try_emplace({test->file->cell_hash, test->attempt()}, stated).first->second != stated;
  });
}

// A retry's path may say less about its cell than the first attempt's did, as retry.xml does, but nothing else.
bool MayBeRetryOf(const TestRecords& later, const TestRecords& earlier, const JunitRun& run) {
  const JunitTest& retry = later.first();
  const JunitTest& first = earlier.first();
  const StatedPlacePtr& retry_upload = retry.file->part->place.stated;
  const StatedPlacePtr& first_upload = first.file->part->place.stated;
  return first.attempt() < retry.attempt() && later.id == earlier.id && later.occurrence == earlier.occurrence &&
         std::ranges::includes(first.file->cell.words, retry.file->cell.words) &&
         (!retry_upload || !first_upload || retry_upload->job == first_upload->job || retry.file->cell.retry > 0) &&
         (retry.name.is_qualified || retry.suite().name == first.suite().name) &&
         run.SourceFileOf(retry) == run.SourceFileOf(first);
}

// The one test that `later` is a retry of. Null if there is none, or if several fit equally well.
TestRecords* FirstAttemptOf(const TestRecords& later, std::vector<TestRecords>& tests, const JunitRun& run) {
  const auto fit = [&retry = later.first()](const TestRecords& earlier) {
    const JunitTest& first = earlier.first();
    return std::tuple(first.file->cell.words == retry.file->cell.words, first.suite().name == retry.suite().name,
                      StableHostOf(first) == StableHostOf(retry));
  };
  TestRecords* best = nullptr;
  bool is_tied = false;
  for (TestRecords& earlier : tests) {
    if (earlier.records.empty() || !MayBeRetryOf(later, earlier, run)) continue;
    if (best == nullptr || fit(earlier) > fit(*best)) {
      best = &earlier;
      is_tied = false;
    } else if (fit(earlier) == fit(*best)) {
      is_tied = true;
    }
  }
  return is_tied ? nullptr : best;
}

void JoinRetries(std::vector<TestRecords>& tests, const JunitRun& run) {
  constexpr std::size_t kMostWithSameId = 1000;  // The work grows with the square of their number.
  if (tests.size() > kMostWithSameId) return;
  // The tests are in the order of their first attempts, so a retry of a retry finds the first attempt.
  for (TestRecords& later : tests) {
    if (later.first().attempt() == tests.front().first().attempt()) continue;
    if (TestRecords* earlier = FirstAttemptOf(later, tests, run)) {
      earlier->records.insert(earlier->records.end(), later.records.begin(), later.records.end());
      std::ranges::stable_sort(earlier->records, {}, &JunitTest::attempt);
      later.records.clear();
    }
  }
  std::erase_if(tests, [](const TestRecords& test) { return test.records.empty(); });
}

}  // namespace

std::string ParentSuitesOf(const JunitTest& test) {
  const std::vector<JunitSuite>& all = test.file->part->report.junit_suites;
  std::vector<std::string_view> names;
  for (std::uint32_t index = test.stated_suite().parent; index != 0; index = all[index].parent) {
    names.push_back(test.file->suites[index].name);
  }
  return fmt::format("{}", fmt::join(names.rbegin(), names.rend(), " > "));
}

std::string StableHostOf(const JunitTest& test) {
  const std::string& hostname = test.stated_suite().hostname;
  return hostname.empty() || test.suite().name == "pytest" || sources::IsRunnerName(hostname) ? "" : hostname;
}

std::vector<TestRecords> SortIntoTests(const SameIdTests& same_id, const JunitRun& run) {
  const bool uses_stated_ids = NeedsStatedIds(same_id);
  SameIdTests by_attempt = same_id;
  std::erase_if(by_attempt, [](const JunitTest* test) { return test->dropped; });
  std::ranges::stable_sort(by_attempt, {}, &JunitTest::attempt);

  std::vector<TestRecords> tests;
  // All of these are positions in `tests`.
  std::map<std::tuple<const SuiteOfTest*, std::int64_t, TextId, TextId>, std::size_t> repeated;
  std::map<std::pair<std::uint64_t, int>, std::size_t> in_cell;
  std::map<std::tuple<const JunitFile*, std::int64_t, std::uint64_t>, int> occurrences;
  for (const JunitTest* test : by_attempt) {
    const TextId id = uses_stated_ids ? test->name.stated_id : test->name.id;
    const bool may_be_repeated =
        test->name.may_be_repeated && test->file->part->duplicates != config::Duplicates::kEach;
    const std::tuple in_suite(&test->suite(), test->attempt(), id, test->record->file);
    auto same = may_be_repeated ? repeated.find(in_suite) : repeated.end();
    if (same == repeated.end()) {
      const std::uint64_t place = text::HashOf(id, test->file->cell_hash, test->suite().name, ParentSuitesOf(*test),
                                               run.SourceFileOf(*test), StableHostOf(*test));
      const int occurrence = occurrences[{test->file, test->attempt(), place}]++;
      const auto [found, is_new] = in_cell.try_emplace({place, occurrence}, tests.size());
      if (is_new) tests.push_back({.id = id, .occurrence = occurrence});
      same = repeated.insert_or_assign(in_suite, found->second).first;
    }
    tests[same->second].records.push_back(test);
  }
  JoinRetries(tests, run);
  return tests;
}

}  // namespace tcid::runs
