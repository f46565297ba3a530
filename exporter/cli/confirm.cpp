#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/client/remote_baseline.h"
#include "cli/commands.h"
#include "cli/gate_files.h"
#include "logging/log.h"
#include "results/suites.h"
#include "runners/confirmation.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::cli {
namespace {

using runners::Failure;

// The ids of the tests that the gate would excuse because they fail with the same cause on the base.
Result<std::set<std::string>> FailingOnBase(const Options& options) {
  if (options.hardware.empty()) return Fail(Fault::kMalformed, "--url needs --hardware");
  const CiJobInfo job = WithCiEnvironment(options.ci_job);
  const std::string suite(kJunitSuite);
  const auto baseline = DaemonClient::OpenEach(options.client).and_then([&](const auto& clients) {
    return FetchBaseline(clients,
                         {.stream = {options.hardware, options.suite.empty() ? suite : options.suite, job.base_branch},
                          .suite_was_chosen = !options.suite.empty(),
                          .base = job.base_commit},
                         job);
  });
  if (!baseline) return Fail(baseline.error());
  const GateFiles files({options.rerun.reports.string()}, {}, {});
  std::set<std::string> ids;
  if (std::ranges::count(files.Suites(), suite) == 0) return ids;
  for (const auto& of_kind : files.Judge(suite, *baseline, gate::Extent::kSubset, job.job).failures) {
    for (const gate::JudgedFailure& failure : of_kind) {
      if (failure.fails_on_base) ids.insert(failure.test);
    }
  }
  return ids;
}

// Without the daemon it only takes longer.
void LeaveOutOldFailures(const Options& options, std::vector<Failure>& failures) {
  const auto old = FailingOnBase(options);
  if (!old) return logging::Warn("{}; every failure runs again", old.error().message);
  for (Failure& failure : failures) {
    if (old->contains(failure.id)) failure.left_out = "it already fails on the base";
  }
}

std::string HeadingFor(const Failure& failure, bool was_stopped) {
  if (!failure.left_out.empty()) return "Not run again, because " + failure.left_out;
  if (failure.reruns.empty())
    return was_stopped ? "Not run again in time (--time-limit)" : "Still failed, because the command did not run it";
  if (!failure.HasPassed()) return "Failed again in " + text::Plural(std::ssize(failure.reruns), "re-run");
  return failure.is_crash ? "Passed, but stays a failure, because it had crashed its process" : "Passed on a re-run";
}

std::string SummaryOf(const std::vector<Failure>& failures, bool was_stopped) {
  constexpr std::size_t kMostNamed = 20;
  const auto passed = std::ranges::count_if(failures, [](const Failure& it) { return it.HasPassed() && !it.is_crash; });
  const auto again = std::ranges::count_if(failures, [](auto& it) { return !it.reruns.empty() && !it.HasPassed(); });
  std::string summary = fmt::format("Of {}, {} failed again and {} passed on a re-run.\n",
                                    text::Plural(std::ssize(failures), "failure"), again, passed);
  std::map<std::string, std::vector<std::string>> by_heading;
  for (const Failure& failure : failures) by_heading[HeadingFor(failure, was_stopped)].push_back(failure.id);
  for (const auto& [heading, ids] : by_heading) {
    summary += fmt::format("\n{} ({})\n", heading, ids.size());
    for (const std::string& id : std::span(ids).first(std::min(ids.size(), kMostNamed)))
      summary += fmt::format("  {}\n", text::Printable(text::Abridge(id, 500)));
    if (ids.size() > kMostNamed) summary += fmt::format("  and {} more\n", ids.size() - kMostNamed);
  }
  return summary;
}

}  // namespace

ExitCode Confirm(const Options& options) {
  const RerunOptions& settings = options.rerun;
  const auto folder = runners::ReportFolder::Open(settings.reports);
  if (!folder) return Refuse(folder.error().message);
  const runners::TestCommand command(*settings.runner, settings.command);
  std::vector<Failure> failures = folder->Failures(command);
  if (failures.empty()) {
    Print("No test is failing, so none runs again.\n");
    return kSuccess;
  }
  if (!options.client.urls.empty()) LeaveOutOldFailures(options, failures);
  runners::KeepSample(settings.most_tests, failures);

  runners::Children children(runners::Clock::now() + settings.time_limit);
  const Result<void> ran = runners::RunAgain(command, settings.times, children, failures);
  const bool was_stopped = children.MustStop();
  const Result<void> restored = folder->RestoreFirstReports();
  if (!ran || !restored) return Refuse((ran ? restored : ran).error().message);
  if (children.signal() != 0) return EndedBy(children.signal());
  if (was_stopped) logging::Warn("the time limit was reached");

  // Only now, so that a daemon which watches the folder confirms no test that is about to pass.
  const auto written = folder->WriteAttempts(failures);
  if (!written) return Refuse(written.error().message);
  Print(SummaryOf(failures, was_stopped));
  for (const std::filesystem::path& attempt : *written)
    Print(fmt::format("{}Wrote {}\n", &attempt == written->data() ? "\n" : "", text::Printable(attempt.string())));
  return kSuccess;
}

}  // namespace tcid::cli
