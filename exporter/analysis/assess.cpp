#include "analysis/assess.h"

#include <algorithm>
#include <deque>
#include <set>

#include "analysis/important.h"
#include "analysis/job_results.h"
#include "analysis/known_issues.h"
#include "analysis/mass_failure.h"
#include "analysis/onsets.h"
#include "analysis/rank.h"
#include "analysis/renamed_models.h"
#include "analysis/reruns.h"

namespace tcid::analysis {
namespace {

// A run is assessed in steps: each model's job, then its tests, then the run as a whole, then what depends on all that.
class Assessor {
 public:
  Assessor(const Run& run, StreamAnalysis& stream)
      : run_(run),
        stream_(stream),
        thresholds_(stream.settings.thresholds),
        important_(stream.settings.important_models),
        known_issues_(stream.known_issues, run, stream.namer, stream.known_issue_starts,
                      KnownIssuesLeftOut(run, stream)),
        state_(stream.state),
        findings_{.summary = {.number = run.number,
                              .id = run.id,
                              .time = run.time,
                              .info = run.info,
                              .job_url = run.job_url,
                              .ids = run.ids}},
        mark_(std::make_shared<const RunMark>(findings_.summary.Mark())) {}

  Findings Assess() && {
    BeginRun();
    FollowModels();
    ObserveModels();
    JudgeSmallLosses();
    FindFlakyTests();
    for (std::size_t index = 0; index < models_.size(); ++index) FollowTests(index);
    JudgeMassFailure(thresholds_, stream_.history, state_, findings_);
    for (ModelState* model : models_) NoteWhatLasted(model->breaks, state_.short_lived_breaks);
    for (std::size_t index = 0; index < models_.size(); ++index) Conclude(index);
    for (const Scope scope : kScopes) Summarise(scope);
    ListOnsets(run_, thresholds_, state_, findings_.summary);
    ListMatchedKnownIssues();
    FollowRecoveries(run_, known_issues_, stream_, findings_);
    RankSlowdowns(run_, stream_, findings_.rankings);
    findings_.summary.ended_breaks = static_cast<int>(findings_.ended_breaks.size());
    return std::move(findings_);
  }

 private:
  void BeginRun() {
    constexpr std::size_t kMostAmbiguitiesNamed = 3;
    RunSummary& summary = findings_.summary;
    if (const std::string gpu_name = summary.Info("gpu_name"); !gpu_name.empty()) {
      if (!state_.gpu_name.empty() && state_.gpu_name != gpu_name) StartAfresh();
      state_.gpu_name = gpu_name;
    }
    ++state_.runs;
    summary.gaps = run_.gaps;
    summary.suspect_files = run_.suspect_files;
    summary.present_models = static_cast<int>(run_.models.size());
    std::set<std::string_view> ambiguous_files;
    for (const Ambiguity& ambiguity : run_.ambiguities) {
      ambiguous_files.insert({ambiguity.first_path, ambiguity.second_path});
      if (summary.ambiguities.size() < kMostAmbiguitiesNamed) summary.ambiguities.push_back(ambiguity);
    }
    summary.ambiguous_files = static_cast<int>(ambiguous_files.size());
  }

  // Another GPU fails in other ways.
  void StartAfresh() {
    for (const auto& [name, model] : state_.models) EndModel(name, model);
    state_ = {.recoveries = std::move(state_.recoveries)};
    stream_.history.Clear();
  }

  void EndModel(const std::string& name, const ModelState& model) {
    for (const TrackedBreak& tracked : model.breaks) {
      if (tracked.IsListed() && tracked.size() > 0) findings_.ended_breaks.push_back({name, tracked, Ending::kRemoved});
    }
    std::ranges::copy(model.streaks, std::back_inserter(findings_.changes.ended_streaks));
  }

  bool IsKnown(const std::string& model) { return known_issues_.Covering(model, nullptr) != nullptr; }

  // What a known issue covers becomes normal in time, however much else is lost.
  RunSize RunSizeFor(const std::string& model) {
    RunSize size = run_size_;
    size.lost_most = size.lost_most && !IsKnown(model);
    return size;
  }

