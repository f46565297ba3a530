#include "history/timeline.h"

#include <algorithm>
#include <set>

#include "results/sorted.h"

namespace tcid::history {

const PastRun* Stream::RunAt(Time at) const {
  const auto after = std::ranges::upper_bound(runs, at, {}, &PastRun::published_at);
  return after == runs.begin() ? nullptr : &*std::prev(after);
}

std::vector<Time> Timeline::ChangeTimes() const {
  std::vector<Time> change_times;
  for (const Stream& stream : streams) {
    for (const PastRun& run : stream.runs) change_times.push_back(run.published_at);
  }
  SortUnique(change_times);
  return change_times;
}

std::vector<std::string> Timeline::Branches() const {
  std::set<std::string> branches{""};
  for (const Stream& stream : streams) branches.insert(stream.id.branch);
  return {branches.begin(), branches.end()};
}

std::string_view Name(MissingPart missing) {
  constexpr std::array kNames{"results_file", "gpu_mode", "models", "shards", "tests"};
  return kNames.at(static_cast<std::size_t>(missing));
}

}  // namespace tcid::history
