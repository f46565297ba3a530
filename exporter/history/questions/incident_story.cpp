#include "history/questions/incident_story.h"

#include <algorithm>
#include <map>

#include "text/dates.h"

namespace tcid::history {
namespace {

std::vector<const RunView*> ViewsOf(const LatestRuns& latest) {
  std::vector<const RunView*> views;
  for (const RunView& view : latest.runs()) views.push_back(&view);
  return views;
}

std::optional<IncidentStory> FindOpenIncident(const LatestRuns& latest, Time now, const std::string& id) {
  std::vector<Alert> alerts = OpenAlerts(latest, now);
  std::erase_if(alerts, [&id](const Alert& it) { return it.incident.id != id; });
  for (Incident& incident : OpenIncidents(ViewsOf(latest), alerts)) {
    if (incident.id == id) return IncidentStory{.incident = std::move(incident), .alerts = std::move(alerts)};
  }
  return std::nullopt;
}

// Only breaks are stored when they end. Any other incident is looked for among the runs that followed its date.
std::optional<IncidentStory> FindEndedAlerts(const LatestRuns& latest, const std::string& id) {
  constexpr std::size_t kMostRunsAsked = 500;
  const std::optional<Time> date = text::ParseDate(std::string_view(id).substr(0, id.rfind('-')));
  if (!date) return std::nullopt;
  const Time last_to_begin = *date + kDay + latest.timeline().config->analysis.thresholds.peer_window;
  std::vector<std::pair<Time, Time>> runs;  // When each was published, and when it ran.
  for (const RunView& view : latest.runs()) {
    const RunList& all = view.stream().runs;
    for (std::size_t at = all.CountBefore(*date); at < all.size(); ++at) {
      runs.emplace_back(all[at].published_at, all[at].time);
    }
  }
  std::ranges::sort(runs);
  std::optional<IncidentStory> last_seen;
  const auto is_open = [&](const std::pair<Time, Time>& run) {
    auto story = FindOpenIncident(LatestRuns(latest.timeline(), run.first, latest.branch()), Time::min(), id);
    if (!story) return false;
    last_seen = std::move(story);
    return true;
  };
  for (std::size_t at = 0; at < std::min(runs.size(), kMostRunsAsked) && runs[at].second < last_to_begin; ++at) {
    if (!is_open(runs[at])) continue;
    const auto ended = std::partition_point(runs.begin() + static_cast<std::ptrdiff_t>(at), runs.end(), is_open);
    last_seen->incident.state = Incident::State::kClosed;
    last_seen->incident.end = {ended == runs.end() ? runs.back().second : ended->second};
    last_seen->incident.alert_names.clear();
    break;
  }
  return last_seen;
}

std::vector<IncidentBreak> BreaksOf(const LatestRuns& latest, const Incident& incident) {
  // A break can end and open again. Its last state counts.
  std::map<std::tuple<Time, StreamId, std::string>, IncidentBreak> breaks;
  const auto add = [&](IncidentBreak part) {
    if (latest.incident_ids().Of(part.broken.onset).id != incident.id) return;
    const std::tuple key(part.broken.first_bad.time, part.view->stream().id, part.model);
    breaks[key] = std::move(part);
  };
  for (const RunView& view : latest.runs()) {
    const RunList& runs = view.stream().runs;
    for (std::size_t at = runs.CountBefore(incident.start); at < runs.size(); ++at) {
      if (runs[at].summary->ended_breaks == 0) continue;
      for (analysis::EndedBreak& ended : latest.timeline().findings->EndedBreaksOf(runs[at].findings)) {
        add({&view, std::move(ended.model), std::move(ended.broken), &runs[at], ended.ending});
      }
    }
    for (std::size_t model = 0; view.summary().open_breaks > 0 && model < view.models().size(); ++model) {
      for (const analysis::Break& broken : view.tests()[model].breaks) add({&view, view.models()[model].model, broken});
    }
  }
  std::vector<IncidentBreak> oldest_first;
  for (auto& [key, part] : breaks) oldest_first.push_back(std::move(part));
  return oldest_first;
}

}  // namespace

std::optional<IncidentStory> FindIncident(const LatestRuns& latest, Time now, const std::string& id) {
  std::optional<IncidentStory> story = FindOpenIncident(latest, now, id);
  for (Incident& closed : story ? std::vector<Incident>() : ClosedIncidents(ViewsOf(latest))) {
    if (closed.id == id) story = {.incident = std::move(closed)};
  }
  if (!story) story = FindEndedAlerts(latest, id);
  if (story) story->breaks = BreaksOf(latest, story->incident);
  return story;
}

}  // namespace tcid::history
