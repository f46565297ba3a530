#include "runs/merge/merge_rule.h"

#include <algorithm>

namespace tcid::runs {
namespace {

using Records = std::span<const JunitTest* const>;

// Removes the first record, and those after it that have the same `key`.
template <typename Key>
Records TakeAlike(Records& records, const Key& key) {
  const auto end = std::ranges::find_if(records, [&](const JunitTest* it) { return key(it) != key(records.front()); });
  const Records taken(records.begin(), end);
  records = {end, records.end()};
  return taken;
}

// A runner lists a test again for its teardown, a subtest or a rerun. Some list every try but the last as a pass, so a
// pass before a failure is no flake here.
MergedTest MergeWithinFile(Records records) {
  const bool last_counts = records.front()->file->part->duplicates == config::Duplicates::kLast;
  MergedTest merged{records.front()};
  bool has_failed = false;
  for (const JunitTest* test : records) {
    if (last_counts || test->status() > merged.deciding->status()) merged.deciding = test;
    if (test->record->seconds >= 0) merged.seconds = merged.seconds.value_or(0) + test->record->seconds;
    merged.flaky |= test->marked_flaky;
    has_failed |= IsFailing(test->status());
  }
  merged.flaky |= has_failed && records.back()->status() == Status::kPassed;
  return merged;
}

// Merges the parts into which `key` cuts the records. The part with the highest `rank` decides, and of equals the last.
template <typename Key, typename MergePart, typename Rank>
MergedTest MergeParts(Records records, const Key& key, const MergePart& merge_part, const Rank& rank) {
  MergedTest merged = merge_part(TakeAlike(records, key));
  while (!records.empty()) {
    const MergedTest part = merge_part(TakeAlike(records, key));
    const auto [better, worse] = std::minmax({merged.deciding->status(), part.deciding->status()});
    const bool flaky = merged.flaky || part.flaky || (better == Status::kPassed && IsFailing(worse));
    if (rank(part.deciding->status()) >= rank(merged.deciding->status())) merged = part;
    merged.flaky = flaky;
  }
  return merged;
}

// A skip says nothing if the test ran in another file or attempt.
MergedTest MergeWithinAttempt(Records records) {
  const auto worst_counts = [](Status status) { return status == Status::kSkipped ? -1 : static_cast<int>(status); };
  return MergeParts(records, std::mem_fn(&JunitTest::file), MergeWithinFile, worst_counts);
}

int CountFailedTries(Records records) {
  const auto tries = [](const JunitTest* it) { return IsFailing(it->status()) ? 1 + it->earlier_tries() : 0; };
  int count = 0;
  while (!records.empty()) {
    count += tries(std::ranges::max(TakeAlike(records, std::mem_fn(&JunitTest::attempt)), {}, tries));
  }
  return count;
}

}  // namespace

MergedTest MergeRecords(Records records) {
  const auto pass_counts = [](Status status) { return status == Status::kPassed ? 2 : (IsFailing(status) ? 1 : 0); };
  MergedTest merged = records.size() == 1
                          ? MergeWithinFile(records)
                          : MergeParts(records, std::mem_fn(&JunitTest::attempt), MergeWithinAttempt, pass_counts);
  if (!merged.flaky) {
    if (IsFailing(merged.deciding->status())) merged.failed_reruns = CountFailedTries(records) - 1;
    return merged;
  }
  const auto failure =
      std::ranges::find_if(records, [](const JunitTest* it) { return IsFailing(it->status()) || it->record->flaky; });
  if (failure != records.end()) merged.flake_message = (*failure)->record->message;
  return merged;
}

}  // namespace tcid::runs
