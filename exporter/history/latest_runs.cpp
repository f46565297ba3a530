#include "history/latest_runs.h"

#include <algorithm>
#include <set>

#include "analysis/important.h"
#include "results/suites.h"

namespace tcid::history {
namespace {

using analysis::Incomplete;

const PastRun* RunAt(const Stream& stream, Time at) {
  const auto after = std::ranges::upper_bound(stream.runs, at, {}, &PastRun::published_at);
  return after == stream.runs.begin() ? nullptr : &*std::prev(after);
}

// Sibling jobs are retired now and then. One that the main job has long left behind would be overdue for ever.
bool IsRetired(const Timeline& timeline, const Stream& stream, const PastRun& run, Time at) {
  constexpr Duration kRetiredAfter = 30 * kDay;
  if (stream.id.suite == kModelsSuite || std::ranges::count(kCiJobs, stream.id.suite, &CiJob::suite) == 0) return false;
  const auto main =
      std::ranges::find(timeline.streams, runs::StreamId{stream.id.hardware, std::string(kModelsSuite)}, &Stream::id);
  const PastRun* main_run = main == timeline.streams.end() ? nullptr : RunAt(*main, at);
  return main_run != nullptr && main_run->summary->time > run.summary->time + kRetiredAfter;
}

}  // namespace

const FindingsCache::Models& RunView::models() const {
  if (!models_) models_ = timeline_.findings->ModelsOf(run_.key);
  return *models_;
}

const std::vector<analysis::ModelTests>& RunView::tests() const {
  if (!tests_) tests_ = timeline_.findings->TestsOf(run_.key);
  return *tests_;
}

std::optional<std::size_t> RunView::FindModel(std::string_view name) const {
  const auto found = std::ranges::lower_bound(models(), name, {}, &analysis::ModelFindings::model);
  if (found == models().end() || found->model != name) return std::nullopt;
  return found - models().begin();
}

Incomplete RunView::Completeness(std::size_t model) const {
  for (std::size_t index = completeness_.size(); index <= model; ++index) {
    completeness_.push_back(analysis::CompletenessBeside(models()[index], PeersOf(index, Depth::kCounts),
                                                         timeline_.config->analysis.thresholds));
  }
  return completeness_[model];
}

int RunView::IncompleteModels(analysis::Scope scope) const {
  int count = 0;
  for (std::size_t index = 0; index < models().size(); ++index) {
    if (summary().Covers(scope, models()[index]) && Completeness(index) != Incomplete::kNo) ++count;
  }
  return count;
}

std::vector<bool> RunView::HardwareOnly(std::size_t model) const {
  std::vector<bool> only_here;
  if (tests()[model].failing.empty()) return only_here;
  const auto peers = PeersOf(model, Depth::kTests);
  for (const auto& test : tests()[model].failing) only_here.push_back(analysis::IsHardwareOnly(test, peers));
  return only_here;
}

std::vector<std::string> RunView::NeverRun(std::size_t model) const {
  if (tests()[model].skipped.empty()) return {};
  return analysis::NeverRun(Describe(model, Depth::kTests), PeersOf(model, Depth::kTests));
}

const std::vector<analysis::NoLongerFailing>& RunView::NoLongerFailing(std::size_t model) const {
  static const std::vector<analysis::NoLongerFailing> kNone;
  return Completeness(model) == Incomplete::kNo ? tests()[model].no_longer_failing : kNone;
}

analysis::ModelOnHardware RunView::Describe(std::size_t model, Depth depth) const {
  return {&summary(), &models()[model], depth == Depth::kTests ? &tests()[model] : nullptr};
}

std::vector<analysis::ModelOnHardware> RunView::PeersOf(std::size_t model, Depth depth) const {
  std::vector<analysis::ModelOnHardware> found;
  for (const RunView* peer : peers_) {
    if (const auto there = peer->FindModel(models()[model].model)) found.push_back(peer->Describe(*there, depth));
  }
  return found;
}

LatestRuns::LatestRuns(const Timeline& timeline, Time at) : timeline_(timeline) {
  for (const Stream& stream : timeline.streams) {
    const PastRun* run = RunAt(stream, at);
    if (run != nullptr && !IsRetired(timeline, stream, *run, at)) runs_.emplace_back(timeline, stream, *run);
  }
  const Duration window = timeline.config->analysis.thresholds.peer_window;
  for (RunView& view : runs_) {
    for (const RunView& other : runs_) {
      const bool comparable = &other != &view && other.stream().id.suite == view.stream().id.suite &&
                              std::chrono::abs(other.summary().time - view.summary().time) < window;
      if (comparable) view.peers_.push_back(&other);
    }
  }
  ShareOutCap();
}

// Rank by rank, each run gets an equal share, and what one does not need goes to the others.
void LatestRuns::ShareOutCap() {
  int left = timeline_.config->max_failing_tests;
  std::vector<RunView*> views;
  for (RunView& view : runs_) views.push_back(&view);
  for (std::size_t rank = 0; rank < analysis::kRanks; ++rank) {
    const auto wanted = [rank](const RunView* view) { return view->summary().failing_tests.at(rank); };
    std::ranges::stable_sort(views, {}, wanted);
    int sharers = static_cast<int>(views.size());
    for (RunView* view : views) {
      view->quota_.at(rank) = std::min(wanted(view), left / sharers--);
      left -= view->quota_.at(rank);
    }
  }
}

std::vector<std::string> LatestRuns::ImportantModels() const {
  std::vector<std::string_view> names;
  for (const RunView& view : runs_) {
    const auto merged = std::ssize(names);
    for (const analysis::ModelFindings& model : view.models()) {
      if (model.important) names.push_back(model.model);
    }
    std::inplace_merge(names.begin(), names.begin() + merged, names.end());
  }
  return {names.begin(), std::unique(names.begin(), names.end())};
}

std::vector<std::string> LatestRuns::UnmatchedImportantNames() const {
  std::vector<std::string> names = timeline_.config->analysis.important_models;
  if (names.empty()) return names;
  std::set<std::string> accounted_for;
  for (const std::string& model : ImportantModels()) accounted_for.insert(analysis::PlainName(model));
  std::erase_if(names,
                [&](const std::string& name) { return !accounted_for.insert(analysis::PlainName(name)).second; });
  return names;
}

}  // namespace tcid::history
