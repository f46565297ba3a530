#include "history/stored_findings.h"

#include <cereal/types/bitset.hpp>
#include <cereal/types/memory.hpp>

#include "store/packing.h"

// A change to any of these layouts needs a new kFindingsVersion.
namespace tcid {

TCID_STORED_FIELDS(ShownId, it.name, it.suffix)
TCID_STORED_FIELDS(RunMark, it.time, it.commit, it.id, it.number)

}  // namespace tcid

namespace tcid::analysis {

TCID_STORED_FIELDS(Onset, it.cause, it.time, it.last_good, it.commit, it.model, it.is_vague)
TCID_STORED_FIELDS(Break, it.onset, it.first_bad, it.last_good, it.tests, it.unnamed_errors, it.failures,
                   it.is_regression, it.has_alert, it.is_flaky, it.is_long_standing, it.in_mass_failure, it.exception,
                   it.mode, it.files, it.failed_reruns, it.passes_alone, it.rests_on_reruns, it.verdict)
TCID_STORED_FIELDS(EndedBreak, it.model, it.broken, it.ending)
TCID_STORED_FIELDS(KnownIssueNote, it.link, it.reason)
TCID_STORED_FIELDS(FailingTest, it.id, it.file, it.mode, it.status, it.state, it.cause, it.signature, it.message.id,
                   it.first_bad, it.last_good, it.recent, it.regressed, it.new_test, it.known_issue, it.verdict,
                   it.failed_reruns, it.passes_alone)
TCID_STORED_FIELDS(NoLongerFailing, it.test, it.resolution)
TCID_STORED_FIELDS(ModelTests, it.failing, it.breaks, it.no_longer_failing, it.links, it.names_errors)
TCID_STORED_FIELDS(SteadySize, it.runs, it.since, it.before)
TCID_STORED_COLUMNS(ModelFindings, &ModelFindings::id, &ModelFindings::counts, &ModelFindings::by_mode,
                    &ModelFindings::seconds, &ModelFindings::skips, &ModelFindings::incomplete,
                    &ModelFindings::missing_tests, &ModelFindings::has_own_alert, &ModelFindings::important,
                    &ModelFindings::known_issue, &ModelFindings::regressed_tests, &ModelFindings::skip_jump_tests,
                    &ModelFindings::flaky_tests, &ModelFindings::incomplete_since, &ModelFindings::skip_jump_since,
                    &ModelFindings::steady)
TCID_STORED_FIELDS(RateComparison, it.baseline, it.change, it.failures)
TCID_STORED_FIELDS(ScopeFindings, it.counts, it.models, it.missing_tests, it.is_partial, it.comparison, it.jump)
TCID_STORED_FIELDS(RunSummary, it.number, it.id, it.time, it.info, it.job_url, it.ids, it.has_important_models,
                   it.scopes, it.broken_models, it.mass_failure, it.suspect_files, it.gaps, it.ambiguities,
                   it.ambiguous_files, it.short_since, it.present_models, it.failing_tests, it.has_flaky_tests,
                   it.open_breaks, it.ended_breaks, it.onsets, it.listed_onsets, it.mass_failure_onset, it.jump_onset,
                   it.matched_known_issues, it.has_break_resting_on_reruns)
TCID_STORED_COLUMNS(FlakyCause, &FlakyCause::model, &FlakyCause::test, &FlakyCause::cause, &FlakyCause::message)
TCID_STORED_FIELDS(RiseInFlakes, it.since, it.ratio_before)
TCID_STORED_FIELDS(FlakyTest, it.model, it.test, it.runs, it.flakes, it.retries, it.reruns, it.last_flake, it.recent,
                   it.causes, it.rise)
TCID_STORED_FIELDS(Slowdown, it.model, it.test, it.usual_seconds, it.seconds, it.first_slow, it.runs)
TCID_STORED_FIELDS(Recovery, it.issue, it.passes, it.passes_needed, it.last_failure, it.recovered)
TCID_STORED_FIELDS(Rankings, it.flaky_causes, it.flaky_tests.items, it.flaky_tests.total, it.slower_tests.items,
                   it.slower_tests.total, it.slower_models.items, it.slower_models.total, it.recoveries)

TCID_STORED_FIELDS(ErrorJump, it.tests, it.runs, it.usual, it.first_run, it.last_good)
TCID_STORED_FIELDS(SizeHistory, it.normal, it.last, it.last_run, it.steady, it.incomplete, it.incomplete_since,
                   it.missing_runs, it.empty_runs, it.short_runs, it.skip_jump_runs, it.skip_jump_tests,
                   it.skip_jump_onset, it.errors)
TCID_STORED_FIELDS(BreakKey, it.first_bad, it.run, it.cause)
TCID_STORED_FIELDS(CauseStreak, it.key, it.message, it.failures, it.known_issue)
TCID_STORED_FIELDS(Streak, it.first_bad, it.last_good, it.model, it.test, it.new_test, it.verdict, it.causes,
                   it.had_other_cause, it.known_issue, it.is_flaky, it.passed_in_other_mode, it.cause, it.file,
                   it.failed_reruns, it.passes_alone)
TCID_STORED_FIELDS(TrackedBreak, static_cast<Break&>(it), it.key, it.regression_runs, it.usual_errors,
                   it.deserves_alert, it.began_large, it.was_listed, it.has_ended)
TCID_STORED_FIELDS(SlowStreak, it.first, it.times, it.last_was_usual)
TCID_STORED_FIELDS(SlowTest, it.test, it.usual, it.streak, it.runs_left)
TCID_STORED_FIELDS(ModelTimes, it.tests, it.usual, it.streak, it.tests_run, it.usual_failures)
TCID_STORED_FIELDS(ModelState, it.id, it.size, it.streaks, it.breaks, it.emptied_in_mass_failure, it.times)
TCID_STORED_FIELDS(RateTerm, it.model, it.failing, it.ran)
TCID_STORED_FIELDS(RateHistory, it.baseline, it.during_jump, it.jump_runs)
TCID_STORED_FIELDS(RunSizeHistory, it.tests_run, it.files)
TCID_STORED_FIELDS(PassCount, it.in_a_row, it.needed)
TCID_STORED_FIELDS(RecoveryState, it.tests, it.last_failure, it.recovered)
TCID_STORED_FIELDS(AnalysisState, it.runs, it.models, it.rates, it.size, it.short_lived_breaks, it.gpu_name,
                   it.mass_failure, it.jump, it.known_issue_runs, it.recoveries)

}  // namespace tcid::analysis

