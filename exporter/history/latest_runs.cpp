#include "history/latest_runs.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/flakes.h"
#include "analysis/important.h"
#include "analysis/known_issues.h"
#include "history/verdict_text.h"
#include "results/sorted.h"
#include "results/suites.h"

namespace tcid::history {
namespace {

using analysis::Incomplete;

// A CI's smaller suites are retired now and then. This is how far the main suite has gone on since such a suite's last
// run.
struct LeftBehind {
  std::ptrdiff_t runs = 0;
  Duration time{0};
};

LeftBehind HowFarBehind(const Timeline& timeline, const Stream& stream, const PastRun& run, Time at) {
  const auto main_suite = MainSuiteOf(stream.id.suite);
  if (!main_suite) return {};
  const auto main = std::ranges::find(
      timeline.streams, StreamId{stream.id.hardware, std::string(*main_suite), stream.id.branch}, &Stream::id);
  const PastRun* main_run = main == timeline.streams.end() ? nullptr : main->RunAt(at);
  if (main_run == nullptr) return {};
  const auto runs_up_to = [&main](Time time) { return static_cast<std::ptrdiff_t>(main->runs.CountUpTo(time)); };
  return {runs_up_to(main_run->time) - runs_up_to(run.time), main_run->time - run.time};
}

// A branch is quiet by the times of the other runs and not by the clock, so that the past can be worked out again.
Time QuietBefore(const Timeline& timeline, Time at) {
  Time newest;
  for (const Stream& stream : timeline.streams) {
    if (const PastRun* run = stream.RunAt(at)) newest = std::max(newest, run->time);
  }
  return newest - timeline.config->branch_quiet_after;
}

}  // namespace

RunView::RunView(const LatestRuns& latest, const Stream& stream, const PastRun& run)
    : latest_(latest), timeline_(latest.timeline()), stream_(stream), run_(run), next_due_(run.next_due) {}

const StoredFindings::Models& RunView::models() const {
  if (models_) return *models_;
  models_ = timeline_.findings->ModelsOf(run_.findings);
  if (summary().has_break_resting_on_reruns) DropConfirmedFlakes();
  return *models_;
}

const std::vector<analysis::ModelTests>& RunView::tests() const {
  if (summary().has_break_resting_on_reruns) models();
  if (!tests_) LoadTests();
  return *tests_;
}

void RunView::LoadTests() const {
  tests_ = timeline_.findings->TestsOf(run_.findings);
  for (analysis::ModelTests& model : *tests_) {
    for (analysis::FailingTest& test : model.failing) {
      if (test.verdict) test.verdict = std::make_shared<const Verdict>(WithRepository(*test.verdict, *this));
    }
  }
}

// Re-runs confirm no test that is known to flake. The analysis of a stream cannot tell which have flaked elsewhere.
void RunView::DropConfirmedFlakes() const {
  LoadTests();
  auto models = std::make_shared<StoredFindings::Models>(*models_);
  for (std::size_t index = 0; index < models->size(); ++index) {
    analysis::ModelTests& tests = (*tests_)[index];
    for (analysis::Break& broken : tests.breaks) {
      if (!broken.rests_on_reruns || !IsFlaky(index, broken)) continue;
      broken.is_regression = broken.has_alert = false;
      broken.failed_reruns = 0;
      for (analysis::FailingTest& test : tests.failing) {
        if (BeganToFailIn(broken, test)) std::tie(test.regressed, test.failed_reruns) = std::pair(false, 0);
      }
    }
    (*models)[index].regressed_tests = CountRegressedTests(tests.breaks);
  }
  models_ = std::move(models);
}

analysis::PerRank RunView::FailingTestsByRank() const {
  if (!summary().has_break_resting_on_reruns) return summary().failing_tests;
  analysis::PerRank counts{};
  for (std::size_t index = 0; index < models().size(); ++index) {
    for (const analysis::FailingTest& test : tests()[index].failing) ++counts.at(RankOf(models()[index], test));
  }
  return counts;
}

std::optional<std::size_t> RunView::FindModel(std::string_view name) const {
  const analysis::ModelFindings* found = FindSorted(models(), name, &analysis::ModelFindings::model);
  if (found == nullptr) return std::nullopt;
  return found - models().data();
}

const RunView* RunView::ArrivingAfter() const {
  if (!arriving_ && !stream_.arriving.empty() && !IsArriving()) {
    arriving_ = std::make_unique<RunView>(latest_, stream_, stream_.arriving.back().run);
  }
  return arriving_.get();
}

const analysis::Completeness& RunView::CompletenessOf(std::size_t model) const {
  for (std::size_t index = completeness_.size(); index <= model; ++index) {
    completeness_.push_back(analysis::CompletenessAmong(Describe(index, Depth::kCounts), PeersOf(index, Depth::kCounts),
                                                        timeline_.config->analysis.thresholds));
  }
  return completeness_[model];
}

Incomplete RunView::Completeness(std::size_t model) const { return CompletenessOf(model).reason; }
Time RunView::IncompleteSince(std::size_t model) const { return CompletenessOf(model).since; }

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

std::vector<ShownId> RunView::SkippedTests(std::size_t model) const {
  if (summary().ids != TestIdForm::kWhole || models()[model].counts.Of(Status::kSkipped) == 0) return {};
  if (!results_) results_ = timeline_.findings->ResultsOf(run_.findings, StoredFindings::Times::kWithout);
  std::vector<ShownId> skipped;
  results_->ForEach(results_->FindModel(models()[model].id), [&skipped](const TestResult& result) {
    if (result.outcome == Outcome::kSkipped) skipped.push_back(result.shown());
  });
  SortUnique(skipped);
  return skipped;
}

std::vector<ShownId> RunView::NeverRun(std::size_t model) const {
  std::vector<ShownId> tests = SkippedTests(model);
  for (const RunView* peer : peers_) {
    const auto there = tests.empty() ? std::nullopt : peer->FindModel(models()[model].model);
    if (!there) continue;
    const std::vector<ShownId> skipped_there = peer->SkippedTests(*there);
    std::erase_if(tests, [&](ShownId test) { return !std::ranges::binary_search(skipped_there, test); });
  }
  return tests;
}

bool RunView::IsFlaky(std::size_t model, const analysis::FailingTest& test) const {
  if (test.state == analysis::State::kIntermittent) return true;
  // It has never passed here, or has gone from flaky to broken.
  if (!test.last_good || test.passes_alone || analysis::StreakOf(test.recent) > analysis::kLongestFlakyStreak)
    return false;
  return latest_.FlakinessOf(stream_.id.suite).IsFlaky(models()[model], test);
}

bool RunView::IsFlaky(std::size_t model, const analysis::Break& broken) const {
  const std::vector<analysis::FailingTest>& failing = tests()[model].failing;
  return !broken.is_long_standing && broken.unnamed_errors == 0 &&
         std::ranges::all_of(broken.tests, [&](const std::string& id) {
           const analysis::FailingTest* test = FindSorted(failing, id, &analysis::FailingTest::test);
           return test != nullptr && IsFlaky(model, *test);
         });
}

analysis::State RunView::StateOf(std::size_t model, const analysis::FailingTest& test) const {
  return IsFlaky(model, test) ? analysis::State::kIntermittent : test.state;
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

LatestRuns::LatestRuns(const Timeline& timeline, Time at, std::string branch)
    : timeline_(timeline), at_(at), branch_(std::move(branch)), is_quiet_(!branch_.empty()) {
  const Time quiet_before = branch_.empty() ? Time::min() : QuietBefore(timeline, at);
  for (const Stream& stream : timeline.streams) {
    const PastRun* run = stream.id.branch == branch_ ? stream.RunAt(at) : nullptr;
    if (run == nullptr) continue;
    // Like a missing model, a retired job is no longer expected after a few runs. Its last counts stay for longer.
    constexpr Duration kRetiredJobShownFor = 30 * kDay;
    const LeftBehind behind = HowFarBehind(timeline, stream, *run, at);
    if (behind.time > kRetiredJobShownFor) continue;
    RunView& view = runs_.emplace_back(*this, stream, *run);
    if (behind.runs > 0 && behind.runs >= timeline.config->analysis.thresholds.gone_after_runs) view.next_due_.reset();
    if (run->time < quiet_before) view.next_due_.reset();
    is_quiet_ = is_quiet_ && run->time < quiet_before;
  }
  const Duration window = timeline.config->analysis.thresholds.peer_window;
  for (RunView& view : runs_) {
    for (const RunView& other : runs_) {
      const bool comparable = &other != &view && other.stream().id.suite == view.stream().id.suite &&
                              std::chrono::abs(other.summary().time - view.summary().time) < window;
      if (comparable && other.summary().gaps.empty()) view.peers_.push_back(&other);
    }
  }
  ShareOutCap();
}

IncidentIds& LatestRuns::incident_ids() const {
  if (!incident_ids_) incident_ids_.emplace(*this);
  return *incident_ids_;
}

const Flakiness& LatestRuns::FlakinessOf(const std::string& suite) const {
  return flakiness_.try_emplace(suite, timeline_, suite, at_).first->second;
}

// Each run gets an equal share, and what one does not need goes to the others. A run spends its share rank by rank.
void LatestRuns::ShareOutCap() {
  const auto wanted = [](const RunView* view) {
    return std::reduce(view->summary().failing_tests.begin(), view->summary().failing_tests.end());
  };
  std::vector<RunView*> views;
  for (RunView& view : runs_) views.push_back(&view);
  std::ranges::stable_sort(views, {}, wanted);
  int left = timeline_.config->max_failing_tests;
  int sharers = static_cast<int>(views.size());
  for (RunView* view : views) {
    int share = std::min(wanted(view), left / sharers--);
    left -= share;
    const analysis::PerRank failing = view->FailingTestsByRank();
    for (std::size_t rank = 0; rank < analysis::kRanks; ++rank) {
      view->quota_.at(rank) = std::min(failing.at(rank), share);
      share -= view->quota_.at(rank);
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

std::vector<std::size_t> LatestRuns::UnmatchedKnownIssues() const {
  const std::vector<config::KnownIssue>& issues = timeline_.config->analysis.known_issues;
  std::vector<std::size_t> unmatched;
  for (std::size_t index = 0; index < issues.size() && !runs_.empty() && branch_.empty(); ++index) {
    const std::uint64_t id = analysis::IdOfKnownIssue(issues[index]);
    const auto needs_no_warning = [&](const RunView& view) {
      return view.stream().findings_pending || analysis::HasExpired(issues[index], view.summary().time) ||
             std::ranges::binary_search(view.summary().matched_known_issues, id);
    };
    if (!timeline_.known_issues.at(index).recovered && std::ranges::none_of(runs_, needs_no_warning))
      unmatched.push_back(index);
  }
  return unmatched;
}

std::deque<LatestRuns> LatestOfEachBranch(const Timeline& timeline, Time at) {
  std::deque<LatestRuns> branches;
  for (std::string& branch : timeline.Branches()) {
    if (branches.emplace_back(timeline, at, std::move(branch)).is_quiet()) branches.pop_back();
  }
  return branches;
}

}  // namespace tcid::history
