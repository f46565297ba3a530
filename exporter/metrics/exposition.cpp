#include "metrics/exposition.h"

#include <algorithm>

#include "metrics/family.h"
#include "version.h"

namespace tcid::metrics {
namespace {

// A family with a series for each source for which `value` has one.
template <typename Value>
std::string PerSource(std::string_view name, std::string_view help, const std::vector<ingest::SourceStatus>& sources,
                      const Value& value) {
  Family family(name, help);
  for (const ingest::SourceStatus& source : sources) {
    family.AddIfKnown({{"source", source.name}}, std::optional<double>(std::invoke(value, source)));
  }
  return family.Text();
}

}  // namespace

RunsText RenderRuns(const std::deque<history::LatestRuns>& branches) {
  const history::LatestRuns& latest = branches.front();
  RunsText runs;
  for (const Gauge& gauge : Gauges()) {
    Family family(gauge.name, gauge.help);
    if (gauge.of_all_runs != nullptr) gauge.of_all_runs(latest, family);
    for (const history::LatestRuns& branch : branches) {
      for (const history::RunView& view : branch.runs()) {
        family.SetCommonLabels(LabelsOf(view.stream().id));
        gauge.Collect(view, family);
      }
    }
    runs.text += family.Text();
    runs.series += family.size();
  }
  Family unmatched("tcid_important_model_unmatched", "1 for an important name that matches no model.");
  if (!latest.runs().empty()) {
    for (const std::string& name : latest.UnmatchedImportantNames()) unmatched.Add({{"model", name}}, 1);
  }
  Family issues("tcid_known_issue_unmatched", "1 for a known issue that has covered nothing lately.");
  for (const std::size_t index : latest.UnmatchedKnownIssues()) issues.Add({{"index", std::to_string(index)}}, 1);
  runs.text += unmatched.Text() + issues.Text();
  runs.text.shrink_to_fit();
  return runs;
}

std::string RenderKnownIssues(const history::Timeline& timeline, Time now) {
  Family issues("tcid_known_issues", "Known issues, configured and recorded, by their state.");
  for (const history::ListedIssue::State state : history::kIssueStates) {
    const auto has_state = [&](const history::ListedIssue& it) { return it.StateAt(now) == state; };
    issues.Add({{"state", Name(state)}}, static_cast<double>(std::ranges::count_if(timeline.known_issues, has_state)));
  }
  return issues.Text();
}

std::string RenderSources(const std::vector<ingest::SourceStatus>& sources) {
  Family rejected("tcid_source_rejected_files", "Files that are rejected at present.");
  for (const ingest::SourceStatus& source : sources) {
    for (const Fault fault : kRejections) {
      const auto count = std::ranges::count_if(source.rejected, [fault](const ingest::RejectedFile& file) {
        return file.error.fault == fault && !file.is_of_untracked_branch;
      });
      rejected.Add({{"source", source.name}, {"reason", Name(fault)}}, static_cast<double>(count));
    }
  }
  Family build("tcid_exporter_build_info", "The exporter's version.");
  build.Add({{"version", kVersion}}, 1);
  return PerSource("tcid_source_up", "1 if the last scan could read the source.", sources, &ingest::SourceStatus::up) +
         rejected.Text() + build.Text();
}

std::string RenderDaemon(const DaemonStatus& status, const history::Timeline& timeline, std::size_t series) {
  Family held("tcid_run_held_back_until_timestamp_seconds", "When an unfinished run is published anyway.");
  std::size_t runs = 0;
  for (const history::Stream& stream : timeline.streams) {
    runs += stream.runs.size();
    if (stream.arriving.empty()) continue;
    const history::ArrivingRun first = std::ranges::min(stream.arriving, {}, &history::ArrivingRun::until);
    held.SetCommonLabels(LabelsOf(stream.id));
    held.Add({{"reason", Name(first.missing)}}, UnixSeconds(first.until));
  }
  const auto last_success = [](const ingest::SourceStatus& source) {
    return source.last_success ? std::optional(UnixSeconds(*source.last_success)) : std::nullopt;
  };
  const std::vector<ingest::SourceStatus>& sources = status.sources;
  std::string text = held.Text() + RenderKnownIssues(timeline, Now());
  text += PerSource("tcid_source_files", "Result files that the source holds and that were accepted.", sources,
                    &ingest::SourceStatus::files);
  text += PerSource("tcid_source_pending_files", "Files that are still to be read.", sources,
                    &ingest::SourceStatus::pending);
  text += PerSource("tcid_source_files_read_total", "Files read or downloaded since the start.", sources,
                    &ingest::SourceStatus::files_read);
  text += PerSource("tcid_source_last_success_timestamp_seconds", "End of the last scan that could read the source.",
                    sources, last_success);
  text += PerSource("tcid_source_rate_limit_remaining", "Requests that GitHub's rate limit still allows.", sources,
                    &ingest::SourceStatus::requests_left);
  text += SingleSeries("tcid_store_up", "0 while the store cannot be written.", status.store_problem.empty() ? 1 : 0);
  text += SingleSeries("tcid_store_runs", "Runs in the history.", static_cast<double>(runs));
  text += SingleSeries("tcid_store_size_bytes", "Size of the database.", static_cast<double>(status.store_bytes));
  text += SingleSeries("tcid_exporter_series", "Series that describe the latest runs.", static_cast<double>(series));
  text += SingleSeries("tcid_exporter_config_last_reload_successful", "0 if the last reload met a bad configuration.",
                       status.reload_problem.empty() ? 1 : 0);
  return text;
}

}  // namespace tcid::metrics
