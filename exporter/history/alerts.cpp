#include "history/alerts.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "history/effect_times.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

Timeline AtOwnTimes(Timeline timeline) {
  for (Lane& lane : timeline.lanes) {
    std::vector<EffectInput> inputs;
    for (const PastRun& run : lane.runs) inputs.push_back({.own = run.headline->time});
    const std::vector<Time> times = EffectTimes(inputs, Time::max());
    for (std::size_t index = 0; index < times.size(); ++index) lane.runs[index].effective = times[index];
  }
  return timeline;
}

}  // namespace

std::vector<Alert> AlertsOf(const RunView& view) {
  std::vector<Alert> alerts;
  if (view.lane().findings_pending) return alerts;
  const sources::LaneId& lane = view.lane().id;
  const analysis::Headline& headline = view.headline();
  if (const analysis::ScopeFindings& rate = headline[analysis::Scope::kImportant]; rate.jump > 0) {
    alerts.push_back({.name = "TcidFailureRateJump",
                      .lane = lane,
                      .summary = fmt::format("the failure rate is {:.2f} points above its baseline of {:.2f}%",
                                             100 * rate.jump, 100 * rate.comparison->baseline)});
  }
  if (headline.mass_failure) {
    alerts.push_back({.name = "TcidMassFailure",
                      .lane = lane,
                      .summary = text::Plural(headline.broken_models, "model") + " broke at once"});
  }
  for (std::size_t index = 0; index < view.models().size(); ++index) {
    const analysis::ModelFindings& model = view.models()[index];
    const auto add = [&](std::string_view name, std::string summary, std::string_view reason = "") {
      alerts.push_back({name, lane, model.model, std::string(reason), model.important, std::move(summary)});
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

std::optional<Alert> OverdueAlert(const Lane& lane, const PastRun& run, Time now) {
  if (!run.next_due || now <= *run.next_due) return std::nullopt;
  return Alert{.name = "TcidRunOverdue",
               .lane = lane.id,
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
  using Identity = std::tuple<std::string_view, sources::LaneId, std::string, std::string>;
  std::vector<StartedAlert> started;
  std::set<Identity> firing;
  for (const Time moment : timeline.Moments()) {
    std::set<Identity> still_firing;
    const Scene scene(timeline, moment);
    for (const RunView& view : scene.runs()) {
      const auto note = [&](const Alert& alert, Time time) {
        const Identity& identity = *still_firing.emplace(alert.name, alert.lane, alert.model, alert.reason).first;
        if (!firing.contains(identity)) started.push_back({alert, time, view.headline().id});
      };
      for (const Alert& alert : AlertsOf(view)) note(alert, view.headline().time);
      // The run is shown until the next one takes effect.
      if (const PastRun* run = &view.run(); run != &view.lane().runs.back()) {
        const auto overdue = OverdueAlert(view.lane(), *run, std::next(run)->effective);
        if (overdue && run->effective == moment) started.push_back({*overdue, *run->next_due, view.headline().id});
      }
    }
    firing = std::move(still_firing);
  }
  std::ranges::stable_sort(started, {}, &StartedAlert::time);
  return started;
}

}  // namespace tcid::history
