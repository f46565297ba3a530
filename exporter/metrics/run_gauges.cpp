// Gauges about a run as a whole, and about the settings.

#include <numeric>

#include "metrics/gauges.h"

namespace tcid::metrics {
namespace {

using analysis::RateComparison;
using analysis::ScopeFindings;
using history::RunView;
using history::Scene;

template <void (*Emit)(const ScopeFindings&, Label, Sink&)>
void EachScope(const RunView& view, Sink& sink) {
  for (const analysis::Scope scope : analysis::kScopes) Emit(view.headline()[scope], {"scope", Name(scope)}, sink);
}

void RunTests(const ScopeFindings& run, Label scope, Sink& sink) {
  for (const Status status : kStatuses) sink.AddIfKnown({scope, {"status", Name(status)}}, run.counts[status]);
}

void RunModels(const ScopeFindings& run, Label scope, Sink& sink) { sink.Add({scope}, run.models); }
void RunFailureRatio(const ScopeFindings& run, Label scope, Sink& sink) {
  sink.AddIfKnown({scope}, FailureRatio(run.counts));
}
void RunJump(const ScopeFindings& run, Label scope, Sink& sink) { sink.Add({scope}, run.jump); }

template <double RateComparison::*Figure>
void Compared(const ScopeFindings& run, Label scope, Sink& sink) {
  if (run.comparison) sink.Add({scope}, *run.comparison.*Figure);
}

void RunIncompleteModels(const RunView& view, Sink& sink) {
  for (const analysis::Scope scope : analysis::kScopes) {
    sink.Add({{"scope", Name(scope)}}, view.IncompleteModels(scope));
  }
}

void BrokenModels(const RunView& view, Sink& sink) { sink.Add({}, view.headline().broken_models); }
void MassFailure(const RunView& view, Sink& sink) {
  sink.Add({}, view.headline().mass_failure ? view.headline().broken_models : 0);
}
void RunTimestamp(const RunView& view, Sink& sink) { sink.Add({}, UnixSeconds(view.headline().time)); }
void SuspectFiles(const RunView& view, Sink& sink) { sink.Add({}, view.headline().suspect_files); }
void FindingsPending(const RunView& view, Sink& sink) { sink.Add({}, view.lane().findings_pending ? 1 : 0); }

void NextRunDue(const RunView& view, Sink& sink) {
  if (view.run().next_due) sink.Add({}, UnixSeconds(*view.run().next_due));
}

void FirstRunDue(const Scene& scene, Sink& sink) {
  for (const auto& [hardware, due] : scene.timeline().awaited) sink.Add({{"hardware", hardware}}, UnixSeconds(due));
}

void OmittedFailingTests(const RunView& view, Sink& sink) {
  const auto sum = [](const analysis::PerRank& counts) { return std::reduce(counts.begin(), counts.end()); };
  sink.Add({}, sum(view.headline().failing_tests) - sum(view.quota()));
}

void RunInfo(const RunView& view, Sink& sink) {
  std::vector<Label> labels{{"run", view.headline().id}};
  for (const auto& [name, value] : view.headline().info) labels.push_back({name, value});
  sink.Add(labels, 1);
}

void ImportantModel(const Scene& scene, Sink& sink) {
  for (const std::string& model : scene.ImportantModels()) sink.Add({{"model", model}}, 1);
  for (const std::string& name : scene.UnmatchedImportantNames()) sink.Add({{"model", name}}, 1);
}

void ExporterInfo(const Scene& scene, Sink& sink) {
  const config::Config& config = *scene.timeline().config;
  sink.Add({{"external_url", config.external_url}, {"grafana_url", config.grafana_url}}, 1);
}

}  // namespace

std::vector<Gauge> RunGauges() {
  return {
      {"tcid_run_tests", "Tests in the latest run, summed over models.", Basis::kCounts, EachScope<RunTests>},
      {"tcid_run_models", "Models that the latest run has or should have.", Basis::kCounts, EachScope<RunModels>},
      {"tcid_run_incomplete_models", "Models whose job did not run whole.", Basis::kOtherLanes, RunIncompleteModels},
      {"tcid_run_failure_ratio", "(failed + error) / (passed + failed + error). Absent if nothing ran.", Basis::kCounts,
       EachScope<RunFailureRatio>},
      {"tcid_run_failure_ratio_baseline",
       "The median failure ratio of earlier runs, over models that are complete on both sides.", Basis::kEarlierRuns,
       EachScope<Compared<&RateComparison::baseline>>},
      {"tcid_run_failure_ratio_change", "The change of the failure ratio from its baseline.", Basis::kEarlierRuns,
       EachScope<Compared<&RateComparison::change>>},
      {"tcid_run_failures_over_baseline", "The change of the number of failures from the baseline.",
       Basis::kEarlierRuns, EachScope<Compared<&RateComparison::failures>>},
      {"tcid_run_failure_ratio_jump", "The rise over the baseline while a jump is open, otherwise 0.",
       Basis::kEarlierRuns, EachScope<RunJump>},
      {"tcid_run_broken_models", "Models in which several tests began to fail.", Basis::kEarlierRuns, BrokenModels},
      {"tcid_run_mass_failure_models", "Broken models while a mass failure is open, otherwise 0.", Basis::kEarlierRuns,
       MassFailure},
      {"tcid_run_timestamp_seconds", "When the latest run took place.", Basis::kCounts, RunTimestamp},
      {"tcid_run_due_timestamp_seconds", "When the next run is overdue.", Basis::kCounts, NextRunDue, FirstRunDue},
      {"tcid_run_omitted_failing_tests", "Failing tests that have no series because of max_failing_tests.",
       Basis::kOtherLanes, OmittedFailingTests},
      {"tcid_run_suspect_files", "JUnit files whose header claims failures although no case failed.", Basis::kCounts,
       SuspectFiles},
      {"tcid_run_findings_pending", "1 while a first import holds back the findings, otherwise 0.", Basis::kCounts,
       FindingsPending},
      {"tcid_run_info", "The latest run's id, commit and environment.", Basis::kCounts, RunInfo},
      {"tcid_important_model", "1 for each important model.", Basis::kOtherLanes, nullptr, ImportantModel},
      {"tcid_exporter_info", "The addresses that alerts and dashboards link to.", Basis::kCounts, nullptr,
       ExporterInfo},
  };
}

}  // namespace tcid::metrics
