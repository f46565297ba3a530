#include "history/timeline_builder.h"

#include <algorithm>

#include "history/analyze_runs.h"
#include "history/hold_back.h"
#include "process/parallel.h"

namespace tcid::history {
namespace {

using runs::PlannedRun;

std::optional<Time> DueAfter(Time time, const config::Source& source, Duration default_interval) {
  const Duration interval = source.expected_every.value_or(default_interval);
  return interval == Duration(0) ? std::nullopt : std::optional(time + interval + source.grace);
}

bool IsInDateFolder(const PlannedRun& run) { return run.place().date && !run.place().folder.empty(); }

bool ComesFrom(const PlannedRun& run, const std::set<std::string>& sources) {
  return std::ranges::any_of(run.files, [&](const runs::RunFile& file) { return sources.contains(file.source->name); });
}

std::map<std::string, Time> AwaitedHardware(const Timeline& timeline, const std::vector<store::KnownSource>& known) {
  std::map<std::string, Time> awaited;
  for (const store::KnownSource& stored : known) {
    const auto source = std::ranges::find(timeline.config->sources, stored.settings.name, &config::Source::name);
    if (source == timeline.config->sources.end() || source->hardware.empty()) continue;
    const Time since = std::chrono::floor<std::chrono::seconds>(stored.registered);
    if (const auto due = DueAfter(since, *source, source->hub ? kDay : Duration(0))) {
      awaited.emplace(source->hardware, *due);
    }
  }
  for (const Stream& stream : timeline.streams) awaited.erase(stream.id.hardware);
  return awaited;
}

}  // namespace

TimelineBuilder::TimelineBuilder(store::Store& store, Role role)
    : store_(store), role_(role), findings_(std::make_shared<FindingsCache>(store)) {
  for (const store::PublishTime& effect : store.PublishTimes()) {
    publish_times_[{effect.hardware, effect.suite, effect.stable_id}] = effect.time;
  }
}

std::optional<Timeline> TimelineBuilder::Build(std::shared_ptr<const config::Config> config,
                                               const std::set<std::string>& importing, Time now,
                                               const std::stop_token& stop) {
  const auto hold = store_.HoldVersions();
  const std::vector<FileVersion> versions = store_.Versions();
  runs::RunPlan plan = runs::PlanRuns(versions, config->sources);
  expired_.clear();
  if (config->retention > Duration(0)) Expire(plan, Midnight(now - config->retention));

  Timeline timeline{.config = std::move(config), .findings = findings_};
  const config::Analysis& settings = timeline.config->analysis;
  std::vector<std::span<const PlannedRun>> runs;
  std::vector<std::vector<RunKey>> keys;
  for (const auto& [id, planned] : plan.streams) {
    const bool pending = std::ranges::any_of(planned, [&](const PlannedRun& run) { return ComesFrom(run, importing); });
    timeline.streams.push_back({.id = id, .findings_pending = pending});
    // Two runs, to tell whether the newer is finished.
    runs.push_back(std::span(planned).last(pending ? std::min<std::size_t>(planned.size(), 2) : planned.size()));
    keys.push_back(KeysOf(id, runs.back(), settings));
  }
  process::InParallel(runs.size(), [&](std::size_t stream) {
    AnalyzeRuns(timeline.streams[stream].id, runs[stream], keys[stream], settings, store_, *findings_, stop);
  });
  if (stop.stop_requested()) return std::nullopt;

  built_.clear();
  checkpoints_.clear();
  for (std::size_t stream = 0; stream < runs.size(); ++stream)
    FillStream(timeline.streams[stream], runs[stream], keys[stream], now);
  timeline.awaited = AwaitedHardware(timeline, store_.Sources());
  return timeline;
}

void TimelineBuilder::Expire(runs::RunPlan& plan, Time cutoff) {
  const auto expire = [this, cutoff](const PlannedRun& run) {
    if (run.time >= cutoff) return false;
    for (const runs::RunFile& file : run.files) expired_.emplace_back(file.version->id, file.part.suite);
    return true;
  };
  for (auto& [id, runs] : plan.streams) {
    // The latest run stays, however old, or an overdue hardware would simply disappear.
    runs.erase(runs.begin(), std::find_if_not(runs.begin(), runs.end() - 1, expire));
  }
  for (const runs::PassedOver& other : plan.passed_over) expire(other.run);
}

void TimelineBuilder::FillStream(Stream& stream, std::span<const PlannedRun> runs, std::span<const RunKey> keys,
                                 Time now) {
  // One stray file among date folders must not switch the overdue alert off.
  std::set<const config::Source*> daily;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const config::Source& source = runs[index].source();
    if (IsInDateFolder(runs[index])) daily.insert(&source);
    stream.runs.push_back({keys[index], findings_->SummaryOf(keys[index]), runs[index].stable_id,
                           DueAfter(runs[index].time, source, daily.contains(&source) ? kDay : Duration(0))});
    built_.insert(keys[index]);
    if (IsCheckpoint(index, runs.size())) checkpoints_.insert(keys[index]);
    const RunId stable_id{stream.id.hardware, stream.id.suite, runs[index].stable_id};
    const auto is_live = [](const runs::RunFile& file) { return !file.version->backfilled; };
    if (!publish_times_.contains(stable_id) && std::ranges::any_of(runs[index].files, is_live)) live_.insert(stable_id);
  }
  if (role_ == Role::kDaemon && runs.size() > 1) HoldBack(stream, runs, now);
  if (stream.findings_pending) stream.runs.erase(stream.runs.begin(), stream.runs.end() - 1);
}

