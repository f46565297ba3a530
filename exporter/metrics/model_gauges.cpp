// Gauges with a series for each model, which need no test's name.

#include "metrics/gauges.h"

namespace tcid::metrics {
namespace {

using analysis::Incomplete;
using analysis::ModelFindings;
using history::RunView;

template <void (*Emit)(const ModelFindings&, Sink&)>
void EachModel(const RunView& view, Sink& sink) {
  for (const ModelFindings& model : view.models()) Emit(model, sink);
}

void Tests(const ModelFindings& model, Sink& sink) {
  for (const Status status : kStatuses) {
    sink.AddIfKnown({{"model", model.model}, {"status", Name(status)}}, model.counts[status]);
  }
}

void GpuModeTests(const ModelFindings& model, Sink& sink) {
  for (const GpuMode mode : kGpuModes) {
    for (const Status status : kStatuses) {
      sink.AddIfKnown({{"model", model.model}, {"gpu_mode", Name(mode)}, {"status", Name(status)}},
                      model.by_mode[mode][status]);
    }
  }
}

void ModelFailureRatio(const ModelFindings& model, Sink& sink) {
  sink.AddIfKnown({{"model", model.model}}, FailureRatio(model.counts));
}

void ModelDuration(const ModelFindings& model, Sink& sink) { sink.AddIfKnown({{"model", model.model}}, model.seconds); }

void SkippedTests(const ModelFindings& model, Sink& sink) {
  if (!model.skips) return;
  for (const SkipReason reason : kSkipReasons) {
    sink.Add({{"model", model.model}, {"reason", Name(reason)}}, model.skips->at(static_cast<std::size_t>(reason)));
  }
  sink.AddIfAny({{"model", model.model}, {"reason", "unknown"}}, static_cast<double>(model.SkipsWithoutReason()));
}

// A model that has left the run keeps only a finding that is still open.
template <int ModelFindings::*Count>
void OpenFinding(const ModelFindings& model, Sink& sink) {
  if (model.incomplete != Incomplete::kMissing || model.*Count > 0) sink.Add({{"model", model.model}}, model.*Count);
}

void KnownIssue(const ModelFindings& model, Sink& sink) {
  sink.AddIfAny({{"model", model.model}}, model.known_issue ? 1 : 0);
}
void MissingTests(const ModelFindings& model, Sink& sink) {
  sink.AddIfAny({{"model", model.model}}, model.missing_tests);
}

void FlakyTests(const ModelFindings& model, Sink& sink) { sink.AddIfAny({{"model", model.model}}, model.flaky_tests); }

void ModelIncomplete(const RunView& view, Sink& sink) {
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    const Incomplete reason = view.Completeness(index);
    if (reason != Incomplete::kNo) sink.Add({{"model", view.models()[index].model}, {"reason", Name(reason)}}, 1);
  }
}

void ModelComplete(const RunView& view, Sink& sink) {
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    const ModelFindings& model = view.models()[index];
    for (const analysis::Scope scope : analysis::kScopes) {
      if (!view.summary().Covers(scope, model)) continue;
      sink.Add({{"model", model.model}, {"scope", Name(scope)}}, view.Completeness(index) == Incomplete::kNo ? 1 : 0);
    }
  }
}

}  // namespace

std::vector<Gauge> ModelGauges() {
  return {
      {"tcid_tests", "Tests in the latest run, summed over GPU modes.", DependsOn::kCounts, EachModel<Tests>},
      {"tcid_gpu_mode_tests", "Tests per GPU mode, for the statuses that the drop splits.", DependsOn::kCounts,
       EachModel<GpuModeTests>},
      {"tcid_model_failure_ratio", "(failed + error) / (passed + failed + error). Absent if nothing ran.",
       DependsOn::kCounts, EachModel<ModelFailureRatio>},
      {"tcid_model_duration_seconds", "Time that the model's tests took, summed over GPU modes.", DependsOn::kCounts,
       EachModel<ModelDuration>},
      {"tcid_skipped_tests", "Skipped tests by the class of their reason.", DependsOn::kCounts,
       EachModel<SkippedTests>},
      {"tcid_model_regressed_tests", "Tests in an open regression, or 0.", DependsOn::kEverything,
       EachModel<OpenFinding<&ModelFindings::regressed_tests>>},
      {"tcid_model_skip_jump_tests", "Tests that turned into skips while a skip jump is open, or 0.",
       DependsOn::kEarlierRuns, EachModel<OpenFinding<&ModelFindings::skip_jump_tests>>},
      {"tcid_model_missing_tests", "Tests that an incomplete model usually has, and the latest run lacks.",
       DependsOn::kEarlierRuns, EachModel<MissingTests>},
      {"tcid_model_known_issue", "1 if a known issue covers the whole model.", DependsOn::kCounts,
       EachModel<KnownIssue>},
      {"tcid_model_flaky_tests", "Tests that both passed and failed within the run.", DependsOn::kCounts,
       EachModel<FlakyTests>},
      {"tcid_model_incomplete", "1 if the model's job did not run whole.", DependsOn::kOtherStreams, ModelIncomplete},
      {"tcid_model_complete", "1 if the model's job ran whole, otherwise 0, in each scope that covers the model.",
       DependsOn::kOtherStreams, ModelComplete},
  };
}

}  // namespace tcid::metrics
