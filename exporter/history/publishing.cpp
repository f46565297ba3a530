#include "history/publishing.h"

#include <algorithm>

#include "history/publish_times.h"

namespace tcid::history {
namespace {

// A warning is shown for as long as its run is among this many of the newest.
constexpr std::size_t kRunsWithWarnings = 10;
constexpr std::size_t kRunsToCompareWith = 32;
// A new run can move the publish times of this many before it, as when old runs are uploaded one by one.
constexpr std::size_t kRunsThatMayMove = 64;

// Where the last `count` of `size` begin.
std::size_t StartOfLast(std::size_t count, std::size_t size) { return size - std::min(size, count); }

std::vector<std::string> RecentWarnings(const StreamHistory& history) {
  const runs::RunOrder& order = history.order();
  const std::size_t first = StartOfLast(kRunsWithWarnings, order.runs.size());
  std::vector<std::string> warnings;
  const auto add = [&warnings](const runs::OrderedRun& run) {
    std::ranges::move(run.Warnings(), std::back_inserter(warnings));
  };
  std::ranges::for_each(std::span(order.runs).subspan(first), add);
  for (const runs::PassedOver& other : order.passed_over) {
    if (first == 0 || other.run.when.time >= order.runs[first].when.time) add(other.run);
  }
  const RunList& runs = history.runs();
  for (std::size_t index = StartOfLast(kRunsWithWarnings, runs.size()); index < runs.size(); ++index) {
    for (const Ambiguity& ambiguity : runs[index].summary->ambiguities) warnings.push_back(ambiguity.Describe());
  }
  return warnings;
}

}  // namespace

void Publishing::DecideWhatToHoldBack(StreamHistory& history, runs::Sources sources, Time now) {
  Held& held = held_[history.id()];
  if (role_ != Role::kDaemon && !store_.is_read_only()) return;
  const RunList& runs = history.runs();
  std::vector<RecentRun> recent;
  for (std::size_t index = StartOfLast(kRunsToCompareWith, runs.size()); index < runs.size(); ++index) {
    if (const RunRow* row = history.RowOf(runs[index])) {
      recent.push_back(
          {&row->outline, runs::FindSource(sources, row->outline.source), runs[index], row->published_at.has_value()});
    }
  }
  held.arriving = role_ == Role::kDaemon ? StillArriving(recent, now) : NotPublishedYet(recent, now);
  held.runs = recent.size() > 1 ? held.arriving.size() : 0;
  for (const ArrivingRun& arriving : std::span(held.arriving).first(held.runs))
    held.unpublished.insert(arriving.run.number);
}

std::optional<Stream> Publishing::Show(const StreamHistory& history, runs::Sources sources) const {
  if (history.runs().empty()) return std::nullopt;
  const Held& hold = held_.at(history.id());
  Stream stream{.id = history.id(),
                .source = runs::FindSource(sources, history.order().runs.back().row->outline.source),
                .runs = history.runs(),
                .arriving = hold.arriving,
                .findings_pending = history.is_pending(),
                .warnings = RecentWarnings(history)};
  stream.runs.Truncate(stream.runs.size() - hold.runs);
  if (stream.findings_pending) {
    PastRun newest = stream.runs.back();
    stream.runs.Truncate(0);
    stream.runs.Append(std::move(newest));
  }
  return stream;
}

void Publishing::AssignPublishTimes(StreamHistory& history, Time now) {
  Held& held = held_.at(history.id());
  const RunList& runs = history.runs();
  const std::size_t served = runs.size() - held.runs;
  const std::size_t first = StartOfLast(kRunsThatMayMove, std::min(history.TakeFirstChangedEntry(), served));
  std::vector<RunTimes> inputs;
  // The run before these, so that the first of them is published after it.
  if (first > 0) inputs.push_back({.own = runs[first - 1].time, .stored = runs[first - 1].published_at});
  for (std::size_t index = first; index < served; ++index) {
    const RunRow* row = history.RowOf(runs[index]);
    const std::optional<Time> stored = row == nullptr ? runs[index].published_at : row->published_at;
    inputs.push_back(
        {runs[index].time, stored, !stored && (row->outline.arrived_live || held.unpublished.contains(row->number))});
  }
  std::vector<Time> times = PublishTimes(inputs, now);
  if (first > 0) times.erase(times.begin());
  history.SetPublishTimes(first, times);
  if (role_ != Role::kDaemon || history.is_pending()) return;
  for (std::size_t index = first; index < served; ++index) {
    RunRow* row = history.RowOf(runs[index]);
    if (row != nullptr && row->published_at != runs[index].published_at) {
      row->published_at = unsaved_[row->number] = runs[index].published_at;
    }
    held.unpublished.erase(runs[index].number);
  }
}

void Publishing::SavePublishTimes() {
  if (unsaved_.empty()) return;
  store_.WriteRuns([this](store::RunWriter& writer) {
    for (const auto& [run, time] : unsaved_) writer.SetPublishTime(run, time);
  });
  unsaved_.clear();
}

}  // namespace tcid::history
