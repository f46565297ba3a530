#pragma once

#include <vector>

#include "analysis/breaks.h"
#include "config/config.h"

// Decides when a break is sure enough to be a regression. docs/finding-rules.md gives the rules with examples.
namespace tcid::analysis {

// Whether one kind of failure has mostly lasted in this CI. A failure lasts if the next two results are failures too.
// Each run has one vote, however many breaks it settles, and recent runs count most.
struct LastingRecord {
  double lasted = 0;
  double runs = 0;

  void AddRun(const std::vector<bool>& breaks_lasted);
  // True until the CI has shown otherwise.
  bool MostlyLasts() const;
};

// What a stream's runs have shown of how far its failures can be trusted.
struct TrackRecord {
  LastingRecord first_failures;        // Of several clean tests at once.
  LastingRecord second_failures;       // Of a clean test.
  std::vector<double> failing_shares;  // For each recent run, the share of its models in which a test began to fail.
};

// What is true of the run as a whole.
struct RunConditions {
  int models = 0;
  int models_beginning_to_fail = 0;
  bool mass_failure = false;
};

// Judges the breaks of one run, model by model, and then adds the run to the stream's record.
class RegressionJudge {
 public:
  // All three must outlive it.
  RegressionJudge(const RunConditions& run, const config::Thresholds& thresholds, TrackRecord& record);

  // Call for every model before any call of Confirm, so that all of them are judged by the same record.
  void NoteWhatLasted(std::vector<TrackedBreak>& breaks);
  void UpdateRecord();

  // Sets `is_regression` of the breaks that are due.
  void Confirm(const ModelRows& rows, const std::vector<Streak>& streaks, std::vector<TrackedBreak>& breaks) const;

 private:
  bool IsConfirmed(const ModelRows& rows, const std::vector<Streak>& streaks, TrackedBreak& tracked) const;
  bool IsStreakLongEnough(const Streak& test, const ModelRows& rows, const TrackedBreak& tracked) const;
  bool IsSecondFailureEnough() const;

  const RunConditions& run_;
  const config::Thresholds& thresholds_;
  TrackRecord& record_;
  const double chance_bound_;
  std::vector<bool> first_failures_lasted_;
  std::vector<bool> second_failures_lasted_;
};

}  // namespace tcid::analysis
