#include "gate/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "analysis/known_issues.h"
#include "analysis/run_size.h"
#include "gate/test_matcher.h"
#include "results/sorted.h"
#include "text/strings.h"

namespace tcid::gate {
namespace {

constexpr std::size_t kMostNotes = 10;

const BaselineCause* FindCause(const std::vector<BaselineCause>& causes, analysis::Signature cause) {
  const auto found = std::ranges::find_if(causes, [cause](const BaselineCause& it) {
    return it.signature == cause || it.signature == analysis::kAnyCause;
  });
  return found == causes.end() ? nullptr : &*found;
}

// Notes in `failure` how the test does on the base. If its id may stand for several tests, each must have an excuse.
FailureKind Excuse(const std::vector<MatchedTest::InBaseline>& matches, analysis::Signature cause,
                   JudgedFailure& failure) {
  FailureKind kind = matches.empty() ? FailureKind::kNew : FailureKind::kAlreadyFailing;
  for (const auto& [id, test] : matches) {
    const BaselineCause* failing = FindCause(test->fails_with, cause);
    const BaselineCause* excuse = failing != nullptr ? failing : FindCause(test->flaky_with, cause);
    if (excuse == nullptr) {
      const std::vector<BaselineCause>& others = test->fails_with.empty() ? test->flaky_with : test->fails_with;
      failure.on_base = others.empty() ? std::nullopt : std::optional(others.front().exception);
      failure.is_flaky_on_base = test->fails_with.empty();
      return FailureKind::kNew;
    }
    if (kind == FailureKind::kFlaky) continue;
    failure.on_base = excuse->signature == analysis::kAnyCause ? std::nullopt : std::optional(excuse->exception);
    failure.is_flaky_on_base = failing == nullptr;
    if (failing == nullptr) kind = FailureKind::kFlaky;
  }
  return kind;
}

class RunJudge {
 public:
  RunJudge(const Run& run, text::Texts& texts, const Baseline& baseline)
      : run_(run),
        texts_(texts),
        baseline_(baseline),
        namer_(NamerFor(baseline, texts)),
        known_issues_(baseline.settings.known_issues, run, namer_),
        verdict_{.stream = baseline.stream, .base = baseline.run, .attempts = run.attempts, .notes = baseline.notes} {}

  SuiteVerdict Judge(Extent extent, std::string_view job_name) && {
    std::vector<std::vector<MatchedTest>> tests = MatchTests(run_, texts_, baseline_);
    for (std::vector<MatchedTest>& of_model : tests) KeepCellsOf(job_name, of_model);
    for (std::size_t index = 0; index < tests.size(); ++index) {
      const ModelResult& job = run_.models[index];
      verdict_.counts += job.counts;
      present_ += job.detailed_modes.empty() ? job.counts.Ran() : std::ssize(tests[index]);
      SortTests(job, std::move(tests[index]));
      CountUnnamedFailures(job);
      CheckEnding(job);
    }
    for (const auto& [name, model] : baseline_.models) FollowTests(name, model);
    CheckWholeRun(extent);
    return std::move(verdict_);
  }

 private:
  void Add(FailureKind kind, JudgedFailure failure, const config::KnownIssue* issue) {
    failure.fails_on_base = kind == FailureKind::kAlreadyFailing;
    if (issue != nullptr) {
      kind = FailureKind::kKnownIssue;
      failure.known_issue = {issue->link, issue->reason};
    }
    verdict_.failures.at(static_cast<std::size_t>(kind)).push_back(std::move(failure));
  }

  const BaselineModel* InBaseline(const ModelResult& job) const {
    const auto model = baseline_.models.find(job.name);
    return model == baseline_.models.end() ? nullptr : &model->second;
  }

  void SortTests(const ModelResult& job, std::vector<MatchedTest> tests) {
    for (const MatchedTest& test : tests) {
      for (const auto& match : test.matches) (IsFailing(test.result.outcome) ? failed_ : passed_).insert(match.test);
    }
    std::erase_if(tests, [](const MatchedTest& test) { return !IsFailing(test.result.outcome) && !test.result.flaky; });
    std::ranges::sort(tests, {}, &MatchedTest::id);
    for (const auto& [id, result, matches] : tests) {
      JudgedFailure failure{job.name, id, texts_.Get(result.message), job.links[result.test.mode],
                            matches.empty() ? "" : *matches.front().id};
      if (!IsFailing(result.outcome)) {
        verdict_.retried.push_back(std::move(failure));
        continue;
      }
      const analysis::Signature cause = namer_.Of(result.message).signature;
      const FailureKind kind = Excuse(matches, cause, failure);
      const config::KnownIssue* issue = known_issues_.Covering(job.name, &id, cause);
      // A record has the base's id, which may name a cell of the matrix that this run has no need to name.
      if (issue == nullptr && matches.size() == 1) issue = known_issues_.Covering(job.name, matches.front().id, cause);
      Add(kind, std::move(failure), issue);
    }
  }

  void CountUnnamedFailures(const ModelResult& job) {
    const int unnamed = UnnamedFailures(job.counts, job.CountNamedFailures(), !job.detailed_modes.empty());
    if (unnamed == 0) return;
    // The baseline may have had collated reports, which do name the errors.
    const BaselineModel* base = InBaseline(job);
    const std::int64_t before =
        base == nullptr ? 0 : std::max<std::int64_t>(base->unnamed_failures, base->counts.Of(Status::kError));
    Add(unnamed > before ? FailureKind::kNew : FailureKind::kAlreadyFailing,
        {.model = job.name,
         .message = fmt::format("The files count {} that they do not name. The baseline has {}.",
                                text::Plural(unnamed, "failure"), before)},
        known_issues_.Covering(job.name, nullptr));
  }

