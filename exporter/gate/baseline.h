#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/causes.h"
#include "history/timeline.h"
#include "results/result.h"

// What a pull request's run is compared with. It holds all that the gate needs, so a daemon can send it to a runner.
namespace tcid::gate {

struct BaselineCause {
  analysis::Signature signature = 0;
  std::string exception;  // Of one failure with it. May be empty.
};

struct BaselineTest {
  std::size_t order = 0;                  // Among its model's tests.
  bool ran = false;                       // The base run names it as passing or failing.
  std::vector<BaselineCause> fails_with;  // Newest first. Empty unless it is failing.
  std::vector<BaselineCause> flaky_with;
  bool is_in_outage = false;  // It is failing since a mass failure.
};

struct BaselineModel {
  Counts counts;
  bool complete = true;
  bool names_passes = false;
  int unnamed_failures = 0;                                // Counted by the files, but not named.
  std::map<std::string, BaselineTest, std::less<>> tests;  // Those that ran, and those that failed lately.

  using Test = decltype(tests)::value_type;
  // A test that is new comes after all the others.
  BaselineTest& Add(std::string id) {
    return tests.try_emplace(std::move(id), BaselineTest{tests.size()}).first->second;
  }
  std::vector<const Test*> InReportOrder() const;
};

struct BaseRun {
  RunMark mark;
  std::string when;  // Names it on the pages.
  std::string job_url;
};

// The settings under which the baseline's files were read and judged. They hold for the pull request's too.
struct Settings {
  std::optional<text::Pattern> model_pattern;
  config::Duplicates duplicates = config::Duplicates::kWorst;
  std::vector<config::KnownIssue> known_issues;
  int short_tests = 0;
  double short_share = 0;
  bool masks_more_secrets = false;  // Than the built-in patterns do.
};

struct Baseline {
  StreamId stream;
  std::optional<BaseRun> run;  // Empty if the stream has none.
  std::map<std::string, BaselineModel> models;
  Settings settings;
  std::vector<std::string> notes;  // For a person: why this is not what was asked for.
};

struct BaselineQuery {
  // The suite is that of the files. A branch that is not tracked stands for the default branch.
  StreamId stream;
  bool suite_was_chosen = false;  // If not, and the hardware has only one other JUnit suite, that one is taken.
  std::string base;               // A commit, which may be shortened, or a run's id. Empty: the latest run.
  // The baseline is what was known at this time, so that later runs do not change a verdict.
  Time as_of = Time::max();
  std::optional<std::int64_t> run_number;  // Of the run that was chosen before, or 0 if there was none.
  // The run that is to be judged, if a CI names it. One of a tracked branch is compared with the runs before it there.
  std::string for_branch;
  std::string for_run;
};

// An error that names the hardwares there are, unless this one has a run on some branch or a source of its own.
Result<void> CheckHardware(const history::Timeline& timeline, const std::string& hardware);

// May throw StoreError.
Baseline LoadBaseline(const history::Timeline& timeline, const BaselineQuery& query);

// For the messages of the baseline, and of the run that is compared with it. The texts must outlive it.
analysis::CauseNamer NamerFor(const Baseline& baseline, text::Texts& texts);

// The failures that a job's files count but do not name. The transformers results file names no errors.
int UnnamedFailures(const Counts& counts, std::size_t named, bool names_errors);

}  // namespace tcid::gate
