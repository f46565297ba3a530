#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "runs/merge/junit_run.h"
#include "text/hasher.h"

namespace tcid::runs {
namespace {

enum class Compare { kWithOrigin, kResultOnly };

// Hashes of a file's records, sorted.
using RecordHashes = std::vector<std::uint64_t>;

// TAP has no classes, and takes the file's name for one. So its records may be in another file under another id.
bool MayBeInAnotherFile(const JunitTest& test) { return test.shares_id || test.format() == Format::kTap; }

std::uint64_t HashOfRecord(const JunitTest& test, Compare compare, const JunitRun& run) {
  const Record& record = *test.record;
  const sources::Placement& place = test.file->part->place;
  text::Hasher hasher;
  hasher.Add(test.format() == Format::kTap ? text::Fingerprint(run.NameOf(test)) : NumberOf(test.name.id), place.model,
             place.mode, record.status);
  // Tools that merge reports may rewrite messages and suites' names, so those only stand in for missing times.
  hasher.Add(record.seconds >= 0 ? std::llround(record.seconds * 1000) : -1,
             record.seconds >= 0 ? "" : run.texts.Get(record.message));
  if (compare == Compare::kResultOnly) return hasher.hash();
  const JunitSuite& suite = test.stated_suite();
  hasher.Add(suite.hostname, suite.timestamp, suite.timestamp ? "" : suite.name, run.SourceFileOf(test));
  return hasher.hash();
}

RecordHashes RecordsOf(const JunitFile& file, Compare compare, const JunitRun& run) {
  RecordHashes records;
  for (const JunitTest& test : file.tests) {
    if (test.format() == Format::kTap && test.is_container() && !IsFailing(test.status())) continue;
    records.push_back(MayBeInAnotherFile(test) ? HashOfRecord(test, compare, run) : 0);
  }
  std::ranges::sort(records);
  return records;
}

bool IsDropped(const JunitFile& file) { return file.tests.front().dropped; }

void DropFile(JunitFile& file, const std::string& reason, JunitRun& run) {
  for (JunitTest& test : file.tests) test.dropped = true;
  run.notes.push_back(fmt::format("{} is not counted: {}.", file.part->path, reason));
}

bool MayShareRecords(const JunitFile& a, const JunitFile& b) {
  const bool are_attempts = a.tests.front().attempt() != b.tests.front().attempt() && a.cell.words == b.cell.words;
  return !are_attempts && !OnDifferentPlatforms(a.cell, b.cell);
}

// The files seen so far that another may contain.
class PossibleParts {
 public:
  void Add(JunitFile& file, RecordHashes records) {
    if (records.front() == 0) return;  // It has a test that no other file has.
    const std::uint64_t first = records.front();
    by_first_record_.emplace(first, std::pair(&file, std::move(records)));
  }

  // Returns the files that `whole` contains, and removes their records from `rest`.
  std::vector<JunitFile*> TakeFrom(const JunitFile& whole, RecordHashes& rest) const {
    RecordHashes distinct = rest;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    std::vector<JunitFile*> parts;
    for (const std::uint64_t record : distinct) {
      for (auto [it, end] = by_first_record_.equal_range(record); it != end; ++it) {
        const auto& [file, records] = it->second;
        if (IsDropped(*file) || !MayShareRecords(*file, whole) || !std::ranges::includes(rest, records)) continue;
        RecordHashes remaining;
        std::ranges::set_difference(rest, records, std::back_inserter(remaining));
        rest = std::move(remaining);
        parts.push_back(file);
      }
    }
    return parts;
  }

 private:
  std::multimap<std::uint64_t, std::pair<JunitFile*, RecordHashes>> by_first_record_;
};

void DropContainedFiles(const std::vector<JunitFile*>& smallest_first, Compare compare, JunitRun& run) {
  PossibleParts seen;
  for (JunitFile* file : smallest_first) {
    if (IsDropped(*file)) continue;
    RecordHashes records = RecordsOf(*file, compare, run);
    if (records.empty()) continue;
    RecordHashes rest = records;
    const std::vector<JunitFile*> parts = seen.TakeFrom(*file, rest);
    if (rest.empty() && parts.size() > 1) {
      DropFile(*file, fmt::format("it merges {} other files", parts.size()), run);
    } else if (compare == Compare::kWithOrigin && rest.empty()) {
      DropFile(*file, fmt::format("it is a copy of {}", parts.front()->part->path), run);
    } else if (compare == Compare::kWithOrigin) {
      for (JunitFile* part : parts) DropFile(*part, fmt::format("its records are also in {}", file->part->path), run);
    }
    seen.Add(*file, std::move(records));
  }
}

}  // namespace

void DropCopies(JunitRun& run) {
  std::vector<JunitFile*> files;
  for (JunitFile& file : run.files) {
    if (std::ranges::any_of(file.tests, MayBeInAnotherFile)) {
      files.push_back(&file);
    }
  }
  if (files.size() < 2) return;
  // Of equal files the first is kept, which should be the one whose path says most about its job.
  std::ranges::stable_sort(files, {}, [](const JunitFile* file) {
    return std::tuple(file->tests.size(), -file->part->place.attempt, -std::ssize(file->cell.platform),
                      file->cell.retry == 0, file->part->path.size());
  });
  DropContainedFiles(files, Compare::kWithOrigin, run);
  DropContainedFiles(files, Compare::kResultOnly, run);
}

}  // namespace tcid::runs