  void CheckEnding(const ModelResult& job) {
    if (job.ending == JobEnding::kFinished) return;
    const BaselineModel* base = InBaseline(job);
    const bool has_excuse =
        (base != nullptr && !base->complete) || known_issues_.Covering(job.name, nullptr) != nullptr;
    (has_excuse ? verdict_.notes : verdict_.problems)
        .push_back(fmt::format("The job of {} did not finish{}.", job.name, has_excuse ? ", which is not new" : ""));
  }

  // Where passes are not named, only the counts can tell what still runs, and not failing counts as a pass.
  void FollowTests(const std::string& name, const BaselineModel& model) {
    const ModelResult* job = FindSorted(run_.models, name, &ModelResult::name);
    const bool is_present = job != nullptr;
    const bool by_name =
        run_.ids == TestIdForm::kWhole || (model.names_passes && is_present && !job->detailed_modes.empty());
    const std::int64_t ran = is_present ? job->counts.Ran() : 0;
    if (!by_name) {
      expected_ += model.counts.Ran();
      lacking_ += std::max<std::int64_t>(0, model.counts.Ran() - ran);
      if (ran == 0 && model.counts.Ran() > 0) verdict_.no_longer_run.push_back({name, ""});
    }
    for (const auto& [id, test] : model.tests) {
      const bool fails = failed_.contains(&test);
      const bool passes = by_name ? passed_.contains(&test) : ran > 0 && ran >= model.counts.Ran();
      if (passes && !fails && !test.fails_with.empty() && test.flaky_with.empty() && !test.is_in_outage)
        verdict_.fixed.push_back({name, id});
      if (!by_name || !test.ran) continue;
      ++expected_;
      // A module that could not be collected is mended by having tests again.
      if (passes || fails || (!test.fails_with.empty() && !model.complete && ran > 0)) continue;
      ++lacking_;
      verdict_.no_longer_run.push_back({name, id});
    }
  }

  // Some runners write a file that they could not load as a suite with no test. One that was deleted is not listed at
  // all.
  void CheckEmptySuites() {
    std::map<std::string_view, int> emptied;
    for (const auto& [model, test] : verdict_.no_longer_run) {
      const auto suite = run_.empty_suites.find(std::string(text::Before(test, "::")));
      const auto found = suite != run_.empty_suites.end() ? suite : run_.empty_suites.find(model);
      if (found != run_.empty_suites.end() && known_issues_.Covering(model, &test) == nullptr) ++emptied[*found];
    }
    for (const auto& [suite, tests] : emptied) {
      verdict_.problems.push_back(
          fmt::format("The suite {} is still there, but ran none of its {}.", suite, text::Plural(tests, "test")));
    }
  }

  void CheckWholeRun(Extent extent) {
    std::vector<std::string>& problems = verdict_.problems;
    for (const Gap& gap : run_.gaps) problems.push_back(fmt::format("The run is incomplete: {}.", gap.Describe()));
    for (const Ambiguity& ambiguity : run_.ambiguities) {
      if (verdict_.notes.size() < kMostNotes) verdict_.notes.push_back(ambiguity.Describe() + ".");
    }
    if (run_.suspect_files > 0) {
      problems.push_back(fmt::format("The header of {} counts failures that no test case shows.",
                                     text::Plural(run_.suspect_files, "file")));
    }
    if (verdict_.counts.Ran() == 0) problems.emplace_back("No test ran.");

    if (extent == Extent::kWholeSuite) CheckEmptySuites();
    // Tests that were renamed or replaced are not missing.
    const std::int64_t missing = std::min(lacking_, expected_ - present_);
    if (!analysis::IsLargeLoss(
            missing, expected_,
            {.short_tests = baseline_.settings.short_tests, .short_share = baseline_.settings.short_share}))
      return;
    const std::string words =
        fmt::format("{} of the baseline's {} did not run.", lacking_, text::Plural(expected_, "test"));
    if (extent == Extent::kSubset) {
      verdict_.notes.push_back(words);
    } else {
      problems.push_back(words + " If that is meant, give --allow-subset, or allow_subset=true.");
    }
  }

  const Run& run_;
  text::Texts& texts_;
  const Baseline& baseline_;
  analysis::CauseNamer namer_;
  analysis::KnownIssues known_issues_;
  SuiteVerdict verdict_;
  std::unordered_set<const BaselineTest*> passed_;
  std::unordered_set<const BaselineTest*> failed_;
  std::int64_t present_ = 0;
  std::int64_t expected_ = 0;  // The tests that ran in the baseline,
  std::int64_t lacking_ = 0;   // and those of them that do not run now.
};

}  // namespace

std::string_view Name(FailureKind kind) {
  constexpr std::array kNames{"new", "already_failing", "flaky", "known_issues"};
  return kNames.at(static_cast<std::size_t>(kind));
}

SuiteVerdict Judge(const Run& run, text::Texts& texts, const Baseline& baseline, Extent extent, std::string_view job) {
  return RunJudge(run, texts, baseline).Judge(extent, job);
}

std::size_t GateVerdict::Count(FailureKind kind) const {
  return std::accumulate(suites.begin(), suites.end(), std::size_t{0},
                         [kind](std::size_t sum, const SuiteVerdict& suite) { return sum + suite.Of(kind).size(); });
}

std::string_view Name(State state) {
  constexpr std::array kNames{"passes", "fails", "waiting"};
  return kNames.at(static_cast<std::size_t>(state));
}

State GateVerdict::state() const {
  if (!problems.empty() || std::ranges::any_of(suites, &SuiteVerdict::Fails)) return State::kFails;
  if (!waiting_for.empty()) return State::kWaiting;
  return suites.empty() && !not_judged ? State::kFails : State::kPasses;
}

}  // namespace tcid::gate
