#include "runs/build_numbers.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace tcid::runs {
namespace {

using Builds = std::span<OrderedRun*>;

std::uint64_t BuildNumber(const OrderedRun* build) { return build->row->outline.numbers.front(); }

// `builds` are in the order of time, and those before `index` have numbers from `lowest` to `highest`.
// One old build that is run again looks like a new beginning too, so there must be more to go by: a number far below
// all the others, or a second low number after it.
bool StartsNumberingAgain(Builds builds, std::size_t index, std::uint64_t lowest, std::uint64_t highest) {
  const std::uint64_t number = BuildNumber(builds[index]);
  const bool came_later = builds[index]->when.sort_time > builds[index - 1]->when.sort_time + std::chrono::minutes(1);
  if (builds[index]->row->outline.is_rerun || !came_later || number > lowest || number > highest / 2) return false;
  // An old build that is run again keeps the time at which it was first written. A recent time means a new folder.
  const bool is_far_below = number + 1 < lowest / 2 && builds[index]->when.written >= builds[index - 1]->when.written;
  if (index + 1 == builds.size()) return is_far_below;
  const std::uint64_t next = BuildNumber(builds[index + 1]);
  // Modification times also change when folders are copied, in any order.
  return next > number && next <= highest / 2 &&
         (is_far_below || builds[index]->when.evidence == RunTime::Evidence::kTimestamp);
}

// For each build, whether it is in the longest sequence whose times do not decrease.
std::vector<bool> WithTimesInOrder(Builds builds) {
  std::vector<std::size_t> ends;  // ends[n] ends the best sequence of n + 1 builds so far.
  std::vector<std::optional<std::size_t>> previous(builds.size());
  const auto time_of = [builds](std::size_t index) { return builds[index]->when.sort_time; };
  for (std::size_t index = 0; index < builds.size(); ++index) {
    const auto end = std::ranges::upper_bound(ends, time_of(index), {}, time_of);
    if (end != ends.begin()) previous[index] = *std::prev(end);
    (end == ends.end() ? ends.emplace_back() : *end) = index;
  }
  std::vector<bool> in_order(builds.size());
  for (std::optional<std::size_t> index = ends.back(); index; index = previous[*index]) in_order[*index] = true;
  return in_order;
}

// Gives a build a time between those of its neighbours, either of which may be missing.
void PlaceBetween(OrderedRun& build, const OrderedRun* before, const OrderedRun* after) {
  RunTime& when = build.when;
  const bool fits = (before == nullptr || when.written >= before->when.sort_time) &&
                    (after == nullptr || when.written <= after->when.sort_time);
  const RunTime& neighbour = (before == nullptr ? after : before)->when;
  const Time stated = when.sort_time;
  when.sort_time = fits ? when.written : neighbour.sort_time;
  when.time = fits ? when.written : neighbour.time;
  // Builds overlap, so a small difference is normal.
  if (when.evidence == RunTime::Evidence::kTimestamp &&
      std::chrono::abs(stated - when.sort_time) > std::chrono::hours(1)) {
    build.remark = OrderedRun::Remark::kTimeDoesNotFitNumber;
  }
}

void FitTimesOfOneNumbering(Builds builds) {
  std::ranges::stable_sort(builds, {}, [](const OrderedRun* build) { return std::tie(build->row->outline.numbers); });
  const std::vector<bool> in_order = WithTimesInOrder(builds);
  std::size_t next = 0;  // The next build whose time is kept.
  for (std::size_t index = 0; index < builds.size(); ++index) {
    while (next < builds.size() && (next < index || !in_order[next])) ++next;
    if (in_order[index]) continue;
    PlaceBetween(*builds[index], index == 0 ? nullptr : builds[index - 1],
                 next == builds.size() ? nullptr : builds[next]);
  }
}

// `builds` are in the order of time, here and below.
void FitUndatedBuilds(Builds builds) {
  std::size_t first = 0;
  std::uint64_t lowest = BuildNumber(builds[0]);
  std::uint64_t highest = lowest;
  for (std::size_t index = 1; index < builds.size(); ++index) {
    const std::uint64_t number = BuildNumber(builds[index]);
    if (StartsNumberingAgain(builds, index, lowest, highest)) {
      builds[index]->remark = OrderedRun::Remark::kRestartsNumbering;
      FitTimesOfOneNumbering(builds.subspan(first, index - first));
      first = index;
      lowest = highest = number;
    }
    lowest = std::min(lowest, number);
    highest = std::max(highest, number);
  }
  FitTimesOfOneNumbering(builds.subspan(first));
}

// Below date folders, the dates decide. But where the numbers go on from day to day, one that comes back under a later
// date is an old build that was run again. It follows its first run.
void FitDatedBuilds(Builds builds) {
  std::map<std::uint64_t, const OrderedRun*> by_number;
  const OrderedRun* before = nullptr;
  bool counts_each_day_anew = false;
  for (OrderedRun* build : builds) {
    const std::uint64_t number = BuildNumber(build);
    const bool is_new_day = before != nullptr && build->when.sort_time > before->when.sort_time;
    const bool is_recent_number = is_new_day && number < BuildNumber(before) && number > BuildNumber(before) / 2;
    if (is_recent_number && !counts_each_day_anew && by_number.contains(number)) {
      build->when = by_number[number]->when;
      build->remark = OrderedRun::Remark::kRepeatsBuild;
      continue;
    }
    if (is_new_day) counts_each_day_anew = number <= BuildNumber(before);
    before = by_number[number] = build;
  }
}

}  // namespace

void FitTimesToNumbers(std::vector<OrderedRun>& runs) {
  std::map<std::uint64_t, std::vector<OrderedRun*>> by_series;
  for (OrderedRun& run : runs) {
    if (run.row->outline.series != 0 && !run.is_commit) by_series[run.row->outline.series].push_back(&run);
  }
  for (auto& [series, builds] : by_series)
    (builds.front()->row->outline.date ? FitDatedBuilds : FitUndatedBuilds)(builds);
}

}  // namespace tcid::runs
