#include "analysis/recovery.h"

#include <algorithm>
#include <cmath>

#include "analysis/assess.h"

namespace tcid::analysis {
namespace {

constexpr int kFewestPasses = 10;
constexpr int kMostPasses = 500;
constexpr int kPassesOfJob = 30;  // The history does not say how often a job has been incomplete.

bool IsCovered(const Run& run, const KnownIssueRecord& record, const StreamId& stream) {
  const auto [from, until] = RunsCoveredBy(record, stream);
  return from <= run.time && run.time < until;
}

// One known issue in one run.
class RecoveryCounter {
 public:
  RecoveryCounter(const Run& run, const config::KnownIssue& issue, KnownIssues& issues, StreamAnalysis& stream)
      : run_(run),
        issue_(issue),
        issues_(issues),
        stream_(stream),
        state_(stream.state.recoveries[IdOfKnownIssue(issue)]) {}

  struct Failure {
    const ModelFindings* model;
    TestKey test;
    std::optional<std::string> id;  // Empty for a job.
    Signature cause = kAnyCause;
  };

  void Count(const std::vector<Failure>& failures, const std::vector<ModelFindings>& models) {
    if (issue_.record && state_.tests.empty()) FindRecordedTests();
    std::erase_if(state_.tests, [&](auto& it) { return IsGone(it.first.first, it.first.second); });
    for (auto& [key, passes] : state_.tests) {
      if (issues_.HasStarted(issue_) && Passes(key.first, key.second, models)) ++passes.in_a_row;
    }
    for (const auto& [model, test, id, cause] : failures) {
      // A failure with another cause is no pass either.
      if (!state_.tests.contains({model->id, test}) &&
          !issues_.Matches(issue_, model->model, id ? &*id : nullptr, cause))
        continue;
      Watch(stream_.state.models.at(model->model), test);
      state_.last_failure = run_.time;
      state_.recovered.reset();
    }
    const auto has_recovered = [](const auto& it) { return it.second.in_a_row >= it.second.needed; };
    if (!state_.recovered && !state_.tests.empty() && std::ranges::all_of(state_.tests, has_recovered))
      state_.recovered = run_.time;
  }

 private:
  void Watch(const ModelState& model, TestKey test) {
    const TestRow* row = stream_.history.Of(model.id).Find(test);
    const auto streak = std::ranges::lower_bound(model.streaks, test, {}, &Streak::test);
    const int failed_reruns = streak != model.streaks.end() && streak->test == test ? streak->failed_reruns : 0;
    const int needed =
        test == TestKey() ? kPassesOfJob : (row == nullptr ? kFewestPasses : PassesNeeded(*row, failed_reruns));
    state_.tests[{model.id, test}] = {.needed = std::max(needed, issue_.record ? issue_.record->passes_needed : 0)};
  }

  // A flaky test is mostly passing when it is recorded, so its failures cannot be waited for.
  void FindRecordedTests() {
    std::map<std::string, std::set<std::string>> by_model;
    for (const KnownFailure& failure : issue_.record->failures) by_model[failure.model].insert(failure.test);
    for (const auto& recorded : by_model) {
      const auto model = stream_.state.models.find(recorded.first);
      if (model == stream_.state.models.end()) continue;
      const auto is_recorded = [&](ShownId test) { return recorded.second.contains(stream_.texts.Get(test)); };
      const TextId id = model->second.id;
      const RunResults& results = stream_.history.Results(0);
      results.ForEach(results.FindModel(id), [&](const TestResult& result) {
        if (is_recorded(result.shown())) Watch(model->second, result.test);
      });
      for (const TestRow& row : stream_.history.Of(id).rows) {
        if (!is_recorded(row.shown())) continue;
        Watch(model->second, row.test);
        const std::size_t failure =
            std::ranges::find_if(row.outcomes.rbegin(), row.outcomes.rend(), IsFailure) - row.outcomes.rbegin();
        const std::size_t retry =
            row.flaky_runs.empty() ? failure : stream_.history.newest_number() - row.flaky_runs.back();
        const Time time = stream_.history.Mark(std::min({failure, retry, stream_.history.size() - 1}))->time;
        state_.last_failure = std::max(state_.last_failure.value_or(time), time);
      }
    }
  }

  char LetterNow(TextId model, TestKey test) const {
    if (const TestRow* row = stream_.history.Of(model).Find(test)) return row->outcomes.back();
    const RunResults& results = stream_.history.Results(0);
    const RunResults::Model& of_model = results.FindModel(model);
    return LetterOf(results.Find(of_model, test), of_model.OutcomeOfUnnamedTests(), FailsAs::kFailure);
  }

