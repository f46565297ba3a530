#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>

#include "history/analyze_runs.h"
#include "history/timeline.h"

namespace tcid::history {

using CacheEntrySet = std::set<store::CacheKey>;

// Adds the findings and checkpoints that the sequence needs.
void AddEntriesOf(const RunSequence& sequence, CacheEntrySet& entries);

// Removes findings from the cache once no timeline needs them. A reader may still be using an old timeline.
class UnusedFindings {
 public:
  // From the next timeline on, `after` are needed in place of `before`.
  void Replace(const CacheEntrySet& before, const CacheEntrySet& after);
  void NotePublished(const std::shared_ptr<const Timeline>& timeline);
  // May throw StoreError.
  void RemoveFrom(FindingsCache& cache);

 private:
  std::int64_t published_ = 0;
  std::deque<std::weak_ptr<const Timeline>> timelines_;  // The last ones that were published.
  std::map<store::CacheKey, std::int64_t> unused_;       // How many timelines had been published when each fell out.
};

}  // namespace tcid::history
