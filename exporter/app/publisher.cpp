#include "app/publisher.h"

#include <algorithm>

#include "app/heap.h"
#include "logging/log.h"
#include "metrics/exposition.h"

namespace tcid::app {
namespace {

using history::Lane;
using history::Timeline;

bool ShowTheSame(const Timeline& a, const Timeline& b) {
  const auto shown = [](const Lane& lane) {
    return std::tuple(lane.runs.back().key, lane.runs.back().next_due, lane.findings_pending);
  };
  return a.config == b.config && a.awaited == b.awaited && std::ranges::equal(a.lanes, b.lanes, {}, shown, shown);
}

// When the clock alone changes a timeline: a run stops being held back, or runs pass the retention.
Time NextDeadline(const Timeline& timeline, Time now) {
  Time deadline = timeline.config->retention > Duration(0) ? Midnight(now) + kDay : Time::max();
  for (const Lane& lane : timeline.lanes) {
    if (lane.held) deadline = std::min(deadline, lane.held->until);
  }
  return deadline;
}

}  // namespace

Publisher::Publisher(store::Store& store, std::shared_ptr<const config::Config> config)
    : store_(store),
      historian_(store, history::Historian::Role::kDaemon),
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
  for (const metrics::SourceStatus& source : status.sources) {
    if (source.importing) inputs.importing.insert(source.name);
    if (!source.store_problem.empty()) status.store_problem = source.store_problem;
  }

  bool rebuilt = false;
  try {
    inputs.generation = store_.Generation();
    rebuilt = inputs != built_from_ || Now() >= rebuild_at_;
    if (rebuilt) Rebuild(std::move(inputs), next, stop);
    if (const std::size_t expired = unsaved_ ? historian_.Save() : 0; expired > 0) {
      logging::Info("removed the results of {} files that are past the retention", expired);
    }
    unsaved_ = false;
    status.store_bytes = store_.SizeInBytes();
  } catch (const store::StoreError& error) {
    status.store_problem = error.what();
  }
  if (stop.stop_requested()) return;

  const auto holds_up = [](const metrics::SourceStatus& source) { return !source.is_hub && !source.scanned; };
  status.ready = status.ready || std::ranges::none_of(status.sources, holds_up);
  {
    const std::scoped_lock lock(mutex_);
    status.reload_problem = reload_problem_;
  }
  next.status_text = metrics::RenderSources(status.sources) + metrics::RenderDaemon(status, *next.timeline, series_);
  journal_.NoteStatus(status);
  auto published = std::make_shared<const web::Snapshot>(std::move(next));
  {
    const std::scoped_lock lock(mutex_);
    snapshot_.swap(published);
  }
  published.reset();
  if (rebuilt) ReleaseFreeMemory();
}

void Publisher::Rebuild(Inputs inputs, web::Snapshot& next, const std::stop_token& stop) {
  auto draft = historian_.Draft(inputs.config, inputs.importing, Now(), stop);
  if (!draft) return;
  if (!built_from_ || !ShowTheSame(*draft, *next.timeline)) {
    const history::Scene scene(*draft);
    metrics::RunsText runs = metrics::RenderRuns(scene);
    journal_.NoteScene(scene);
    next.runs_text = std::make_shared<web::ScrapeBody>(std::move(runs.text));
    series_ = runs.series;
  }
  journal_.NoteHeldRuns(*draft);
  next.timeline = historian_.Date(std::move(*draft), Now());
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

}  // namespace tcid::app
