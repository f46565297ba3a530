#include "history/incidents.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "history/triage/owners.h"
#include "history/verdict_text.h"
#include "text/lists.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

// An incident, and what its words are made from once all of it is known.
struct Draft : Incident {
  std::set<std::string> first_tests;  // Up to two.
  std::set<std::string> alert_words;  // What its alerts say.
  std::set<std::string> run_owners;   // Of its alerts about whole runs.
  bool counts_whole_run = false;
  bool has_recent_break = false;
  bool has_skip_jump = false;
  Time first_break = Time::max();

  void AddVerdict(const Verdict& verdict) {
    if (std::ranges::count(verdicts, verdict) == 0) verdicts.push_back(verdict);
  }
};

std::string SubjectOf(const Draft& draft) {
  constexpr std::size_t kLongestName = 80;
  constexpr std::size_t kNamedModels = 2;
  if (draft.models.empty()) return text::JoinWithAnd(draft.hardwares);
  if (draft.models.size() > kNamedModels) return text::Plural(std::ssize(draft.models), "model");
  if (draft.first_tests.size() == 1 && draft.models.size() == 1) {
    const std::string& test = *draft.first_tests.begin();
    const std::size_t colons = text::Before(test, "[").rfind("::");
    const std::string_view name = std::string_view(test).substr(colons == std::string_view::npos ? 0 : colons + 2);
    return fmt::format("{} in {}", text::Abridge(name, kLongestName), draft.models.begin()->first);
  }
  std::vector<std::string_view> names;
  for (const auto& [model, streams] : draft.models) names.push_back(model);
  return text::JoinWithAnd(names);
}

// For an incident with no exception.
std::string WhatIsWrong(const Draft& draft) {
  if (draft.tests > 0) return "tests fail with no message";
  if (draft.has_skip_jump) return text::Plural(draft.lost_tests, "test") + " turned into skips";
  const std::string words = fmt::format("{}", fmt::join(draft.alert_words, "; "));
  const bool gives_size = draft.lost_tests == 0 || draft.counts_whole_run;
  return gives_size ? words : fmt::format("{} ({} missing)", words, text::Plural(draft.lost_tests, "test"));
}

class IncidentList {
 public:
  bool Has(const IncidentId& id) const { return by_id_.contains(id.id); }

  // `last_seen` is the time of its run.
  void AddAlert(const Alert& alert, Time last_seen) {
    Draft& draft = Add(alert.incident, alert.stream, alert.model);
    draft.alert_names.insert(alert.name);
    draft.is_important |= alert.important;
    for (const Verdict& verdict : alert.verdicts) draft.AddVerdict(verdict);
    if (alert.incident_verdict) draft.AddVerdict(*alert.incident_verdict);
    if (alert.broken) return;
    if (!alert.owner.empty()) (alert.model.empty() ? draft.run_owners : draft.owners).insert(alert.owner);
    // Each owner has a copy.
    if (!counted_.emplace(alert.name, alert.stream, alert.model).second) return;
    draft.parts.push_back({alert.stream, alert.model, text::Fingerprint(alert.name), alert.incident.start,
                           std::max(last_seen, alert.incident.start)});
    // What is said of a whole run, whose alerts come first, covers its models.
    if (!draft.counts_whole_run || alert.model.empty()) {
      draft.lost_tests += alert.lost_tests;
      draft.alert_words.insert(alert.summary);
    }
    draft.counts_whole_run |= alert.model.empty() && alert.lost_tests > 0;
    draft.has_skip_jump |= alert.name == kSkipJumpAlert;
  }

