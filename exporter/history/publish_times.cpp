#include "history/publish_times.h"

#include <algorithm>

namespace tcid::history {

std::vector<Time> PublishTimes(std::span<const RunTimes> runs, Time now) {
  constexpr Duration kTick{1};
  // A run that was served later than this after the next one took place was part of a history being copied in.
  constexpr Duration kPlausibleDelay = 2 * kDay;

  std::vector<Time> times(runs.size());
  for (std::size_t index = runs.size(); index-- > 0;) {
    const RunTimes& run = runs[index];
    const bool newest = index + 1 == runs.size();
    times[index] = std::min(run.stored.value_or(newest && run.live ? now : run.own), now);
    if (!newest && times[index] >= times[index + 1] + kPlausibleDelay) times[index] = std::min(run.own, now);
  }
  // Runs that share a time, or came between two that were served, follow the one before them.
  for (std::size_t index = 1; index < runs.size(); ++index) {
    if (times[index] > times[index - 1]) continue;
    // While the run before it was served, this one was not, so it gets only the last instant of that time.
    const bool unserved = runs[index].live && !runs[index].stored && times[index - 1] > runs[index - 1].own;
    const Time after = times[index - 1];
    const auto later = std::find_if(times.begin() + static_cast<std::ptrdiff_t>(index), times.end(),
                                    [after](Time time) { return time > after; });
    times[index] = after + kTick;
    if (unserved && later != times.end()) {
      times[index] =
          std::max(times[index], *later - kTick * (later - times.begin() - static_cast<std::ptrdiff_t>(index)));
    }
  }
  for (std::size_t index = runs.size(); index-- > 0;) {
    times[index] = std::min(times[index], index + 1 == runs.size() ? now : times[index + 1] - kTick);
  }
  return times;
}

}  // namespace tcid::history
