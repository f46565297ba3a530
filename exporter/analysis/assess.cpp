#include "analysis/assess.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/classify.h"
#include "analysis/important.h"
#include "analysis/outcomes.h"
#include "analysis/regression.h"

namespace tcid::analysis {
namespace {

// A run is assessed in three passes: each model alone, then whether it is a mass failure, then what depends on that.
class Assessor {
 public:
  Assessor(const Run& run, const config::Analysis& settings, AnalysisState& state)
      : run_(run),
        settings_(settings),
        thresholds_(settings.thresholds),
        important_(settings.important_models),
        classifier_(settings),
        state_(state),
        findings_{
            .summary = {.id = run.id, .time = run.time, .info = run.info, .job_url = run.job_url, .ids = run.ids}} {}

  Findings Assess() && {
    RestartOnAnotherGpu();
    ObserveModels();
    const MassFailureState mass_failure = JudgeMassFailure();
    for (std::size_t index = 0; index < findings_.models.size(); ++index) Conclude(index, mass_failure);
    for (const Scope scope : kScopes) Summarise(scope, mass_failure);
    return std::move(findings_);
  }

 private:
  void RestartOnAnotherGpu() {
    const std::string gpu_name = findings_.summary.Info("gpu_name");
    if (gpu_name.empty()) return;
    if (!state_.gpu_name.empty() && state_.gpu_name != gpu_name) state_ = {};
    state_.gpu_name = gpu_name;
  }

  void ObserveModels() {
    RunSummary& summary = findings_.summary;
    summary.suspect_files = run_.suspect_files;
    summary.present_models = static_cast<int>(run_.models.size());
    const bool has_past = !state_.models.empty();
    for (const ModelResult& job : run_.models) {
      if (state_.models.try_emplace(job.name).second && has_past) newcomers_.insert(job.name);
    }
    auto job = run_.models.begin();
    for (auto model = state_.models.begin(); model != state_.models.end();) {
      const bool present = job != run_.models.end() && job->name == model->first;
      if (!present && model->second.size.missing_runs == 0) ++summary.vanished_models;
      if (!present && model->second.size.missing_runs >= thresholds_.gone_after_runs) {
        model = state_.models.erase(model);
        continue;
      }
      Observe(model->first, present ? &*job++ : nullptr, model->second);
      ++model;
    }
  }

  void Observe(const std::string& name, const ModelResult* present, ModelState& state) {
    const ModelResult absent;
    const ModelResult& job = present == nullptr ? absent : *present;
    const Incomplete incomplete = JudgeSize(present, thresholds_, state.size);
    const ModelFindings& model = findings_.models.emplace_back(ModelFindings{
        .model = name,
        .counts = job.counts,
        .by_mode = job.by_mode,
        .seconds = job.seconds,
        .skips = SkipsByReason(job),
        .incomplete = incomplete,
        .important = important_.Contains(name),
        .known_issue = KnownIssueOf(name, nullptr) != nullptr,
        .skip_jump_tests = state.size.skip_jump_tests,
        .flaky_tests = job.flaky,
        .steady_runs = state.size.steady_runs,
    });
    findings_.summary.has_important_models |= model.important;

    const Observation seen{job,
                           {run_.time, findings_.summary.Info("commit")},
                           run_.ids,
                           incomplete == Incomplete::kNo,
                           state.size.skip_jump_runs,
                           state.size.error_jump_tests > 0};
    ModelTests& tests = findings_.tests.emplace_back(ModelTests{
        .no_longer_failing = RecordTests(seen, thresholds_, state.tests),
        .skipped = job.skipped_tests,
        .links = job.links,
        .names_errors = !job.passes.empty(),
    });
    tests.failing.reserve(job.failures.size());
    for (const Failure& failure : job.failures) {
      FailingTest& test =
          tests.failing.emplace_back(FailingTest{.test = failure.test, .mode = failure.mode, .status = failure.status});
      test.cause = classifier_.CauseOf(failure.message);
      test.message = failure.message;
      if (const config::KnownIssue* issue = KnownIssueOf(name, &failure)) test.known_issue = issue->link;
      HistoryOf(test, state).known_issue = test.known_issue.has_value();
    }
    const bool broken =
        IsBroken(state.tests.tests, thresholds_) || (!model.known_issue && IsBrokenByCounts(state.size));
    if (broken) ++findings_.summary.broken_models;
  }

  // A bad import or fixture breaks a model without naming its tests.
  bool IsBrokenByCounts(const SizeHistory& size) const {
    const int runs = size.normal.empty() ? 0 : std::max(size.empty_runs, size.error_jump_runs);
    return runs >= 1 && runs <= state_.mass_failure_runs + 1 && runs <= thresholds_.hold_runs;
  }

