#pragma once

#include "analysis/causes.h"
#include "analysis/classify.h"
#include "analysis/findings.h"
#include "analysis/known_issues.h"
#include "analysis/state.h"
#include "analysis/test_history.h"
#include "config/config.h"
#include "results/run.h"
#include "text/texts.h"

namespace tcid::analysis {

// A stream as its runs so far have left it. The settings and the texts must outlive it.
struct StreamAnalysis {
  StreamAnalysis(const config::Analysis& all_settings, text::Texts& all_texts)
      : settings(all_settings),
        texts(all_texts),
        classifier(settings, texts),
        namer(texts),
        known_issues(settings.known_issues),
        history(RememberedRuns(settings.thresholds)) {}

  const config::Analysis& settings;
  text::Texts& texts;
  Classifier classifier;
  CauseNamer namer;
  StreamId id;
  std::vector<config::KnownIssue> known_issues;  // Those of the settings, and then the recorded ones.
  KnownIssueStarts known_issue_starts;
  AnalysisState state;
  TestHistory history;  // Of the last `state.runs` runs, as far as it reaches.
};

// The findings of `run`, which is then added to the state and the history. Passing a stream's runs through this, oldest
// first, gives all its findings: nothing else has any influence, not even the clock.
Findings Assess(const Run& run, StreamAnalysis& stream);

}  // namespace tcid::analysis
