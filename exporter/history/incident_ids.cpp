#include "history/incident_ids.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/flakes.h"
#include "history/latest_runs.h"
#include "text/commits.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

using analysis::Onset;

// A vague cause needs the same commit, or else the same model, which must not have been seen without it since.
bool BeganTogether(const Onset& earlier, const Onset& later) {
  if (!later.is_vague || (!later.commit.empty() && earlier.commit == later.commit)) return true;
  return earlier.model == later.model && later.last_good < earlier.time;
}

CommitRange RangeOf(const StreamId& stream, const analysis::Break& broken) {
  return {stream, broken.first_bad, broken.last_good.value_or(RunMark())};
}

}  // namespace

IncidentId IncidentBegunBy(const Onset& onset) {
  const std::uint64_t hash =
      text::Fingerprint(fmt::format("{}\n{}", onset.cause, onset.time.time_since_epoch().count()));
  return {fmt::format("{}-{:08x}", text::FormatDate(onset.time), static_cast<std::uint32_t>(hash)), onset.time};
}

IncidentIds::IncidentIds(const LatestRuns& latest) : latest_(latest) {
  for (const RunView& view : latest.runs()) {
    if (view.summary().open_breaks == 0) continue;
    for (const analysis::ModelTests& model : view.tests()) {
      for (const analysis::Break& broken : model.breaks) {
        open_[broken.onset.cause].push_back({&view, &model, &broken});
        if (broken.verdict) bisected_.push_back({&view, &model, &broken});
      }
    }
  }
}

// Those of the same cause. The breaks that are open now tell of them even if retention has removed the runs of then.
std::vector<Onset> IncidentIds::OnsetsOpenAt(const Onset& later) const {
  std::vector<Onset> onsets;
  for (const RunView& view : latest_.runs()) {
    const RunList& runs = view.stream().runs;
    const std::size_t before = runs.CountUpTo(std::min(later.time, view.run().time));
    if (before == 0) continue;
    const std::vector<Onset>& all = runs[before - 1].summary->onsets;
    onsets.insert(onsets.end(), std::ranges::lower_bound(all, later.cause, {}, &Onset::cause),
                  std::ranges::upper_bound(all, later.cause, {}, &Onset::cause));
  }
  if (const auto open = open_.find(later.cause); open != open_.end()) {
    for (const OpenBreak& each : open->second) {
      if (each.broken->onset.time < later.time) onsets.push_back(each.broken->onset);
    }
  }
  return onsets;
}

const IncidentId& IncidentIds::Of(const Onset& onset) {
  if (const auto known = ids_.find(onset); known != ids_.end()) return known->second;
  const Duration window = latest_.timeline().config->analysis.thresholds.peer_window;
  Onset first = onset;
  // What it joins may itself have joined an earlier one.
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    const Onset later = first;
    for (const Onset& earlier : OnsetsOpenAt(later)) {
      if (earlier.time >= first.time || onset.time - earlier.time >= window || !BeganTogether(earlier, later)) continue;
      first = earlier;
      has_moved = true;
    }
  }
  return ids_[onset] = IncidentBegunBy(first);
}

std::size_t IncidentIds::CommitsIn(const CommitRange& range) {
  constexpr std::size_t kMostRunsRead = 300;
  if (range.first_bad.commit.empty() || range.last_good.commit.empty()) return SIZE_MAX;
  const auto [count, is_new] = commits_.try_emplace({range.last_good.number, range.first_bad.number});
  if (!is_new) return count->second;
  std::set<std::string> commits{text::CommitKey(range.first_bad.commit)};
  for (const RunView& view : latest_.runs()) {
    const RunList& runs = view.stream().runs;
    const std::size_t begin = runs.CountUpTo(range.last_good.time);
    const std::size_t end = std::min(runs.CountBefore(std::min(range.first_bad.time, view.run().time + Duration(1))),
                                     begin + kMostRunsRead);
    for (std::size_t at = begin; at < end; ++at) commits.emplace(text::CommitKey(runs[at].summary->Info("commit")));
  }
  // A commit that passed and then failed is not to blame, so that range is no narrower than one of a single commit.
  if (commits.size() > 1) commits.erase(text::CommitKey(range.last_good.commit));
  commits.erase("");
  return count->second = commits.size();
}

