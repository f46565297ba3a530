#include "runs/merge/overlaps.h"

#include <algorithm>
#include <tuple>

#include "sources/path_names.h"

namespace tcid::runs {
namespace {

// As junit.xml and junit-second.xml are, or unit-1.xml and unit-2.xml. mysql.xml and sqlite.xml name two cells.
bool AreNamedAlike(const JunitFile& a, const JunitFile& b) {
  return a.cell.folder == b.cell.folder &&
         (std::ranges::includes(a.cell.words, b.cell.words) || std::ranges::includes(b.cell.words, a.cell.words) ||
          sources::WithoutNumbers(a.part->place.job) == sources::WithoutNumbers(b.part->place.job));
}

}  // namespace

void Overlaps::Add(std::span<const TestRecords> tests) {
  struct First {
    const JunitTest* record;
    const TestRecords* test;
    std::set<const JunitFile*> files;
  };
  std::map<std::tuple<std::vector<std::string>, std::int64_t, TextId>, First> by_platform_and_attempt;
  for (const TestRecords& test : tests) {
    for (const JunitTest* record : test.records) {
      if (!record->ran() || record->name.is_module) continue;
      First& first = by_platform_and_attempt
                         .try_emplace({record->file->cell.platform, record->attempt(), test.id}, First{record, &test})
                         .first->second;
      if (!first.files.insert(record->file).second || record == first.record) continue;
      if (first.files.size() == 2) ++also_ran_elsewhere_[first.record->file];
      ++also_ran_elsewhere_[record->file];
      // Suites or source files that differ say that these are two tests.
      if (first.test != &test && first.record->suite().name != record->suite().name) continue;
      if (first.test != &test && first.record->suite().file != record->suite().file) continue;
      Shared& shared = pairs_[{first.record->file, record->file}];
      ++shared.tests;
      shared.failed_in_first += IsFailing(first.record->status()) ? 1 : 0;
      shared.failed_in_second += IsFailing(record->status()) ? 1 : 0;
      shared.merged |= first.test == &test;
      shared.disagree |= IsFailing(first.record->status()) != IsFailing(record->status());
    }
  }
}

bool Overlaps::IsShard(const JunitFile& file) const {
  const auto elsewhere = also_ran_elsewhere_.find(&file);
  return elsewhere == also_ran_elsewhere_.end() || 2 * elsewhere->second < file.CountRan();
}

// Empty if there is only one way to read them.
std::string Overlaps::HowTheyAreRead(const JunitFile& first, const JunitFile& second, const Shared& shared) {
  const sources::Placement& a = first.part->place;
  const sources::Placement& b = second.part->place;
  if (a.shard != b.shard || (a.stated && b.stated && a.stated->job != b.stated->job)) return "";
  const bool is_most = 2 * shared.tests > std::min(first.CountRan(), second.CountRan());
  if (shared.merged) return is_most || shared.disagree ? "each test counts once, with its worst result" : "";
  const bool may_be_retry = (shared.failed_in_first == second.CountRan() && first.CountRan() > shared.tests) ||
                            (shared.failed_in_second == first.CountRan() && second.CountRan() > shared.tests);
  const bool may_be_runs = is_most && (a.folder.empty() || AreNamedAlike(first, second));
  return may_be_retry || may_be_runs ? "are counted as parts of one run, so those tests count twice" : "";
}

std::vector<Ambiguity> Overlaps::Ambiguities() const {
  std::vector<Ambiguity> ambiguities;
  for (const auto& [files, shared] : pairs_) {
    std::string words = HowTheyAreRead(*files.first, *files.second, shared);
    if (words.empty()) continue;
    // A retry is the smaller file, or the one with the longer name.
    const auto [first, second] = std::ranges::minmax(files.first, files.second, {}, [](const JunitFile* it) {
      return std::tuple(-static_cast<std::ptrdiff_t>(it->CountRan()), it->part->path.size(),
                        std::string_view(it->part->path));
    });
    ambiguities.push_back({first->part->path, second->part->path, std::move(words)});
  }
  std::ranges::sort(ambiguities, {}, [](const Ambiguity& it) { return std::tie(it.first_path, it.second_path); });
  return ambiguities;
}

}  // namespace tcid::runs