  // Gives the state the run's new and renamed models, and judges the run's size against all that it then has.
  void FollowModels() {
    const auto id_of = [this](const std::string& name) { return stream_.texts.Add(text::Texts::Kind::kName, name); };
    for (const auto& [name, old_name] : FindRenamedModels(run_, state_, stream_.history, stream_.texts)) {
      ModelState& model = state_.models[name] = std::move(state_.models.extract(old_name).mapped());
      ids_before_[id_of(name)] = std::exchange(model.id, id_of(name));
    }
    for (const ModelResult& job : run_.models) {
      ModelState& model = state_.models[job.name];
      if (model.id == TextId::kEmpty) model.id = id_of(job.name);
    }
    for (const std::string& name : FindModelsWhoseTestsMoved(run_, state_, stream_.history, stream_.texts)) {
      state_.models.at(name).size = {};
      if (!std::ranges::binary_search(run_.models, name, {}, &ModelResult::name))
        EndModel(name, state_.models.extract(name).mapped());
    }
    std::vector<ExpectedJob> jobs;
    auto job = run_.models.begin();
    for (const auto& [name, model] : state_.models) {
      jobs.push_back({job != run_.models.end() && job->name == name ? &*job++ : nullptr, &model.size, IsKnown(name)});
    }
    run_size_ = JudgeRunSize(run_, jobs, thresholds_, state_.size);
  }

  void ObserveModels() {
    findings_.models.reserve(state_.models.size());
    findings_.tests.reserve(state_.models.size());
    RunResults results(run_.gaps.empty() ? Outcome::kNotRun : Outcome::kNoResult);
    auto job = run_.models.begin();
    for (auto model = state_.models.begin(); model != state_.models.end();) {
      const bool present = job != run_.models.end() && job->name == model->first;
      if (!present && model->second.size.missing_runs >= thresholds_.gone_after_runs &&
          !RunSizeFor(model->first).lost_most) {
        EndModel(model->first, model->second);
        model = state_.models.erase(model);
        continue;
      }
      Observe(model->first, present ? &AsItCounts(*job++, model->second) : nullptr, model->second);
      AddJobResults(observations_.back(), stream_.history, model->second.streaks, stream_.texts, results);
      ++model;
    }
    stream_.history.Add(mark_, std::move(results));
  }

  const ModelResult& AsItCounts(const ModelResult& job, const ModelState& state) {
    std::optional<ModelResult> changed = WithHiddenFailures(job, state.id, stream_.history, state.streaks);
    return changed ? changed_jobs_.emplace_back(std::move(*changed)) : job;
  }

  void Observe(const std::string& name, const ModelResult* present, ModelState& state) {
    static const ModelResult kAbsent;
    const ModelResult& job = present == nullptr ? kAbsent : *present;
    const SizeHistory& size = state.size;
    const Incomplete own_reason = OwnReason(present, size, thresholds_);
    const int missing_tests = MissingTests(job.counts, run_size_, size);
    JudgeSize(present, state_.runs, mark_, RunSizeFor(name), thresholds_, state.size);
    models_.push_back(&state);
    const ModelFindings& model = findings_.models.emplace_back(ModelFindings{
        .model = name,
        .id = state.id,
        .counts = job.counts,
        .by_mode = job.by_mode,
        .seconds = job.seconds,
        .skips = SkipsByReason(job),
        .incomplete = size.incomplete,
        .missing_tests = size.incomplete == Incomplete::kNo && run_.gaps.empty() ? 0 : missing_tests,
        .has_own_alert = own_reason != Incomplete::kNo || size.incomplete == Incomplete::kNo,
        .important = important_.Contains(name),
        .known_issue = IsKnown(name),
        .skip_jump_tests = size.skip_jump_tests,
        .flaky_tests = job.flaky,
        .incomplete_since = size.incomplete_since,
        .skip_jump_since = size.skip_jump_onset.time,
        .steady = size.steady,
    });
    findings_.summary.has_important_models |= model.important;
    observations_.push_back({.job = job,
                             .model = state.id,
                             .model_before = ids_before_.contains(state.id) ? ids_before_.at(state.id) : state.id,
                             .run = state_.runs,
                             .mark = mark_,
                             .ids = run_.ids,
                             .complete = size.incomplete == Incomplete::kNo,
                             .known_issue = model.known_issue,
                             .run_has_gaps = !run_.gaps.empty(),
                             .skip_jump_runs = size.skip_jump_runs,
                             .has_error_jump = size.errors.tests >= thresholds_.first_run_tests,
                             .is_retried_mass_failure = is_retried_mass_failure_});
  }