// Also those of its breaks that have ended. Each was listed within a few runs of the time in which others could join
// it.
const std::map<StreamId, CommitRange>& IncidentIds::RangesOf(const Onset& onset) {
  const IncidentId& incident = Of(onset);
  const auto [entry, is_new] = ranges_.try_emplace(incident.id);
  std::map<StreamId, CommitRange>& ranges = entry->second;
  if (!is_new) return ranges;
  const auto add = [&ranges](const CommitRange& own) {
    CommitRange& first = ranges.try_emplace(own.stream, own).first->second;
    if (own.first_bad.time < first.first_bad.time) first = own;
  };
  if (const auto open = open_.find(onset.cause); open != open_.end()) {
    for (const auto& [view, model, broken] : open->second) {
      if (Of(broken->onset).id == incident.id) add(RangeOf(view->stream().id, *broken));
    }
  }
  const Time last_to_join = incident.start + latest_.timeline().config->analysis.thresholds.peer_window;
  for (const RunView& view : latest_.runs()) {
    const RunList& runs = view.stream().runs;
    const std::size_t end =
        std::min(runs.CountUpTo(last_to_join) + analysis::kLongestFlakyStreak, runs.CountUpTo(view.run().time));
    for (std::size_t at = runs.CountBefore(incident.start); at < end; ++at) {
      for (const Onset& listed : runs[at].summary->listed_onsets) {
        const std::size_t good = listed.cause == onset.cause ? runs.CountUpTo(listed.last_good) : 0;
        if (good == 0 || Of(listed).id != incident.id) continue;
        add({view.stream().id, runs[runs.CountUpTo(listed.time) - 1].summary->Mark(), runs[good - 1].summary->Mark()});
      }
    }
  }
  return ranges;
}

std::optional<IncidentVerdict> IncidentIds::VerdictOf(const StreamId& stream, const analysis::Break& broken) {
  const auto passed_after = [](const analysis::Break& one, const analysis::Break& other) {
    return one.onset.last_good >= other.onset.time;
  };
  std::optional<IncidentVerdict> best;
  for (const auto& [view, model, other] : bisected_) {
    const bool began_apart = view->stream().id == stream ? other->first_bad.number != broken.first_bad.number
                                                         : passed_after(broken, *other) || passed_after(*other, broken);
    const bool is_alike = other->onset.cause == broken.onset.cause && other->onset.model == broken.onset.model;
    if (began_apart || !is_alike || Of(other->onset).id != Of(broken.onset).id) continue;
    for (const analysis::FailingTest& test : model->failing) {
      if (test.verdict && (!best || test.verdict->SaysMoreThan(*best)) && BeganToFailIn(*other, test))
        best = {*test.verdict, test.test};
    }
  }
  return best;
}

CommitRange IncidentIds::RangeOfIncident(const StreamId& stream, const analysis::Break& broken) {
  const std::map<StreamId, CommitRange>& ranges = RangesOf(broken.onset);
  CommitRange narrowest = ranges.contains(stream) ? ranges.at(stream) : RangeOf(stream, broken);
  const auto order = [this](const CommitRange& it) { return std::tuple(CommitsIn(it), it.first_bad.time, it.stream); };
  for (const auto& [other, range] : ranges) {
    if (order(range) < order(narrowest)) narrowest = range;
  }
  return narrowest;
}

Time IncidentIds::StartOf(const Onset& onset) {
  Time start = onset.time;
  for (const auto& [stream, range] : RangesOf(onset)) start = std::min(start, range.first_bad.time);
  return start;
}

CommitRange IncidentIds::NarrowestRange(const StreamId& stream, const analysis::Break& broken) {
  CommitRange narrowest = RangeOf(stream, broken);
  const std::map<StreamId, CommitRange>& ranges = RangesOf(broken.onset);
  // If these tests passed after the incident had begun here, another commit broke them.
  const auto own = ranges.find(stream);
  if (own != ranges.end() && own->second.first_bad.time <= narrowest.last_good.time) return narrowest;
  for (const auto& [other, range] : ranges) {
    if (other != stream && CommitsIn(range) < CommitsIn(narrowest)) narrowest = range;
  }
  return narrowest;
}

}  // namespace tcid::history
