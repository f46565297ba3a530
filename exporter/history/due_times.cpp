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

std::optional<Time> NextDueAfter(std::span<const runs::OrderedRun> runs, runs::Sources sources) {
  // A few stray files among date folders must not switch the overdue alert off.
  constexpr std::size_t kMostStrayRuns = 7;
  const std::string& source = runs.back().row->outline.source;
  const bool is_daily = std::ranges::any_of(runs.last(std::min(runs.size(), kMostStrayRuns + 1)), [&](const auto& run) {
    const RunOutline& outline = run.row->outline;
    return outline.date && !outline.is_loose && outline.source == source;
  });
  return DueAfter(runs.back().when.time, *runs::FindSource(sources, source), is_daily ? kDay : Duration(0));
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