  // A few tests are deleted now and then, perhaps with their file. That shows, but raises no alert.
  void JudgeSmallLosses() {
    const auto may_be_deleted = [this](const ModelFindings& model) {
      return !model.known_issue && run_.ids == TestIdForm::kWhole &&
             (!model.has_own_alert || model.incomplete == Incomplete::kMissing);
    };
    std::int64_t missing = 0;
    std::int64_t usual = 0;
    std::optional<Time>& since = findings_.summary.short_since;
    for (const ModelFindings& model : findings_.models) {
      usual += model.counts.Total() + model.missing_tests;
      if (model.known_issue) continue;
      if (may_be_deleted(model) || !model.has_own_alert) missing += model.missing_tests;
      if (!model.has_own_alert) since = std::min(since.value_or(run_.time), model.incomplete_since);
    }
    if (run_size_.lost_most || missing >= thresholds_.short_tests ||
        static_cast<double>(missing) > thresholds_.short_share * static_cast<double>(usual)) {
      return;
    }
    since.reset();
    for (ModelFindings& model : findings_.models) model.has_own_alert &= !may_be_deleted(model);
  }

  void FindFlakyTests() {
    std::vector<std::string> names;
    for (const auto& [name, model] : state_.models) names.push_back(name);
    stream_.namer.SetModels(std::move(names));
    RankFlakyTests(stream_, findings_.rankings);
    findings_.summary.has_flaky_tests = !findings_.rankings.flaky_causes.empty();
  }

  // The failing tests are in the order of their streaks.
  void FollowTests(std::size_t index) {
    const Observation& seen = observations_[index];
    const ModelFindings& model = findings_.models[index];
    ModelState& state = *models_[index];
    ModelTests& tests = findings_.tests.emplace_back(ModelTests{
        .no_longer_failing = UpdateStreaks(seen, stream_.history, stream_.texts, state.streaks, findings_.changes),
        .links = seen.job.links,
        .names_errors = !seen.job.detailed_modes.empty(),
    });
    const ModelRows& rows = stream_.history.Of(state.id);
    tests.failing.reserve(state.streaks.size());
    for (Streak& streak : state.streaks) {
      // Also where this run has no result for the test, or its break would outlast a known issue that is added now.
      for (CauseStreak& cause : streak.causes)
        streak.known_issue = cause.known_issue =
            KnownIssueOf(model.model, streak.row->shown(), cause.message) != nullptr;
      if (streak.failure == nullptr) continue;
      const FailingTest& test = tests.failing.emplace_back(Describe(model.model, *streak.failure));
      streak.known_issue = test.known_issue != nullptr;
      streak.cause = test.cause;
      streak.file = test.file;
      streak.is_flaky = !streak.passes_alone && !streak.failure->passes_alone &&
                        IsFlakyWith(findings_.rankings.flaky_causes,
                                    FlakyCause{state.id, rows.InAllModes(*streak.row).front().shown(), test.signature});
    }
    for (EndedBreak& ended : UpdateBreaks(seen, state.size.errors, stream_.history, stream_.namer, stream_.texts,
                                          state.streaks, state.breaks)) {
      findings_.ended_breaks.emplace_back(std::move(ended)).model = model.model;
    }
    for (Streak& streak : state.streaks) {
      if (streak.failure != nullptr) NoteReruns(rows, stream_.namer, streak);
    }
  }

  const config::KnownIssue* KnownIssueOf(const std::string& model, ShownId test, TextId message) {
    if (known_issues_.all().empty()) return nullptr;
    const std::string id = stream_.texts.Get(test);
    return known_issues_.Covering(model, &id, stream_.namer.Of(message).signature);
  }

