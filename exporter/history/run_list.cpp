#include "history/run_list.h"

#include <algorithm>
#include <utility>

namespace tcid::history {

const PastRun& RunList::operator[](std::size_t index) const {
  const std::size_t chunk = index / kChunkSize;
  return (chunk < shared_.size() ? *shared_[chunk] : last_)[index % kChunkSize];
}

std::size_t RunList::CountBefore(Time time) const {
  return std::ranges::lower_bound(*this, time, {}, &PastRun::time) - begin();
}

std::size_t RunList::CountUpTo(Time time) const {
  return std::ranges::upper_bound(*this, time, {}, &PastRun::time) - begin();
}

void RunList::Append(PastRun run) {
  last_.push_back(std::move(run));
  if (last_.size() == kChunkSize) shared_.push_back(std::make_shared<std::vector<PastRun>>(std::exchange(last_, {})));
}

void RunList::Truncate(std::size_t count) {
  if (const std::size_t chunk = count / kChunkSize; chunk < shared_.size()) {
    last_ = *shared_[chunk];
    shared_.resize(chunk);
  }
  last_.erase(last_.begin() + static_cast<std::ptrdiff_t>(count % kChunkSize), last_.end());
}

}  // namespace tcid::history
