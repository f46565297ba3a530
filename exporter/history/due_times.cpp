#include "history/due_times.h"

#include <algorithm>

#include "sources/open.h"

namespace tcid::history {
namespace {

std::optional<Time> DueAfter(Time time, const config::Source& source, Duration default_interval) {
  const Duration interval = source.expected_every.value_or(default_interval);
  return interval == Duration(0) ? std::nullopt : std::optional(time + interval + source.grace);
}

}  // namespace

std::vector<std::optional<Time>> NextDueAfterEach(std::span<const runs::PlannedRun> runs) {
  // A few stray files among date folders must not switch the overdue alert off.
  constexpr std::size_t kMostStrayRuns = 7;
  std::map<const config::Source*, std::size_t> last_in_date_folder;
  std::vector<std::optional<Time>> due;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const runs::PlannedRun& run = runs[index];
    if (run.place().date && !run.place().folder.empty()) last_in_date_folder[&run.source()] = index;
    const auto dated = last_in_date_folder.find(&run.source());
    const bool is_daily = dated != last_in_date_folder.end() && index - dated->second <= kMostStrayRuns;
    due.push_back(DueAfter(run.time, run.source(), is_daily ? kDay : Duration(0)));
  }
  return due;
}

std::map<std::string, Time> FirstDueByHardware(const config::Config& config,
                                               const std::vector<store::KnownSource>& known) {
  std::map<std::string, Time> first_due;
  for (const store::KnownSource& stored : known) {
    const auto source = std::ranges::find(config.sources, stored.settings.StoreKey(), &config::Source::StoreKey);
    if (source == config.sources.end() || source->hardware.empty()) continue;
    const Time since = std::chrono::floor<std::chrono::seconds>(stored.registered);
    if (const auto due = DueAfter(since, *source, sources::TraitsOf(*source).usual_interval)) {
      first_due.emplace(source->hardware, *due);
    }
  }
  return first_due;
}

}  // namespace tcid::history
