#include "cli/publisher.h"

#include <algorithm>

#include "logging/log.h"
#include "metrics/exposition.h"
#include "process/heap.h"

namespace tcid::cli {
namespace {

using history::Stream;
using history::Timeline;

bool ShowTheSame(const Timeline& a, const Timeline& b) {
  const auto shown = [](const Stream& stream) {
    return std::tuple(stream.runs.back().key, stream.runs.back().next_due, stream.findings_pending);
  };
  return a.config == b.config && a.awaited == b.awaited && std::ranges::equal(a.streams, b.streams, {}, shown, shown);
}

// When the clock alone changes a timeline: a run stops being held back, or runs pass the retention.
Time NextDeadline(const Timeline& timeline, Time now) {
  Time deadline = timeline.config->retention > Duration(0) ? Midnight(now) + kDay : Time::max();
  for (const Stream& stream : timeline.streams) {
    if (stream.held) deadline = std::min(deadline, stream.held->until);
  }
  return deadline;
}

}  // namespace

Publisher::Publisher(store::Store& store, std::shared_ptr<const config::Config> config)
    : store_(store),
      builder_(store, history::TimelineBuilder::Role::kDaemon),
      snapshot_(std::make_shared<web::Snapshot>(
          web::Snapshot{.timeline = std::make_shared<Timeline>(Timeline{.config = std::move(config)}),
                        .runs_text = std::make_shared<web::ScrapeBody>("")})) {}

void Publisher::Publish(Watchers::State state, const std::stop_token& stop) {
  progress_.Show(state.sources);
  web::Snapshot next = *snapshot();
  metrics::DaemonStatus& status = next.status;
  status.sources = std::move(state.sources);
  status.store_problem.clear();
  Inputs inputs{.config = std::move(state.config)};
  for (const ingest::SourceStatus& source : status.sources) {
    if (source.importing) inputs.importing.insert(source.name);
    if (!source.store_problem.empty()) status.store_problem = source.store_problem;
  }

  bool rebuilt = false;
  try {
    store_.CheckFiles();
    inputs.generation = store_.Generation();
    rebuilt = inputs != built_from_ || Now() >= rebuild_at_;
    if (rebuilt) Rebuild(std::move(inputs), next, stop);
    if (const std::size_t expired = unsaved_ ? builder_.Save() : 0; expired > 0) {
      logging::Info("removed the results of {} files that are past the retention", expired);
    }
    unsaved_ = false;
    status.store_bytes = store_.SizeInBytes();
  } catch (const store::StoreError& error) {
    status.store_problem = error.what();
  }
  if (stop.stop_requested()) return;

  const auto holds_up = [](const ingest::SourceStatus& source) { return !source.is_hub && !source.scanned; };
  status.ready = status.ready || std::ranges::none_of(status.sources, holds_up);
  {
    const std::scoped_lock lock(mutex_);
    status.reload_problem = reload_problem_;
  }
  next.status_text = metrics::RenderSources(status.sources) + metrics::RenderDaemon(status, *next.timeline, series_);
  status_logger_.NoteStatus(status);
  auto published = std::make_shared<const web::Snapshot>(std::move(next));
  {
    const std::scoped_lock lock(mutex_);
    snapshot_.swap(published);
  }
  published.reset();
  if (rebuilt) process::ReleaseFreeMemory();
}

void Publisher::Rebuild(Inputs inputs, web::Snapshot& next, const std::stop_token& stop) {
  auto draft = builder_.Build(inputs.config, inputs.importing, Now(), stop);
  if (!draft) return;
  if (!built_from_ || !ShowTheSame(*draft, *next.timeline)) {
    const history::LatestRuns latest(*draft);
    metrics::RunsText runs = metrics::RenderRuns(latest);
    status_logger_.NoteLatestRuns(latest);
    next.runs_text = std::make_shared<web::ScrapeBody>(std::move(runs.text));
    series_ = runs.series;
  }
  status_logger_.NoteHeldRuns(*draft);
  next.timeline = builder_.AssignPublishTimes(std::move(*draft), Now());
  rebuild_at_ = NextDeadline(*next.timeline, Now());
  built_from_ = std::move(inputs);
  unsaved_ = true;
}

std::shared_ptr<const web::Snapshot> Publisher::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

void Publisher::SetReloadProblem(std::string problem) {
  const std::scoped_lock lock(mutex_);
  reload_problem_ = std::move(problem);
}

}  // namespace tcid::cli
