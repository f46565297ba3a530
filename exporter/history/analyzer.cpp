#include "history/analyzer.h"

#include <fmt/core.h>

#include <new>

#include "history/expired_runs.h"
#include "runs/load_run.h"
#include "text/hasher.h"

namespace tcid::history {

std::uint64_t InputsOf(const runs::OrderedRun& run) {
  const RunRow& row = *run.row;
  return text::HashOf(row.outline.inputs, row.outline.label, run.when.time, run.is_commit,
                      row.start.ambiguity.has_value());
}

SettingsHashes::SettingsHashes(const Settings& settings, const StreamId& stream) {
  for (const auto& record : settings.triage->known_issues) {
    const auto [from, until] = analysis::RunsCoveredBy(*record, stream);
    if (from >= until) continue;
    for (const Time change : {from, until}) since_[change] ^= text::HashOf(record->number);
  }
  std::uint64_t hash = settings.hash;
  for (auto& [time, change] : since_) change = hash ^= change;
}

Analyzer::Analyzer(StreamId stream, Settings settings, Workspace workspace)
    : stream_(std::move(stream)),
      settings_(std::move(settings)),
      hashes_(settings_, stream_),
      workspace_(workspace),
      analysis_(settings_.config->analysis, workspace.store.texts()) {
  analysis_.id = stream_;
  for (const auto& record : settings_.triage->known_issues)
    analysis_.known_issues.push_back(analysis::AsKnownIssue(record));
  const auto starts = settings_.known_issue_starts.find(stream_);
  if (starts != settings_.known_issue_starts.end()) analysis_.known_issue_starts = starts->second;
}

std::size_t Analyzer::ResumeAfter(std::size_t earlier, const std::function<FindingsId(std::size_t)>& findings_at,
                                  Time first_run) {
  StoredFindings& findings = workspace_.findings;
  const auto expired = [&] { return ExpiredRuns(stream_, first_run, workspace_.store, findings); };
  std::optional<analysis::AnalysisState> state;
  while (earlier > 0 && !(state = findings.StateAfter(findings_at(earlier - 1)))) --earlier;
  analysis_.state = state ? std::move(*state) : expired().State();
  if (analysis_.state.runs > 0) last_findings_ = earlier > 0 ? findings_at(earlier - 1) : RunAnalysis::kExpiredRun;

  const std::size_t remembered = analysis::RememberedRuns(analysis_.settings.thresholds);
  const std::size_t wanted = std::min<std::size_t>(remembered, analysis_.state.runs);
  std::vector<FindingsId> ids;
  for (std::size_t at = earlier - std::min(earlier, wanted); at < earlier; ++at) ids.push_back(findings_at(at));
  auto past = wanted > earlier ? expired().Results() : std::vector<analysis::TestHistory::PastResults>();
  std::ranges::move(findings.PastResultsOf(ids, analysis::TestHistory::kRunsWithTimes), std::back_inserter(past));
  if (past.size() > remembered) past.erase(past.begin());
  analysis_.history.Fill(std::move(past));
  return earlier;
}

store::AnalysedRun Analyzer::Analyse(const runs::OrderedRun& run, KeepState keep_state) {
  try {
    analysis::Findings findings =
        analysis::Assess(runs::LoadRun(stream_, run, *settings_.config, workspace_.store, names_), analysis_);
    const FindingsId follows = std::exchange(last_findings_, ++workspace_.last_findings);
    store::AnalysedRun analysed{.mark = findings.summary.Mark(),
                                .analysis = {last_findings_, follows, InputsOf(run), hashes_.At(run.when.time)},
                                .parts = PackFindings(findings, analysis_.history.Results(0)),
                                .changes = std::move(findings.changes)};
    findings = {};
    if (keep_state == KeepState::kYes) analysed.state = PackedState();
    return analysed;
  } catch (const std::bad_alloc&) {
    throw store::StoreError(fmt::format("there is not enough memory to load run {} of {}; allow more, or forget it",
                                        run.Label(), stream_.Describe()));
  }
}

}  // namespace tcid::history