  Draft& AddBreak(const RunView& view, const std::string& model, const analysis::Break& broken, bool is_flaky,
                  Time last_seen) {
    IncidentIds& ids = view.latest().incident_ids();
    Draft& draft = Add(ids.Of(broken.onset), view.stream().id, model);
    draft.is_flaky = is_flaky && (draft.is_flaky || draft.tests == 0);
    draft.tests += broken.size();
    draft.failed_reruns = std::max(draft.failed_reruns, broken.failed_reruns);
    draft.passes_alone |= broken.passes_alone;
    if (broken.verdict) draft.AddVerdict(WithRepository(*broken.verdict, view));
    draft.parts.push_back({view.stream().id, model, broken.onset.cause, broken.first_bad.time, last_seen, broken.tests,
                           broken.exception});
    draft.has_recent_break |= broken.IsListed() && !broken.is_long_standing;
    const config::Alerting& settings = view.latest().timeline().config->alerting;
    for (const std::string& test : broken.tests) {
      if (draft.first_tests.size() < 2) draft.first_tests.insert(test);
      draft.owners.merge(OwnersOfTest(settings, model, test, broken.FileOf(test)));
    }
    if (broken.unnamed_errors > 0) draft.owners.merge(OwnersOfModel(settings, model));
    if (broken.first_bad.time < draft.first_break) {
      draft.first_break = broken.first_bad.time;
      draft.message = broken.exception;
      draft.start = ids.StartOf(broken.onset);
      draft.range = ids.RangeOfIncident(view.stream().id, broken);
      draft.range_url = view.latest()
                            .timeline()
                            .config->RepositoryOf(view.stream().source)
                            .RangeUrl(draft.range->last_good.commit, draft.range->first_bad.commit);
    }
    return draft;
  }

  std::vector<Incident> Finish() && {
    std::vector<Incident> incidents;
    for (auto& [id, draft] : by_id_) {
      draft.subject = SubjectOf(draft);
      if (draft.message.empty()) draft.message = WhatIsWrong(draft);
      if (draft.models.empty()) draft.owners = draft.run_owners;
      if (draft.alert_names.empty() && !draft.has_recent_break) draft.state = Incident::State::kLongStanding;
      if (draft.end) draft.state = Incident::State::kClosed;
      incidents.push_back(std::move(static_cast<Incident&>(draft)));
    }
    return incidents;
  }

 private:
  Draft& Add(const IncidentId& id, const StreamId& stream, const std::string& model) {
    Draft& draft = by_id_.try_emplace(id.id, Draft{{.id = id.id, .start = id.start}}).first->second;
    draft.hardwares.insert(stream.hardware);
    if (model.empty()) return draft;
    std::vector<StreamId>& streams = draft.models[model];
    if (std::ranges::find(streams, stream) == streams.end()) streams.push_back(stream);
    return draft;
  }

  std::map<std::string, Draft> by_id_;
  std::set<std::tuple<std::string_view, StreamId, std::string>> counted_;  // Alerts, by name, stream and model.
};

struct PlacedBreak {
  const RunView* view;
  std::size_t model;
  const analysis::Break* broken;
};

// Oldest first.
std::vector<PlacedBreak> OpenBreaksOf(std::span<const RunView* const> views) {
  std::vector<PlacedBreak> breaks;
  for (const RunView* view : views) {
    if (view->summary().open_breaks == 0 || view->stream().findings_pending || view->IsArriving()) continue;
    for (std::size_t model = 0; model < view->models().size(); ++model) {
      for (const analysis::Break& broken : view->tests()[model].breaks) breaks.push_back({view, model, &broken});
    }
  }
  std::ranges::stable_sort(breaks, {}, [](const PlacedBreak& it) { return it.broken->first_bad.time; });
  return breaks;
}

// Re-runs made no incident of a test that had flaked elsewhere, so there is none to close. See DropConfirmedFlakes.
bool WasOnlyAFlake(const RunView& view, const analysis::EndedBreak& ended, const PastRun& run) {
  if (!ended.broken.rests_on_reruns) return false;
  const auto flaky = Flakiness(view.latest().timeline(), view.stream().id.suite, run.published_at).All();
  return std::ranges::all_of(ended.broken.tests, [&](const std::string& test) {
    return flaky.contains(std::tie(ended.model, test, ended.broken.onset.cause)) ||
           flaky.contains(std::tie(ended.model, test, analysis::kAnyCause));
  });
}

}  // namespace

