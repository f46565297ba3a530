#include "ingest/settling.h"

#include <algorithm>
#include <utility>

namespace tcid::ingest {

void Settling::BeginScan() {
  last_scan_ = std::exchange(waiting_, {});
  shortest_wait_ = Duration::max();
}

bool Settling::HasSettled(const sources::Entry& entry) {
  if (!entry.modified) return true;
  // The file's own time may come from another machine's clock, so a stamp that stays the same counts too.
  const auto before = last_scan_.find(entry.path);
  const bool same = before != last_scan_.end() && before->second.stamp == entry.stamp;
  const Clock::time_point since = same ? before->second.since : Clock::now();
  const Duration quiet = std::max(Now() - *entry.modified, std::chrono::floor<Duration>(Clock::now() - since));
  if (quiet >= settle_) return true;
  waiting_[entry.path] = {entry.stamp, since};
  shortest_wait_ = std::min(shortest_wait_, settle_ - quiet + Duration(1));
  return false;
}

std::set<std::string> Settling::Paths() const {
  std::set<std::string> paths;
  for (const auto& [path, unsettled] : waiting_) paths.insert(path);
  return paths;
}

}  // namespace tcid::ingest
