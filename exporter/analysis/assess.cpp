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
  Assessor(const Run& run, const config::Analysis& settings, Memory& memory)
      : run_(run),
        settings_(settings),
        thresholds_(settings.thresholds),
        important_(settings.important_models),
        classifier_(settings),
        memory_(memory),
        findings_{.headline = {.id = run.id, .time = run.time, .info = run.info, .ids = run.ids}} {}

  Findings Assess() && {
    RestartOnAnotherGpu();
    ObserveModels();
    const Weather weather = JudgeWeather();
    for (std::size_t index = 0; index < findings_.models.size(); ++index) Conclude(index, weather);
    for (const Scope scope : kScopes) Summarise(scope, weather);
    return std::move(findings_);
  }

 private:
  void RestartOnAnotherGpu() {
    const std::string gpu_name = findings_.headline.Info("gpu_name");
    if (gpu_name.empty()) return;
    if (!memory_.gpu_name.empty() && memory_.gpu_name != gpu_name) memory_ = {};
    memory_.gpu_name = gpu_name;
  }

  void ObserveModels() {
    Headline& headline = findings_.headline;
    headline.suspect_files = run_.suspect_files;
    headline.present_models = static_cast<int>(run_.models.size());
    const bool has_past = !memory_.models.empty();
    for (const ModelResult& job : run_.models) {
      if (memory_.models.try_emplace(job.name).second && has_past) newcomers_.insert(job.name);
    }
    auto job = run_.models.begin();
    for (auto model = memory_.models.begin(); model != memory_.models.end();) {
      const bool present = job != run_.models.end() && job->name == model->first;
      if (!present && model->second.size.missing_runs == 0) ++headline.vanished_models;
      if (!present && model->second.size.missing_runs >= thresholds_.gone_after_runs) {
        model = memory_.models.erase(model);
        continue;
      }
      Observe(model->first, present ? &*job++ : nullptr, model->second);
      ++model;
    }
  }

  void Observe(const std::string& name, const ModelResult* present, ModelMemory& memory) {
    const ModelResult absent;
    const ModelResult& job = present == nullptr ? absent : *present;
    const Incomplete incomplete = JudgeSize(present, thresholds_, memory.size);
    const ModelFindings& model = findings_.models.emplace_back(ModelFindings{
        .model = name,
        .counts = job.counts,
        .by_mode = job.by_mode,
        .seconds = job.seconds,
        .skips = SkipsByReason(job),
        .incomplete = incomplete,
        .important = important_.Contains(name),
        .known_issue = KnownIssueOf(name, nullptr) != nullptr,
        .skip_jump_tests = memory.size.skip_jump_tests,
        .flaky_tests = job.flaky,
        .steady_runs = memory.size.steady_runs,
    });
    findings_.headline.has_important_models |= model.important;

    const Observation seen{job,
                           {run_.time, findings_.headline.Info("commit")},
                           run_.ids,
                           incomplete == Incomplete::kNo,
                           memory.size.skip_jump_runs,
                           memory.size.error_jump_tests > 0};
    ModelTests& tests = findings_.tests.emplace_back(ModelTests{
        .no_longer_failing = RecordTests(seen, thresholds_, memory.tests),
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
      HistoryOf(test, memory).known_issue = test.known_issue.has_value();
    }
    const bool broken =
        IsBroken(memory.tests.tests, thresholds_) || (!model.known_issue && IsBrokenByCounts(memory.size));
    if (broken) ++findings_.headline.broken_models;
  }

  // A bad import or fixture breaks a model without naming its tests.
  bool IsBrokenByCounts(const SizeHistory& size) const {
    const int runs = size.normal.empty() ? 0 : std::max(size.empty_runs, size.error_jump_runs);
    return runs >= 1 && runs <= memory_.mass_failure_runs + 1 && runs <= thresholds_.hold_runs;
  }

  Weather JudgeWeather() {
    const int broken = findings_.headline.broken_models;
    const bool many = broken >= thresholds_.mass_failure_models &&
                      broken >= thresholds_.mass_failure_share * static_cast<double>(findings_.models.size());
    findings_.headline.mass_failure = many && memory_.mass_failure_runs < thresholds_.hold_runs;
    memory_.mass_failure_runs = findings_.headline.mass_failure ? memory_.mass_failure_runs + 1 : 0;
    if (findings_.headline.mass_failure) return Weather::kMassFailure;
    return many ? Weather::kNewNormal : Weather::kCalm;
  }

  void Conclude(std::size_t index, Weather weather) {
    ModelFindings& model = findings_.models[index];
    ModelMemory& memory = memory_.models.at(model.model);
    std::vector<FailingTest>& failing = findings_.tests[index].failing;
    model.regressed_tests = JudgeRegression(failing, weather, thresholds_, memory.tests.tests);
    if (weather != Weather::kMassFailure && !model.known_issue) model.regressed_tests += memory.size.error_jump_tests;
    for (FailingTest& test : failing) {
      const TestHistory& history = HistoryOf(test, memory);
      const bool flaky = IsKnownFlaky(memory.tests.tests, history, thresholds_);
      test.state = newcomers_.contains(model.model) ? State::kNew : StateOf(history.outcomes, flaky, thresholds_);
      test.first_bad = history.first_bad;
      test.last_good = history.last_good;
      test.recent = history.outcomes;
      test.regressed = IsInOpenRegression(history, thresholds_);
      ++findings_.headline.failing_tests.at(RankOf(model, test));
    }
  }

  void Summarise(Scope scope, Weather weather) {
    ScopeFindings& sums = findings_.headline.scopes.at(static_cast<std::size_t>(scope));
    RateTerms terms;
    for (std::size_t index = 0; index < findings_.models.size(); ++index) {
      const ModelFindings& model = findings_.models[index];
      if (!findings_.headline.Covers(scope, model)) continue;
      sums.counts += model.counts;
      ++sums.models;
      if (model.incomplete != Incomplete::kNo || model.known_issue) continue;
      const auto is_known = [](const FailingTest& test) { return test.known_issue.has_value(); };
      const auto known = std::min<std::int64_t>(std::ranges::count_if(findings_.tests[index].failing, is_known),
                                                model.counts.Failing());
      terms.push_back({model.model, model.counts.Failing() - known, model.counts.Ran() - known});
    }
    JudgeRate(std::move(terms), weather, thresholds_, memory_.rates.at(static_cast<std::size_t>(scope)), sums);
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

  static TestHistory& HistoryOf(const FailingTest& test, ModelMemory& memory) {
    return *std::ranges::lower_bound(memory.tests.tests, std::tie(test.test, test.mode), {},
                                     [](const TestHistory& history) { return std::tie(history.test, history.mode); });
  }

  const Run& run_;
  const config::Analysis& settings_;
  const config::Thresholds& thresholds_;
  const ImportantModels important_;
  Classifier classifier_;
  Memory& memory_;
  Findings findings_;
  std::set<std::string> newcomers_;  // Models that earlier runs did not have.
};

}  // namespace

Findings Assess(const Run& run, const config::Analysis& settings, Memory& memory) {
  return Assessor(run, settings, memory).Assess();
}

}  // namespace tcid::analysis