std::string_view Name(Incident::State state) {
  constexpr std::array kNames{"open", "long_standing", "closed"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::vector<Incident> OpenIncidents(std::span<const RunView* const> views, const std::vector<Alert>& alerts,
                                    LongStanding long_standing) {
  IncidentList list;
  std::map<StreamId, Time> run_times;
  for (const RunView* view : views) run_times[view->stream().id] = view->run().time;
  for (const Alert& alert : alerts) list.AddAlert(alert, run_times[alert.stream]);
  const std::vector<PlacedBreak> breaks = OpenBreaksOf(views);
  const auto id_of = [](const PlacedBreak& it) -> const IncidentId& {
    return it.view->latest().incident_ids().Of(it.broken->onset);
  };
  std::set<std::string_view> listed;
  for (const PlacedBreak& each : breaks) {
    if (each.broken->IsListed() && (long_standing == LongStanding::kWith || !each.broken->is_long_standing))
      listed.insert(id_of(each).id);
  }
  for (const PlacedBreak& each : breaks) {
    if (!listed.contains(id_of(each).id) && !list.Has(id_of(each))) continue;
    const analysis::ModelFindings& model = each.view->models()[each.model];
    const bool is_flaky = each.view->IsFlaky(each.model, *each.broken);
    list.AddBreak(*each.view, model.model, *each.broken, is_flaky, each.view->run().time).is_important |=
        model.important;
  }
  std::vector<Incident> incidents = std::move(list).Finish();
  std::ranges::stable_sort(incidents, std::greater(), [](const Incident& it) {
    // Skips are often meant, and come in far greater numbers than failures.
    const bool has_only_skips = it.tests == 0 && it.alert_names == std::set{kSkipJumpAlert};
    return std::tuple(it.state == Incident::State::kOpen, !has_only_skips, it.is_important, !it.is_flaky,
                      it.tests + it.lost_tests, it.start);
  });
  return incidents;
}

std::vector<Incident> ClosedIncidents(std::span<const RunView* const> views, Time since) {
  struct Ended : analysis::EndedBreak {
    const RunView* view;
    Time time;
  };
  // A break can end, open again and end again. Its last end counts.
  std::map<std::tuple<Time, StreamId, std::string, analysis::Signature>, Ended> breaks;
  for (const RunView* view : views) {
    const RunList& runs = view->stream().runs;
    for (std::size_t at = runs.CountBefore(since); at < runs.size() && runs[at].time <= view->run().time; ++at) {
      const PastRun& run = runs[at];
      if (run.summary->ended_breaks == 0) continue;
      for (analysis::EndedBreak& ended : view->latest().timeline().findings->EndedBreaksOf(run.findings)) {
        const PastRun& last_with_it = at > 0 && ended.broken.first_bad.time < run.time ? runs[at - 1] : run;
        if (WasOnlyAFlake(*view, ended, last_with_it)) continue;
        const std::tuple key(ended.broken.first_bad.time, view->stream().id, ended.model, ended.broken.onset.cause);
        breaks[key] = {std::move(ended), view, run.time};
      }
    }
  }
  IncidentList list;
  for (const auto& [key, ended] : breaks) {
    const Time last_seen = std::max(ended.time - Duration(1), ended.broken.first_bad.time);
    std::optional<IncidentEnd>& end =
        list.AddBreak(*ended.view, ended.model, ended.broken, ended.broken.is_flaky, last_seen).end;
    const IncidentEnd so_far = end.value_or(IncidentEnd());
    end = {std::max(so_far.time, ended.time), std::max(so_far.reason, ended.ending)};
  }
  std::set<std::string> open;
  for (const Incident& incident : OpenIncidents(views, {})) open.insert(incident.id);
  std::vector<Incident> incidents = std::move(list).Finish();
  std::erase_if(incidents, [&open](const Incident& it) { return open.contains(it.id); });
  std::ranges::stable_sort(incidents, std::greater(),
                           [](const Incident& it) { return std::pair(it.end->time, it.tests); });
  return incidents;
}

}  // namespace tcid::history
