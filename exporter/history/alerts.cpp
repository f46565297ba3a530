#include "history/alerts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/onsets.h"
#include "history/alert_text.h"
#include "history/triage/owners.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

const config::Alerting& AlertingOf(const RunView& view) { return view.latest().timeline().config->alerting; }

// What nobody owns has one alert, with no owner.
Owners Recipients(Owners owners) { return owners.empty() ? Owners{""} : std::move(owners); }

std::string JobUrlOf(const RunView& view, std::size_t model, GpuMode mode) {
  const PerMode<std::string>& links = view.tests()[model].links;
  for (const std::string& url : {links[mode], links.single, links.multi}) {
    if (!url.empty()) return url;
  }
  return view.summary().job_url;
}

// The jobs of one hardware that became incomplete in one run.
IncidentId IncidentOfIncompleteJobs(const StreamId& stream, Time since) {
  return IncidentBegunBy(analysis::OnsetOfRun(kIncompleteAlert, stream.hardware, stream.suite + stream.branch, since));
}

IncidentId IncidentOfSkipJump(const RunView& view, Time since) {
  const auto is_it = [since](const analysis::Onset& it) {
    return it.cause == analysis::kSkipJumpCause && it.time == since;
  };
  return view.latest().incident_ids().Of(*std::ranges::find_if(view.summary().onsets, is_it));
}

void AddRunAlerts(const RunView& view, std::vector<Alert>& alerts) {
  const analysis::RunSummary& run = view.summary();
  const auto add = [&](std::string_view name, const analysis::Onset& onset, std::string summary) {
    alerts.push_back({.name = name,
                      .stream = view.stream().id,
                      .incident = view.latest().incident_ids().Of(onset),
                      .summary = std::move(summary),
                      .job_url = run.job_url});
  };
  if (const analysis::ScopeFindings& rate = run[analysis::Scope::kImportant]; rate.jump > 0) {
    add(kRateJumpAlert, run.jump_onset.value(),
        fmt::format("the failure rate is {:.2f} points above its baseline of {:.2f}%", 100 * rate.jump,
                    100 * rate.comparison->baseline));
  }
  if (run.mass_failure) {
    add(kMassFailureAlert, run.mass_failure_onset.value(), text::Plural(run.broken_models, "model") + " broke at once");
  }
  if (run.gaps.empty() && !run.short_since) return;
  const analysis::Incomplete reason =
      run.gaps.empty() ? analysis::Incomplete::kShort : analysis::ReasonOf(run.gaps.front());
  alerts.push_back(
      {.name = kIncompleteAlert,
       .stream = view.stream().id,
       .reason = std::string(Name(reason)),
       .incident = IncidentOfIncompleteJobs(view.stream().id, run.short_since.value_or(run.time)),
       .summary = run.gaps.empty() ? DescribeMissingTests(run[analysis::Scope::kAll]) : std::string(Explain(reason)),
       .job_url = run.job_url,
       .lost_tests = run[analysis::Scope::kAll].missing_tests});
}

Alert ModelAlert(std::string_view name, const RunView& view, std::size_t index) {
  const analysis::ModelFindings& model = view.models()[index];
  return {.name = name,
          .stream = view.stream().id,
          .model = model.model,
          .important = model.important,
          .job_url = JobUrlOf(view, index, GpuMode::kUnknown)};
}

std::vector<Verdict> VerdictsOf(const analysis::Break& broken, const std::vector<analysis::FailingTest>& failing) {
  std::vector<Verdict> verdicts;
  for (const analysis::FailingTest* test : analysis::EachTestOnce(failing)) {
    if (test->verdict && BeganToFailIn(broken, *test)) verdicts.push_back(*test->verdict);
  }
  return verdicts;
}

void AddRegression(const RunView& view, std::size_t index, const analysis::Break& whole, std::vector<Alert>& alerts) {
  const std::string& model = view.models()[index].model;
  std::map<std::string, std::vector<std::string>> tests_by_owner;
  for (const std::string& test : whole.tests) {
    for (const std::string& owner : Recipients(OwnersOfTest(AlertingOf(view), model, test, whole.FileOf(test))))
      tests_by_owner[owner].push_back(test);
  }
  const Owners of_errors = whole.unnamed_errors > 0 ? Recipients(OwnersOfModel(AlertingOf(view), model)) : Owners();
  for (const std::string& owner : of_errors) tests_by_owner.try_emplace(owner);
  const config::Repository repository = view.latest().timeline().config->RepositoryOf(view.stream().source);

  for (auto& [owner, tests] : tests_by_owner) {
    Alert& alert = alerts.emplace_back(ModelAlert(kRegressionAlert, view, index));
    alert.owner = owner;
    alert.incident = view.latest().incident_ids().Of(whole.onset);
    alert.range = view.latest().incident_ids().NarrowestRange(alert.stream, whole);
    alert.range_url = repository.RangeUrl(alert.range->last_good.commit, alert.range->first_bad.commit);
    alert.job_url = JobUrlOf(view, index, whole.mode);
    analysis::Break& part = alert.broken.emplace(whole);
    part.tests = std::move(tests);
    if (!of_errors.contains(owner)) part.unnamed_errors = 0;
    alert.verdicts = VerdictsOf(part, view.tests()[index].failing);
    alert.incident_verdict = view.latest().incident_ids().VerdictOf(view.stream().id, whole);
    alert.is_flaky = view.IsFlaky(index, part);
    alert.summary = alert.is_flaky ? text::Plural(part.size(), "flaky test") + " kept failing"
                                   : text::Plural(part.size(), "test") + " began to fail";
  }
}