  // A test that is skipped or missing holds the issue up for as long as its last failure is remembered.
  bool IsGone(TextId model, TestKey test) const {
    return test != TestKey() && stream_.history.Of(model).Find(test) == nullptr && LetterNow(model, test) == kNotRun;
  }

  bool Passes(TextId model, TestKey test, const std::vector<ModelFindings>& models) const {
    return test == TestKey() ? std::ranges::count(models, model, &ModelFindings::id) > 0
                             : LetterNow(model, test) == kPass;
  }

  const Run& run_;
  const config::KnownIssue& issue_;
  KnownIssues& issues_;
  StreamAnalysis& stream_;
  RecoveryState& state_;
};

// The tests that failed, even if a retry passed, and the jobs that did not run as they should.
std::vector<RecoveryCounter::Failure> FailuresOf(const std::vector<ModelFindings>& models, StreamAnalysis& stream) {
  std::vector<RecoveryCounter::Failure> failures;
  const RunResults& results = stream.history.Results(0);
  for (const ModelFindings& model : models) {
    if (model.incomplete != Incomplete::kNo || model.skip_jump_tests > 0 ||
        std::ranges::any_of(stream.state.models.at(model.model).breaks, &Break::unnamed_errors) ||
        stream.state.models.at(model.model).size.errors.tests > 0) {
      failures.push_back({&model});
    }
    results.ForEachFailureOrFlake(results.FindModel(model.id), [&](const TestResult& result) {
      failures.push_back(
          {&model, result.test, stream.texts.Get(result.shown()), stream.namer.Of(result.message).signature});
    });
  }
  return failures;
}

}  // namespace

int PassesNeeded(int times, int runs) {
  constexpr double kChance = 0.01;
  if (times <= 0 || times >= runs) return kFewestPasses;
  const double passes = std::ceil(std::log(kChance) / std::log1p(-static_cast<double>(times) / runs));
  return static_cast<int>(std::clamp<double>(passes, kFewestPasses, kMostPasses));
}

// Failures come in bursts, so each streak counts once.
int PassesNeeded(const TestRow& row, int failed_reruns) {
  int streaks = 0;
  int passes = 0;
  bool is_failing = false;
  for (const char outcome : row.outcomes) {
    if (outcome != kPass && !IsFailure(outcome)) continue;
    passes += outcome == kPass ? 1 : 0;
    streaks += IsFailure(outcome) && !is_failing ? 1 : 0;
    is_failing = IsFailure(outcome);
  }
  const bool is_one_break =
      streaks == 1 && row.flaky_runs.empty() && std::ranges::count_if(row.outcomes, IsFailure) + failed_reruns > 1;
  return is_one_break ? kFewestPasses
                      : PassesNeeded(streaks + static_cast<int>(row.flaky_runs.size()), streaks + passes);
}

std::set<std::uint64_t> KnownIssuesLeftOut(const Run& run, const StreamAnalysis& stream) {
  std::set<std::uint64_t> ids;
  for (const config::KnownIssue& issue : stream.known_issues) {
    const std::uint64_t id = IdOfKnownIssue(issue);
    // Nothing tells when such an issue was written, so it may be meant for this very run.
    const bool may_be_newer = !issue.record && !stream.known_issue_starts.contains(id) && !run.arrived_live;
    const auto state = stream.state.recoveries.find(id);
    const bool has_recovered = state != stream.state.recoveries.end() && state->second.recovered && !may_be_newer;
    if (has_recovered || (issue.record && !IsCovered(run, *issue.record, stream.id))) ids.insert(id);
  }
  return ids;
}

void FollowRecoveries(const Run& run, KnownIssues& issues, StreamAnalysis& stream, Findings& findings) {
  if (!issues.all().empty()) {
    const std::vector<RecoveryCounter::Failure> failures = FailuresOf(findings.models, stream);
    for (const config::KnownIssue* issue : issues.all())
      RecoveryCounter(run, *issue, issues, stream).Count(failures, findings.models);
  }
  for (const config::KnownIssue& issue : stream.known_issues) {
    if (issue.record && !IsCovered(run, *issue.record, stream.id)) stream.state.recoveries.erase(IdOfKnownIssue(issue));
  }
  for (const auto& [id, state] : stream.state.recoveries) {
    if (state.tests.empty() && !state.last_failure) continue;
    PassCount furthest;
    for (const auto& [test, passes] : state.tests) {
      if (furthest.needed == 0 || passes.needed - passes.in_a_row > furthest.needed - furthest.in_a_row)
        furthest = passes;
    }
    findings.rankings.recoveries.push_back(
        {id, furthest.in_a_row, furthest.needed, state.last_failure, state.recovered});
  }
}

}  // namespace tcid::analysis
