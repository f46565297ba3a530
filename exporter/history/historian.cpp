#include "history/historian.h"

#include <algorithm>

#include "history/fold.h"
#include "history/hold_back.h"
#include "history/parallel.h"

namespace tcid::history {
namespace {

using sources::PlannedRun;

std::optional<Time> DueAfter(Time time, const config::Source& source, Duration default_interval) {
  const Duration interval = source.expected_every.value_or(default_interval);
  return interval == Duration(0) ? std::nullopt : std::optional(time + interval + source.grace);
}

bool IsInDateFolder(const PlannedRun& run) { return run.place().date && !run.place().folder.empty(); }

bool ComesFrom(const PlannedRun& run, const std::set<std::string>& sources) {
  return std::ranges::any_of(run.files,
                             [&](const sources::RunFile& file) { return sources.contains(file.source->name); });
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
  for (const Lane& lane : timeline.lanes) awaited.erase(lane.id.hardware);
  return awaited;
}

}  // namespace

Historian::Historian(store::Store& store, Role role)
    : store_(store), role_(role), archive_(std::make_shared<Archive>(store)) {
  for (const store::Effect& effect : store.Effects()) {
    effects_[{effect.hardware, effect.suite, effect.slot}] = effect.time;
  }
}

std::optional<Timeline> Historian::Draft(std::shared_ptr<const config::Config> config,
                                         const std::set<std::string>& importing, Time now,
                                         const std::stop_token& stop) {
  const auto hold = store_.HoldVersions();
  const std::vector<FileVersion> versions = store_.Versions();
  sources::RunPlan plan = sources::PlanRuns(versions, config->sources);
  expired_.clear();
  if (config->retention > Duration(0)) Expire(plan, Midnight(now - config->retention));

  Timeline timeline{.config = std::move(config), .archive = archive_};
  const config::Analysis& settings = timeline.config->analysis;
  std::vector<std::span<const PlannedRun>> runs;
  std::vector<std::vector<RunKey>> keys;
  for (const auto& [id, planned] : plan.lanes) {
    const bool pending = std::ranges::any_of(planned, [&](const PlannedRun& run) { return ComesFrom(run, importing); });
    timeline.lanes.push_back({.id = id, .findings_pending = pending});
    // Two runs, to tell whether the newer is finished.
    runs.push_back(std::span(planned).last(pending ? std::min<std::size_t>(planned.size(), 2) : planned.size()));
    keys.push_back(KeysOf(id, runs.back(), settings));
  }
  InParallel(runs.size(), [&](std::size_t lane) {
    Fold(timeline.lanes[lane].id, runs[lane], keys[lane], settings, store_, *archive_, stop);
  });
  if (stop.stop_requested()) return std::nullopt;

  drafted_.clear();
  checkpoints_.clear();
  for (std::size_t lane = 0; lane < runs.size(); ++lane) FillLane(timeline.lanes[lane], runs[lane], keys[lane], now);
  timeline.awaited = AwaitedHardware(timeline, store_.Sources());
  return timeline;
}

void Historian::Expire(sources::RunPlan& plan, Time cutoff) {
  const auto expire = [this, cutoff](const PlannedRun& run) {
    if (run.time >= cutoff) return false;
    for (const sources::RunFile& file : run.files) expired_.emplace_back(file.version->id, file.part.suite);
    return true;
  };
  for (auto& [id, runs] : plan.lanes) {
    // The latest run stays, however old, or an overdue hardware would simply disappear.
    runs.erase(runs.begin(), std::find_if_not(runs.begin(), runs.end() - 1, expire));
  }
  for (const sources::PassedOver& other : plan.passed_over) expire(other.run);
}

void Historian::FillLane(Lane& lane, std::span<const PlannedRun> runs, std::span<const RunKey> keys, Time now) {
  // One stray file among date folders must not switch the overdue alert off.
  std::set<const config::Source*> daily;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const config::Source& source = runs[index].source();
    if (IsInDateFolder(runs[index])) daily.insert(&source);
    lane.runs.push_back({keys[index], archive_->HeadlineOf(keys[index]), runs[index].slot,
                         DueAfter(runs[index].time, source, daily.contains(&source) ? kDay : Duration(0))});
    drafted_.insert(keys[index]);
    if (IsCheckpoint(index, runs.size())) checkpoints_.insert(keys[index]);
    const Slot slot{lane.id.hardware, lane.id.suite, runs[index].slot};
    const auto is_live = [](const sources::RunFile& file) { return !file.version->backfilled; };
    if (!effects_.contains(slot) && std::ranges::any_of(runs[index].files, is_live)) live_.insert(slot);
  }
  if (role_ == Role::kDaemon && runs.size() > 1) HoldBack(lane, runs, now);
  if (lane.findings_pending) lane.runs.erase(lane.runs.begin(), lane.runs.end() - 1);
}