namespace tcid::history {
namespace {

using store::Pack;
using store::Unpack;

constexpr std::size_t kMostModelsInMemory = 100'000;  // About 16 MB: three months of 520 models on two hardwares.

struct Details {
  StoredFindings::JobLinks links;
  std::vector<Milliseconds> times;
};
TCID_STORED_FIELDS(Details, it.links, it.times)

void MarkTextsOf(const RunResults& results, const store::Store::MarkText& mark) {
  for (const RunResults::Model& model : results.models()) {
    mark(model.name);
    results.ForEach(model, [&mark](const TestResult& result) {
      for (const TextId text : {result.test.name, result.test.cell, result.suffix, result.message}) mark(text);
    });
  }
}

}  // namespace

decltype(store::AnalysedRun::parts) PackFindings(const analysis::Findings& findings, const RunResults& results) {
  Details details{.times = results.times()};
  for (std::size_t index = 0; index < findings.models.size(); ++index) {
    const PerMode<std::string>& links = findings.tests[index].links;
    if (links.single.empty() && links.multi.empty()) continue;
    details.links.emplace(findings.models[index].id, links);
  }
  return {Pack(results),
          Pack(findings.summary),
          Pack(findings.models),
          Pack(findings.rankings),
          Pack(findings.tests),
          Pack(details),
          findings.ended_breaks.empty() ? "" : Pack(findings.ended_breaks)};
}

std::string PackState(const analysis::AnalysisState& state) { return Pack(state); }

const analysis::RunSummary& StoredFindings::SummaryOf(FindingsId id) {
  std::unique_lock lock(mutex_);
  if (const auto known = summaries_.find(id); known != summaries_.end()) return known->second;
  lock.unlock();
  auto summary = Unpack<analysis::RunSummary>(Load(id, store::kSummaryPart));
  lock.lock();
  return summaries_.try_emplace(id, std::move(summary)).first->second;
}

std::shared_ptr<const StoredFindings::Models> StoredFindings::ModelsOf(FindingsId id) {
  std::unique_lock lock(mutex_);
  if (const auto known = models_.find(id); known != models_.end()) return known->second;
  lock.unlock();
  const auto models = std::make_shared<Models>(Unpack<Models>(Load(id, store::kModelsPart)));
  for (analysis::ModelFindings& model : *models) model.model = store_.texts().Get(model.id);
  lock.lock();
  // Evicts arbitrary runs. Reads sweep through the history, so evicting the least recently used would miss every time.
  while (!models_.empty() && models_in_memory_ + models->size() > kMostModelsInMemory) {
    models_in_memory_ -= models_.begin()->second->size();
    models_.erase(models_.begin());
  }
  if (models_.try_emplace(id, models).second) models_in_memory_ += models->size();
  return models;
}

std::vector<analysis::ModelTests> StoredFindings::TestsOf(FindingsId id) {
  auto models = Unpack<std::vector<analysis::ModelTests>>(Load(id, store::kTestsPart));
  analysis::NameFailingTests(models, store_.texts());
  return models;
}

analysis::Rankings StoredFindings::RankingsOf(FindingsId id) {
  return Unpack<analysis::Rankings>(Load(id, store::kRankingsPart));
}

std::vector<analysis::EndedBreak> StoredFindings::EndedBreaksOf(FindingsId id) {
  const std::string packed = Load(id, store::kEndedPart);
  return packed.empty() ? std::vector<analysis::EndedBreak>() : Unpack<std::vector<analysis::EndedBreak>>(packed);
}

std::optional<analysis::AnalysisState> StoredFindings::StateAfter(FindingsId id) {
  const std::optional<std::string> packed = store_.LoadState(id);
  return packed ? std::optional(Unpack<analysis::AnalysisState>(*packed)) : std::nullopt;
}

StoredFindings::JobLinks StoredFindings::JobLinksOf(FindingsId id) {
  return Unpack<Details>(Load(id, store::kDetailsPart)).links;
}

RunResults StoredFindings::ResultsOf(FindingsId id, Times times) {
  auto results = Unpack<RunResults>(Load(id, store::kOutcomesPart));
  if (times == Times::kWith) results.SetTimes(Unpack<Details>(Load(id, store::kDetailsPart)).times);
  return results;
}

void StoredFindings::ForEachResults(std::span<const FindingsId> ids, Times times,
                                    const std::function<void(const RunResults&)>& visit) {
  constexpr std::size_t kRunsInOneQuery = 128;
  std::string last;  // Runs in a row often have the very same outcomes.
  RunResults results;
  for (std::size_t first = 0; first < ids.size(); first += kRunsInOneQuery) {
    const auto some = ids.subspan(first, std::min(kRunsInOneQuery, ids.size() - first));
    auto id = some.begin();
    for (std::string& outcomes : store_.LoadFindings(some, store::kOutcomesPart)) {
      if (outcomes != last) results = Unpack<RunResults>(last = std::move(outcomes));
      if (times == Times::kWith) results.SetTimes(Unpack<Details>(Load(*id++, store::kDetailsPart)).times);
      visit(results);
    }
  }
}

std::vector<analysis::TestHistory::PastResults> StoredFindings::PastResultsOf(std::span<const FindingsId> ids,
                                                                              std::size_t timed) {
  std::vector<analysis::TestHistory::PastResults> runs;
  for (const FindingsId id : ids) {
    runs.push_back({std::make_shared<const RunMark>(SummaryOf(id).Mark()),
                    ResultsOf(id, runs.size() + timed >= ids.size() ? Times::kWith : Times::kWithout)});
  }
  return runs;
}

void StoredFindings::DeleteUnused() {
  std::vector<FindingsId> deleted;
  if (store_.HasUnusedFindings()) {
    store_.WriteRuns([&deleted](store::RunWriter& writer) { deleted = writer.DeleteUnusedFindings(); });
  }
  if (store_.MayHaveManyUnusedTexts()) {
    store_.RemoveUnusedTexts(
        [](std::string_view outcomes, const auto& mark) { MarkTextsOf(Unpack<RunResults>(outcomes), mark); });
  }
  const std::scoped_lock lock(mutex_);
  for (const FindingsId id : deleted) {
    summaries_.erase(id);
    if (const auto models = models_.extract(id)) models_in_memory_ -= models.mapped()->size();
  }
}

std::string StoredFindings::Load(FindingsId id, store::FindingsPart part) {
  return std::move(store_.LoadFindings({&id, 1}, part).front());
}

}  // namespace tcid::history