void AddModelAlerts(const RunView& view, std::size_t index, std::vector<Alert>& alerts) {
  const analysis::ModelFindings& model = view.models()[index];
  if (model.regressed_tests > 0) {
    for (const analysis::Break& each : view.tests()[index].breaks) {
      if (each.has_alert) AddRegression(view, index, each, alerts);
    }
  }
  if (model.known_issue) return;
  // A gap in the run has one alert, and not one for each model.
  const bool is_explained =
      !model.has_own_alert || (!view.summary().gaps.empty() && model.incomplete == analysis::Incomplete::kNo);
  if (const analysis::Incomplete reason = view.Completeness(index);
      reason != analysis::Incomplete::kNo && !is_explained) {
    Alert& alert = alerts.emplace_back(ModelAlert(kIncompleteAlert, view, index));
    alert.reason = Name(reason);
    alert.incident = IncidentOfIncompleteJobs(alert.stream, view.IncompleteSince(index));
    alert.summary = ExplainIncomplete(view, index);
    alert.lost_tests = model.missing_tests;
  }
  if (model.skip_jump_tests > 0) {
    Alert& alert = alerts.emplace_back(ModelAlert(kSkipJumpAlert, view, index));
    alert.incident = IncidentOfSkipJump(view, model.skip_jump_since);
    alert.lost_tests = model.skip_jump_tests;
    alert.summary = text::Plural(model.skip_jump_tests, "test") + " turned into skips";
  }
}

}  // namespace

std::string Alert::Id() const {
  const std::string first_bad = broken ? fmt::format("{} {} {}", broken->first_bad.id,
                                                     text::FormatTime(broken->first_bad.time), broken->onset.cause)
                                       : "";
  return fmt::format(
      "{:016x}", text::Fingerprint(
                     fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", name, stream.hardware, stream.suite, model, reason,
                                 owner, first_bad + stream.branch + (name == kMassFailureAlert ? incident.id : ""))));
}

std::set<std::string> OwnersOf(const RunView& view, std::size_t model) {
  if (!AlertingOf(view).HasOwners()) return {};
  const std::string& name = view.models()[model].model;
  Owners owners = OwnersOfModel(AlertingOf(view), name);
  for (const analysis::FailingTest& test : view.tests()[model].failing)
    owners.merge(OwnersOfTest(AlertingOf(view), name, test.test, test.file));
  return owners;
}

std::vector<Alert> AlertsOf(const RunView& view) {
  std::vector<Alert> alerts;
  if (view.stream().findings_pending || view.IsArriving()) return alerts;
  AddRunAlerts(view, alerts);
  for (std::size_t index = 0; index < view.models().size(); ++index) AddModelAlerts(view, index, alerts);
  std::vector<Alert> owned;
  for (const Alert& alert : alerts) {
    const Owners owners = alert.broken          ? Owners{alert.owner}
                          : alert.model.empty() ? OwnersOfRun(AlertingOf(view))
                                                : OwnersOfModel(AlertingOf(view), alert.model);
    for (const std::string& owner : Recipients(owners)) owned.emplace_back(alert).owner = owner;
  }
  return owned;
}

bool IsOverdue(const RunView& view, Time now) {
  return view.next_due() && DueRun{view.stream().id, *view.next_due()}.IsOverdue(now);
}

std::vector<DueRun> DueRuns(const LatestRuns& latest) {
  std::vector<DueRun> runs;
  for (const auto& [hardware, due] : latest.timeline().awaited) {
    if (latest.branch().empty()) runs.push_back({{.hardware = hardware}, due});
  }
  for (const RunView& view : latest.runs()) {
    if (view.next_due())
      runs.push_back({view.stream().id, *view.next_due(), view.summary()[analysis::Scope::kAll].counts.Total()});
  }
  return runs;
}

Alert OverdueAlert(const DueRun& run) {
  // The rule in config/alerts.yml gives its alerts the same incident.
  return {.name = kOverdueAlert,
          .stream = run.stream,
          .incident = {"overdue-" + run.stream.hardware, run.due},
          .summary = fmt::format("the {} run was due at {}", run.stream.suite.empty() ? "first" : "next",
                                 text::FormatTime(run.due)),
          .lost_tests = run.tests};
}

std::vector<Alert> OpenAlerts(const LatestRuns& latest, Time now) {
  std::vector<Alert> alerts;
  for (const DueRun& run : DueRuns(latest)) {
    if (run.IsOverdue(now)) alerts.push_back(OverdueAlert(run));
  }
  for (const RunView& view : latest.runs()) std::ranges::move(AlertsOf(view), std::back_inserter(alerts));
  std::ranges::stable_sort(alerts, {}, [](const Alert& it) {
    return std::make_tuple(!it.model.empty(), !it.important, std::cref(it.model));
  });
  return alerts;
}

}  // namespace tcid::history