  FailingTest Describe(const std::string& model, const TestResult& failure) {
    FailingTest test{.id = failure.shown(),
                     .file = stream_.texts.Get(failure.file),
                     .mode = failure.test.mode,
                     .status = static_cast<Status>(failure.outcome),
                     .cause = stream_.classifier.CauseOf(failure.message),
                     .signature = stream_.namer.Of(failure.message).signature,
                     .message = {&stream_.texts, failure.message}};
    if (const config::KnownIssue* issue = KnownIssueOf(model, test.id, failure.message)) {
      test.known_issue = std::make_shared<const KnownIssueNote>(KnownIssueNote{issue->link, issue->reason});
    }
    return test;
  }

  // Whether it was added while this run was the stream's newest.
  bool IsJustAdded(const config::KnownIssue& issue) const {
    if (issue.record) return RunsCoveredBy(*issue.record, stream_.id).first == run_.time;
    const auto start = stream_.known_issue_starts.find(IdOfKnownIssue(issue));
    return start != stream_.known_issue_starts.end() && start->second == run_.time;
  }

  // People saw this run's incidents before they added a known issue, and may have written on them. So the breaks are
  // also judged without it, and an incident that it empties closes and does not vanish.
  void EndBreaksThatAreNowKnown(const std::string& model, ModelState& state) {
    if (std::ranges::none_of(known_issues_.all(), [this](const auto* it) { return IsJustAdded(*it); })) return;
    std::vector<TrackedBreak> as_seen = state.breaks;
    std::set<BreakKey> of_incidents;  // A mass failure is not judged again, so its record has to tell.
    for (const Streak& streak : state.streaks) {
      for (const CauseStreak& cause : streak.causes) {
        const config::KnownIssue* issue = KnownIssueOf(model, streak.row->shown(), cause.message);
        if (issue == nullptr || !IsJustAdded(*issue) || !cause.key.IsOfBreak() || streak.failure == nullptr) continue;
        TrackedBreak& tracked = *std::ranges::find(as_seen, cause.key, &TrackedBreak::key);
        const std::string test = stream_.texts.Get(streak.row->shown());
        const auto place = std::ranges::lower_bound(tracked.tests, test);
        if (place == tracked.tests.end() || *place != test) tracked.tests.insert(place, test);
        if (!streak.file.empty()) tracked.files[test] = streak.file;
        tracked.streaks.push_back(&streak);
        if (issue->record && !issue->record->incident.empty()) of_incidents.insert(cause.key);
      }
    }
    JudgeBreaks(*mark_, stream_.history.Of(state.id), state_.short_lived_breaks, thresholds_, as_seen);
    for (std::size_t index = 0; index < as_seen.size(); ++index) {
      const TrackedBreak& seen = as_seen[index];
      TrackedBreak& now = state.breaks[index];
      if (now.size() > 0 || seen.size() == 0 || !(seen.IsListed() || of_incidents.contains(seen.key))) continue;
      now.is_regression = seen.is_regression;
      std::erase_if(findings_.ended_breaks,
                    [&](const EndedBreak& it) { return it.model == model && it.broken.onset == seen.onset; });
      findings_.ended_breaks.push_back({model, seen, Ending::kKnown});
    }
  }

  void Conclude(std::size_t index) {
    ModelFindings& model = findings_.models[index];
    ModelTests& tests = findings_.tests[index];
    ModelState& state = *models_[index];
    EndBreaksThatAreNowKnown(model.model, state);
    JudgeBreaks(*mark_, stream_.history.Of(state.id), state_.short_lived_breaks, thresholds_, state.breaks);
    for (const TrackedBreak& tracked : state.breaks) {
      if (tracked.size() > 0) tests.breaks.push_back(tracked);
    }
    model.regressed_tests = CountRegressedTests(tests.breaks);
    findings_.summary.has_break_resting_on_reruns |= std::ranges::any_of(tests.breaks, &Break::rests_on_reruns);
    findings_.summary.open_breaks += static_cast<int>(tests.breaks.size());

    const auto has_alert = [&state](const CauseStreak& cause) {
      const TrackedBreak* tracked = FindBreak(state.breaks, cause.key);
      return tracked != nullptr && tracked->has_alert;
    };
    auto next = tests.failing.begin();
    for (const Streak& streak : state.streaks) {
      if (streak.failure == nullptr) continue;
      FailingTest& test = *next++;
      const std::string& outcomes = streak.row->outcomes;
      test.state = streak.new_test && streak.first_bad == mark_ ? State::kNew : StateOf(outcomes, streak.is_flaky);
      test.first_bad = streak.first_bad;
      test.last_good = streak.last_good;
      test.new_test = streak.new_test;
      test.verdict = streak.verdict;
      test.failed_reruns = outcomes.back() == kMassFail ? 0 : streak.failed_reruns;
      test.passes_alone = streak.passes_alone;
      test.recent = LastOutcomes(outcomes, kRecentRuns);
      test.regressed = !test.known_issue && std::ranges::any_of(streak.causes, has_alert);
      ++findings_.summary.failing_tests.at(RankOf(model, test));
    }
  }

