// The commands `metrics` and `export`.

#include "app/commands.h"
#include "app/survey.h"
#include "metrics/exposition.h"
#include "metrics/open_metrics.h"

namespace tcid::app {

ExitCode PrintMetrics(const Options& options) {
  const auto survey = TakeSurvey(options);
  if (!survey) return Refuse(survey.error().message);
  Print(metrics::RenderRuns(history::Scene(*survey->timeline)).text);
  Print(metrics::RenderSources(survey->sources));
  return survey->Verdict();
}

ExitCode Export(const Options& options) {
  metrics::Selection selection{.start = options.since.value_or(Time())};
  if (!options.metrics.empty()) {
    auto names = metrics::Matcher::Make(metrics::Matcher::Kind::kRegex, "__name__", options.metrics);
    if (!names) return Refuse("--metrics: " + names.error().message);
    selection.matchers.push_back(std::move(*names));
  }
  const auto survey = TakeSurvey(options);
  if (!survey) return Refuse(survey.error().message);
  selection.end = options.until ? std::min(Now(), *options.until + kDay - Duration(1)) : Now();
  metrics::WriteOpenMetrics(*survey->timeline, selection, Print);
  return survey->Verdict();
}

}  // namespace tcid::app
