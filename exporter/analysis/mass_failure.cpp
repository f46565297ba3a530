#include "analysis/mass_failure.h"

#include <algorithm>

namespace tcid::analysis {
namespace {

// The size of a break if it leaves its model broken, and otherwise 0. For that it must have several tests that are not
// known to be flaky, or a third of the tests that the model usually runs.
int SizeIfBroken(const TrackedBreak& tracked, const ModelState& model, const ModelRows& rows,
                 const config::Thresholds& thresholds) {
  std::vector<const Streak*> failing;
  for (const Streak& test : model.streaks) {
    if (test.break_run == tracked.run && IsFailure(LastSeen(test.row->outcomes))) failing.push_back(&test);
  }
  const auto is_steady = [&](const Streak& test) {
    return !test.known_issue &&
           rows.RecordInAllModes(*test.row, thresholds.intermittent_window_runs, thresholds).IsClean();
  };
  const bool has_several = tracked.unnamed_errors + CountTests(failing, is_steady) >= thresholds.first_run_tests;
  const std::vector<Counts>& normal = model.size.normal;
  const bool has_a_third = !normal.empty() && 3 * std::int64_t{tracked.size()} >= normal.back().Ran();
  return has_several || has_a_third ? tracked.size() : 0;
}

struct BrokenTests {
  std::int64_t in_this_run = 0;
  std::int64_t in_earlier_mass_failure = 0;
};

BrokenTests BrokenTestsOf(const ModelState& model, const ModelRows& rows, const ModelFindings& findings, int run,
                          const config::Thresholds& thresholds) {
  BrokenTests broken;
  for (const TrackedBreak& tracked : model.breaks) {
    const int age = run - tracked.run;
    if (age > 0 && (!tracked.in_mass_failure || age >= thresholds.hold_runs)) continue;
    (age == 0 ? broken.in_this_run : broken.in_earlier_mass_failure) += SizeIfBroken(tracked, model, rows, thresholds);
  }
  // A bad import breaks a model without naming its tests.
  const SizeHistory& size = model.size;
  if (size.empty_runs == 0 || size.normal.empty() || findings.known_issue) return broken;
  if (size.incomplete == Incomplete::kEmpty && size.empty_runs == 1) return {.in_this_run = 1};
  if (model.emptied_in_mass_failure && size.empty_runs <= thresholds.hold_runs) ++broken.in_earlier_mass_failure;
  return broken;
}

// The models of a run that are broken, and their tests.
struct Breakage {
  int models = 0;
  std::int64_t tests = 0;

  void Add(std::int64_t broken_tests) {
    models += broken_tests > 0 ? 1 : 0;
    tests += broken_tests;
  }
};

void MarkMassFailure(int run, TestHistory& history, ModelState& model) {
  if (model.size.empty_runs == 1) model.emptied_in_mass_failure = true;
  if (!model.breaks.empty() && model.breaks.back().run == run) model.breaks.back().in_mass_failure = true;
  for (const Streak& streak : model.streaks) {
    if (streak.break_run == run) history.MarkMassFailure(model.id, streak.test);
  }
}

}  // namespace

bool AreManyModels(int some, int all, const config::Thresholds& thresholds) {
  return some >= thresholds.mass_failure_models && some >= thresholds.mass_failure_share * all;
}

void JudgeMassFailure(const config::Thresholds& thresholds, TestHistory& history, AnalysisState& state,
                      Findings& findings) {
  Breakage begun;
  Breakage ongoing;
  double all_tests = 0;
  auto next_model = state.models.begin();  // The findings have the same models, in the same order.
  for (const ModelFindings& each : findings.models) {
    ModelState& model = (next_model++)->second;
    if (model.size.empty_runs == 0) model.emptied_in_mass_failure = false;
    const BrokenTests broken = BrokenTestsOf(model, history.Of(model.id), each, state.runs, thresholds);
    begun.Add(broken.in_this_run);
    ongoing.Add(broken.in_this_run + broken.in_earlier_mass_failure);
    all_tests += static_cast<double>(each.counts.Ran());
  }
  const auto is_mass_failure = [&](const Breakage& broken) {
    const bool many_tests = static_cast<double>(broken.tests) >= thresholds.mass_failure_test_share * all_tests;
    return AreManyModels(broken.models, static_cast<int>(findings.models.size()), thresholds) ||
           (broken.models >= thresholds.mass_failure_models && many_tests);
  };
  const bool begins = is_mass_failure(begun);
  if (begins) {
    for (auto& [name, model] : state.models) MarkMassFailure(state.runs, history, model);
  }
  findings.summary.mass_failure = begins || (state.mass_failure_cause && is_mass_failure(ongoing));
  findings.summary.broken_models = findings.summary.mass_failure ? ongoing.models : begun.models;
}

}  // namespace tcid::analysis