  MassFailureState JudgeMassFailure() {
    const int broken = findings_.summary.broken_models;
    const bool many = broken >= thresholds_.mass_failure_models &&
                      broken >= thresholds_.mass_failure_share * static_cast<double>(findings_.models.size());
    findings_.summary.mass_failure = many && state_.mass_failure_runs < thresholds_.hold_runs;
    state_.mass_failure_runs = findings_.summary.mass_failure ? state_.mass_failure_runs + 1 : 0;
    if (findings_.summary.mass_failure) return MassFailureState::kOpen;
    return many ? MassFailureState::kAccepted : MassFailureState::kNone;
  }

  void Conclude(std::size_t index, MassFailureState mass_failure) {
    ModelFindings& model = findings_.models[index];
    ModelState& state = state_.models.at(model.model);
    std::vector<FailingTest>& failing = findings_.tests[index].failing;
    model.regressed_tests = JudgeRegression(failing, mass_failure, thresholds_, state.tests.tests);
    if (mass_failure != MassFailureState::kOpen && !model.known_issue)
      model.regressed_tests += state.size.error_jump_tests;
    for (FailingTest& test : failing) {
      const TestHistory& history = HistoryOf(test, state);
      const bool flaky = IsKnownFlaky(state.tests.tests, history, thresholds_);
      test.state = newcomers_.contains(model.model) ? State::kNew : StateOf(history.outcomes, flaky, thresholds_);
      test.first_bad = history.first_bad;
      test.last_good = history.last_good;
      test.recent = history.outcomes;
      test.regressed = IsInOpenRegression(history, thresholds_);
      ++findings_.summary.failing_tests.at(RankOf(model, test));
    }
  }

  void Summarise(Scope scope, MassFailureState mass_failure) {
    ScopeFindings& sums = findings_.summary.scopes.at(static_cast<std::size_t>(scope));
    RateTerms terms;
    for (std::size_t index = 0; index < findings_.models.size(); ++index) {
      const ModelFindings& model = findings_.models[index];
      if (!findings_.summary.Covers(scope, model)) continue;
      sums.counts += model.counts;
      ++sums.models;
      if (model.incomplete != Incomplete::kNo || model.known_issue) continue;
      const auto is_known = [](const FailingTest& test) { return test.known_issue.has_value(); };
      const auto known = std::min<std::int64_t>(std::ranges::count_if(findings_.tests[index].failing, is_known),
                                                model.counts.Failing());
      terms.push_back({model.model, model.counts.Failing() - known, model.counts.Ran() - known});
    }
    JudgeRate(std::move(terms), mass_failure, thresholds_, state_.rates.at(static_cast<std::size_t>(scope)), sums);
  }

  decltype(ModelFindings::skips) SkipsByReason(const ModelResult& job) {
    if (!job.skips) return std::nullopt;
    std::array<int, kSkipReasons.size()> counts{};
    for (const Skip& skip : *job.skips) {
      counts.at(static_cast<std::size_t>(classifier_.ReasonOfSkip(skip.reason))) += skip.count;
    }
    return counts;
  }

  // With no failure given, only an issue that covers the whole model. Expiry goes by the run's time, not the clock's.
  const config::KnownIssue* KnownIssueOf(const std::string& model, const Failure* failure) const {
    const auto issue = std::ranges::find_if(settings_.known_issues, [&](const config::KnownIssue& it) {
      return (!it.expires || Midnight(run_.time) <= *it.expires) &&
             (!it.hardware || it.hardware->MatchesWhole(run_.hardware)) &&
             (!it.model || it.model->MatchesWhole(model)) &&
             (!it.test || (failure != nullptr && it.test->IsFoundIn(failure->test)));
    });
    return issue == settings_.known_issues.end() ? nullptr : &*issue;
  }

  static TestHistory& HistoryOf(const FailingTest& test, ModelState& state) {
    return *std::ranges::lower_bound(state.tests.tests, std::tie(test.test, test.mode), {},
                                     [](const TestHistory& history) { return std::tie(history.test, history.mode); });
  }

  const Run& run_;
  const config::Analysis& settings_;
  const config::Thresholds& thresholds_;
  const ImportantModels important_;
  Classifier classifier_;
  AnalysisState& state_;
  Findings findings_;
  std::set<std::string> newcomers_;  // Models that earlier runs did not have.
};

}  // namespace

Findings Assess(const Run& run, const config::Analysis& settings, AnalysisState& state) {
  return Assessor(run, settings, state).Assess();
}

}  // namespace tcid::analysis
