#include "history/alerts.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "history/publish_times.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

Timeline AtOwnTimes(Timeline timeline) {
  for (Stream& stream : timeline.streams) {
    std::vector<RunTimes> inputs;
    for (const PastRun& run : stream.runs) inputs.push_back({.own = run.time});
    const std::vector<Time> times = PublishTimes(inputs, Time::max());
    RunList moved;
    for (PastRun run : stream.runs) {
      run.published_at = times[moved.size()];
      moved.Append(run);
    }
    stream.runs = std::move(moved);
  }
  return timeline;
}

}  // namespace

std::vector<Alert> AlertsOf(const RunView& view) {
  std::vector<Alert> alerts;
  if (view.stream().findings_pending) return alerts;
  const runs::StreamId& stream = view.stream().id;
  const analysis::RunSummary& summary = view.summary();
  if (const analysis::ScopeFindings& rate = summary[analysis::Scope::kImportant]; rate.jump > 0) {
    alerts.push_back({.name = "TcidFailureRateJump",
                      .stream = stream,
                      .summary = fmt::format("the failure rate is {:.2f} points above its baseline of {:.2f}%",
                                             100 * rate.jump, 100 * rate.comparison->baseline)});
  }
  if (summary.mass_failure) {
    alerts.push_back({.name = "TcidMassFailure",
                      .stream = stream,
                      .summary = text::Plural(summary.broken_models, "model") + " broke at once"});
  }
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    const analysis::ModelFindings& model = view.models()[index];
    const auto add = [&](std::string_view name, std::string words, std::string_view reason = "") {
      alerts.push_back({name, stream, model.model, std::string(reason), model.important, std::move(words)});
    };
    if (model.regressed_tests > 0) {
      add("TcidModelRegression", text::Plural(model.regressed_tests, "test") + " began to fail");
    }
    if (model.known_issue) continue;
    if (const analysis::Incomplete reason = view.Completeness(index); reason != analysis::Incomplete::kNo) {
      add("TcidModelIncomplete", std::string(Explain(reason)), Name(reason));
    }
    if (model.skip_jump_tests > 0) {
      add("TcidSkipJump", text::Plural(model.skip_jump_tests, "test") + " turned into skips");
    }
  }
  return alerts;
}

std::optional<Alert> OverdueAlert(const Stream& stream, const PastRun& run, Time now) {
  if (!run.next_due || now <= *run.next_due) return std::nullopt;
  return Alert{.name = "TcidRunOverdue",
               .stream = stream.id,
               .summary = "the next run was due at " + text::FormatTime(*run.next_due)};
}

std::string_view Explain(analysis::Incomplete reason) {
  constexpr std::array kExplanations{"complete",
                                     "the job crashed",
                                     "the job is missing",
                                     "the job ran no test",
                                     "its entry in the drop is malformed",
                                     "fewer tests than in its own past runs",
                                     "fewer tests than on other hardware"};
  return kExplanations.at(static_cast<std::size_t>(reason));
}

std::vector<StartedAlert> Replay(const Timeline& served) {
  const Timeline timeline = AtOwnTimes(served);
  using Identity = std::tuple<std::string_view, runs::StreamId, std::string, std::string>;
  std::vector<StartedAlert> started;
  std::set<Identity> firing;
  for (const Time at : timeline.ChangeTimes()) {
    std::set<Identity> still_firing;
    const LatestRuns latest(timeline, at);
    for (const RunView& view : latest.runs()) {
      const auto note = [&](const Alert& alert, Time time) {
        const Identity& identity = *still_firing.emplace(alert.name, alert.stream, alert.model, alert.reason).first;
        if (!firing.contains(identity)) started.push_back({alert, time, view.summary().id});
      };
      for (const Alert& alert : AlertsOf(view)) note(alert, view.summary().time);
      // The run is shown until the next one takes effect.
      if (const PastRun* run = &view.run(); run != &view.stream().runs.back()) {
        const auto next = std::ranges::upper_bound(view.stream().runs, run->published_at, {}, &PastRun::published_at);
        const auto overdue = OverdueAlert(view.stream(), *run, next->published_at);
        if (overdue && run->published_at == at) started.push_back({*overdue, *run->next_due, view.summary().id});
      }
    }
    firing = std::move(still_firing);
  }
  std::ranges::stable_sort(started, {}, &StartedAlert::time);
  return started;
}

}  // namespace tcid::history
