// The commands `metrics` and `export`.

#include "cli/commands.h"
#include "cli/load_once.h"
#include "metrics/exposition.h"
#include "metrics/open_metrics.h"

namespace tcid::cli {

ExitCode PrintMetrics(const Options& options) {
  const auto loaded = LoadOnce(options);
  if (!loaded) return Refuse(loaded.error().message);
  Print(metrics::RenderRuns(history::LatestOfEachBranch(*loaded->timeline)).text);
  Print(metrics::RenderKnownIssues(*loaded->timeline, Now()));
  Print(metrics::RenderSources(loaded->sources));
  return loaded->ExitStatus();
}

ExitCode Export(const Options& options) {
  metrics::Selection selection{.start = options.since.value_or(Time())};
  if (!options.metrics.empty()) {
    auto names = metrics::Matcher::Make(metrics::Matcher::Kind::kRegex, "__name__", options.metrics);
    if (!names) return Refuse("--metrics: " + names.error().message);
    selection.matchers.push_back(std::move(*names));
  }
  // The dashboards take their links from the history too, so it needs the address that a daemon would give.
  Options linked = options;
  if (linked.config.external_url.empty()) linked.config.external_url = "http://" + Options().listen_address;
  const auto loaded = LoadOnce(linked);
  if (!loaded) return Refuse(loaded.error().message);
  selection.end = options.until ? std::min(Now(), *options.until + kDay - Duration(1)) : Now();
  metrics::WriteOpenMetrics(*loaded->timeline, selection, Print);
  return loaded->ExitStatus();
}

}  // namespace tcid::cli