void Historian::HoldBack(Lane& lane, std::span<const PlannedRun> runs, Time now) {
  const auto slot_of = [&](std::size_t index) { return Slot{lane.id.hardware, lane.id.suite, runs[index].slot}; };
  // Builds can overlap, and one that is itself held back is no measure for the next.
  std::size_t measure = runs.size() - 2;
  while (measure > 0 && held_.contains(slot_of(measure))) --measure;
  for (std::size_t newest = runs.size() - 1; newest > measure && !effects_.contains(slot_of(newest)); --newest) {
    const auto held =
        WhatIsLacking(runs[newest], *lane.runs[newest].headline, runs[measure], *lane.runs[measure].headline);
    if (!held || held->until <= now) return;
    if (!lane.held || held->until < lane.held->until) lane.held = held;
    lane.runs.pop_back();
    held_.insert(slot_of(newest));
    live_.insert(slot_of(newest));
  }
}

std::shared_ptr<const Timeline> Historian::Date(Timeline draft, Time now) {
  for (Lane& lane : draft.lanes) {
    std::vector<EffectInput> inputs;
    for (const PastRun& run : lane.runs) {
      const Slot slot{lane.id.hardware, lane.id.suite, run.slot};
      const auto stored = effects_.find(slot);
      inputs.push_back({run.headline->time, stored == effects_.end() ? std::nullopt : std::optional(stored->second),
                        live_.contains(slot)});
    }
    const std::vector<Time> times = EffectTimes(inputs, now);
    for (std::size_t index = 0; index < times.size(); ++index) {
      PastRun& run = lane.runs[index];
      run.effective = times[index];
      if (role_ != Role::kDaemon || lane.findings_pending || inputs[index].stored == run.effective) continue;
      const Slot slot{lane.id.hardware, lane.id.suite, run.slot};
      effects_[slot] = run.effective;
      live_.erase(slot);
      held_.erase(slot);
      unsaved_effects_.push_back({lane.id.hardware, lane.id.suite, run.slot, run.effective});
    }
  }
  auto timeline = std::make_shared<const Timeline>(std::move(draft));
  published_.push_back(timeline);
  return timeline;
}

std::size_t Historian::Save() {
  if (!store_.writable()) return 0;
  if (!unsaved_effects_.empty()) store_.SaveEffects(unsaved_effects_);
  unsaved_effects_.clear();
  const std::size_t expired = role_ == Role::kDaemon ? expired_.size() : 0;
  if (expired > 0) store_.Forget(expired_);
  expired_.clear();

  std::set<RunKey> in_use = drafted_;
  std::erase_if(published_, [&in_use](const std::weak_ptr<const Timeline>& published) {
    const auto timeline = published.lock();
    if (!timeline) return true;
    for (const Lane& lane : timeline->lanes) {
      for (const PastRun& run : lane.runs) in_use.insert(run.key);
    }
    return false;
  });
  archive_->Save(in_use, checkpoints_);
  return expired;
}

}  // namespace tcid::history