void TimelineBuilder::HoldBack(Stream& stream, std::span<const PlannedRun> runs, Time now) {
  const auto id_of = [&](std::size_t index) {
    return RunId{stream.id.hardware, stream.id.suite, runs[index].stable_id};
  };
  // Builds can overlap, and one that is itself held back is no measure for the next.
  std::size_t measure = runs.size() - 2;
  while (measure > 0 && held_.contains(id_of(measure))) --measure;
  for (std::size_t newest = runs.size() - 1; newest > measure && !publish_times_.contains(id_of(newest)); --newest) {
    const auto held =
        WhatIsLacking(runs[newest], *stream.runs[newest].summary, runs[measure], *stream.runs[measure].summary);
    if (!held || held->until <= now) return;
    if (!stream.held || held->until < stream.held->until) stream.held = held;
    stream.runs.pop_back();
    held_.insert(id_of(newest));
    live_.insert(id_of(newest));
  }
}

std::shared_ptr<const Timeline> TimelineBuilder::AssignPublishTimes(Timeline draft, Time now) {
  for (Stream& stream : draft.streams) {
    std::vector<RunTimes> inputs;
    for (const PastRun& run : stream.runs) {
      const RunId stable_id{stream.id.hardware, stream.id.suite, run.stable_id};
      const auto stored = publish_times_.find(stable_id);
      inputs.push_back({run.summary->time,
                        stored == publish_times_.end() ? std::nullopt : std::optional(stored->second),
                        live_.contains(stable_id)});
    }
    const std::vector<Time> times = PublishTimes(inputs, now);
    for (std::size_t index = 0; index < times.size(); ++index) {
      PastRun& run = stream.runs[index];
      run.published_at = times[index];
      if (role_ != Role::kDaemon || stream.findings_pending || inputs[index].stored == run.published_at) continue;
      const RunId stable_id{stream.id.hardware, stream.id.suite, run.stable_id};
      publish_times_[stable_id] = run.published_at;
      live_.erase(stable_id);
      held_.erase(stable_id);
      unsaved_publish_times_.push_back({stream.id.hardware, stream.id.suite, run.stable_id, run.published_at});
    }
  }
  auto timeline = std::make_shared<const Timeline>(std::move(draft));
  published_.push_back(timeline);
  return timeline;
}

std::size_t TimelineBuilder::Save() {
  if (!store_.writable()) return 0;
  if (!unsaved_publish_times_.empty()) store_.SavePublishTimes(unsaved_publish_times_);
  unsaved_publish_times_.clear();
  const std::size_t expired = role_ == Role::kDaemon ? expired_.size() : 0;
  if (expired > 0) store_.Forget(expired_);
  expired_.clear();

  std::set<RunKey> in_use = built_;
  std::erase_if(published_, [&in_use](const std::weak_ptr<const Timeline>& published) {
    const auto timeline = published.lock();
    if (!timeline) return true;
    for (const Stream& stream : timeline->streams) {
      for (const PastRun& run : stream.runs) in_use.insert(run.key);
    }
    return false;
  });
  findings_->Save(in_use, checkpoints_);
  return expired;
}

}  // namespace tcid::history
