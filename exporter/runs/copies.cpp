#include "runs/copies.h"

#include <algorithm>

namespace tcid::runs {

Copies::Copies(std::span<const PlannedRun> runs) {
  for (const PlannedRun& run : runs) {
    if (run.place().folder.empty()) continue;
    std::set<std::uint64_t> hashes;
    for (const RunFile& file : run.files) {
      if (hashes.insert(file.version->hash).second) ++folders_by_hash_[file.version->hash];
      sources_with_folders_.insert(file.source);
    }
  }
  for (const PlannedRun& run : runs) {
    for (const RunFile& file : run.files) {
      if (file.place.folder.empty() && folders_by_hash_.contains(file.version->hash)) {
        copied_at_[{file.source, file.version->path}].insert(file.version->modified);
      }
    }
  }
}

bool Copies::IsInSeveralRunFolders(const RunFile& file) const {
  const auto found = folders_by_hash_.find(file.version->hash);
  return found != folders_by_hash_.end() && found->second > 1;
}

bool Copies::IsCopyOfRunFolder(const PlannedRun& run) const {
  return run.place().folder.empty() && std::ranges::all_of(run.files, [this](const auto& it) { return IsCopy(it); });
}

// When a day is run again its folder is overwritten, and the first copy no longer has an original. It is still known
// by its folder's name, or because its path holds a copy again within a day.
bool Copies::IsCopy(const RunFile& file) const {
  static const text::Pattern kLatest("(?i)(?:^|/)(?:latest|current|last|newest)/");
  if (sources_with_folders_.contains(file.source) && kLatest.IsFoundIn(file.version->path)) return true;
  const auto copied = copied_at_.find({file.source, file.version->path});
  if (copied == copied_at_.end()) return false;
  const auto next = copied->second.lower_bound(file.version->modified);
  return next != copied->second.end() && *next - file.version->modified < kDay;
}

}  // namespace tcid::runs