  void Summarise(Scope scope) {
    ScopeFindings& sums = findings_.summary.scopes.at(static_cast<std::size_t>(scope));
    RateTerms terms;
    terms.reserve(findings_.models.size());
    std::int64_t lost = 0;
    for (std::size_t index = 0; index < findings_.models.size(); ++index) {
      const ModelFindings& model = findings_.models[index];
      if (!findings_.summary.Covers(scope, model)) continue;
      sums.counts += model.counts;
      ++sums.models;
      sums.missing_tests += model.missing_tests;
      if (!model.known_issue) lost += model.missing_tests;
      if (model.incomplete != Incomplete::kNo || model.known_issue) continue;
      const auto is_known = [](const FailingTest& test) { return test.known_issue != nullptr; };
      const auto known = std::min<std::int64_t>(std::ranges::count_if(findings_.tests[index].failing, is_known),
                                                model.counts.Failing());
      terms.push_back({models_[index]->id, model.counts.Failing() - known, model.counts.Ran() - known});
    }
    sums.is_partial = !run_.gaps.empty() || run_size_.lost_most ||
                      IsLargeLoss(lost, sums.missing_tests + sums.counts.Total(), thresholds_);
    std::ranges::sort(terms, {}, &RateTerm::model);
    JudgeRate(std::move(terms), findings_.summary.mass_failure ? FitForBaseline::kNo : FitForBaseline::kYes,
              thresholds_, state_.rates.at(static_cast<std::size_t>(scope)), sums);
  }

  // An issue about a flaky test covers nothing in most runs, so a match counts for a while.
  void ListMatchedKnownIssues() {
    for (const std::uint64_t id : known_issues_.Matched()) state_.known_issue_runs[id] = state_.runs;
    std::erase_if(state_.known_issue_runs, [this](const auto& it) { return state_.runs - it.second >= kRecentRuns; });
    for (const auto& [id, run] : state_.known_issue_runs) findings_.summary.matched_known_issues.push_back(id);
  }

  decltype(ModelFindings::skips) SkipsByReason(const ModelResult& job) {
    if (!job.skips) return std::nullopt;
    std::array<int, kSkipReasons.size()> counts{};
    for (const Skip& skip : *job.skips) {
      counts.at(static_cast<std::size_t>(stream_.classifier.ReasonOfSkip(skip.reason))) += skip.count;
    }
    return counts;
  }

  const Run& run_;
  StreamAnalysis& stream_;
  const config::Thresholds& thresholds_;
  const ImportantModels important_;
  KnownIssues known_issues_;
  AnalysisState& state_;
  Findings findings_;
  const SharedMark mark_;
  const bool is_retried_mass_failure_ = IsRetriedMassFailure(run_, thresholds_);
  RunSize run_size_;
  std::map<TextId, TextId> ids_before_;  // Of the models that this run renames.
  std::vector<ModelState*> models_;      // In step with findings_.models, like the next.
  std::vector<Observation> observations_;
  std::deque<ModelResult> changed_jobs_;  // Observations refer to these in place of the run's own.
};

}  // namespace

Findings Assess(const Run& run, StreamAnalysis& stream) { return Assessor(run, stream).Assess(); }

}  // namespace tcid::analysis
