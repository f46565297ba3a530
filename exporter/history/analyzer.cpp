#include "history/analyzer.h"

#include <fmt/core.h>

#include <new>

#include "runs/load_run.h"
#include "text/hasher.h"

namespace tcid::history {

std::uint64_t InputsOf(const runs::OrderedRun& run) {
  const RunRow& row = *run.row;
  return text::HashOf(row.outline.inputs, row.outline.label, run.when.time, run.is_commit,
                      row.start.ambiguity.has_value());
}

Analyzer::Analyzer(StreamId stream, Settings settings, Workspace workspace)
    : stream_(std::move(stream)),
      settings_(std::move(settings)),
      workspace_(workspace),
      analysis_(settings_.config->analysis, workspace.store.texts()) {}

std::size_t Analyzer::ResumeAfter(std::size_t earlier, const std::function<FindingsId(std::size_t)>& findings_at) {
  StoredFindings& findings = workspace_.findings;
  std::optional<analysis::AnalysisState> state;
  while (earlier > 0 && !(state = findings.StateAfter(findings_at(earlier - 1)))) --earlier;
  if (!state) return 0;
  analysis_.state = std::move(*state);
  last_findings_ = findings_at(earlier - 1);

  const std::size_t remembered =
      std::min(analysis::RememberedRuns(analysis_.settings.thresholds), analysis_.state.runs);
  std::vector<FindingsId> ids;
  for (std::size_t at = earlier - std::min(earlier, remembered); at < earlier; ++at) ids.push_back(findings_at(at));
  findings.FillHistory(ids, analysis::TestHistory::kRunsWithTimes, analysis_.history);
  return earlier;
}

// If retention was raised and an older history has been added since, what it left does not lie before the first run.
void Analyzer::ResumeAfterExpiredRuns(Time first_run) {
  analysis::AnalysisState& state = analysis_.state;
  for (StreakRow& streak : workspace_.store.StreaksFromExpiredRuns(stream_)) {
    if (streak.first_bad->time > first_run) continue;
    analysis::ModelState& model = state.models[analysis_.texts.Get(streak.model)];
    model.id = streak.model;
    model.streaks.push_back({std::move(streak)});
    last_findings_ = RunAnalysis::kExpiredRun;
  }
  for (auto& [name, model] : state.models) std::ranges::sort(model.streaks, {}, &StreakRow::test);
  for (const IncidentRow& incident : workspace_.store.IncidentsFromExpiredRuns(stream_)) {
    if (incident.start <= first_run) state.incidents.emplace(incident.cause, incident);
  }
}

store::AnalysedRun Analyzer::Analyse(const runs::OrderedRun& run, KeepState keep_state) {
  try {
    analysis::Findings findings =
        analysis::Assess(runs::LoadRun(stream_, run, *settings_.config, workspace_.store, names_), analysis_);
    const FindingsId follows = std::exchange(last_findings_, ++workspace_.last_findings);
    store::AnalysedRun analysed{.mark = findings.summary.Mark(),
                                .analysis = {last_findings_, follows, InputsOf(run), settings_.hash},
                                .parts = PackFindings(findings, analysis_.history.Results(0)),
                                .changes = std::move(findings.changes)};
    findings = {};
    if (keep_state == KeepState::kYes) analysed.state = PackState(analysis_.state);
    return analysed;
  } catch (const std::bad_alloc&) {
    throw store::StoreError(fmt::format("there is not enough memory to load run {} of {}; allow more, or forget it",
                                        run.Label(), stream_.Describe()));
  }
}

}  // namespace tcid::history
