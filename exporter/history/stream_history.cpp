#include "history/stream_history.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "history/due_times.h"
#include "text/hasher.h"

namespace tcid::history {
namespace {

using runs::OrderedRun;

// Up to this many runs are analysed without a pause, however long they take.
constexpr std::size_t kFewRuns = 16;
// While older runs are being analysed, a change to one of this many newest runs is still shown at once.
constexpr std::size_t kNewRuns = 32;
// Two, to tell whether the newer is finished.
constexpr std::size_t kRunsWhilePending = 2;
constexpr std::size_t kBytesInOneWrite = 4 << 20;

bool Shows(const PastRun& entry, const OrderedRun& run) {
  return entry.number == run.row->number && entry.inputs == InputsOf(run);
}

// The analysis can go on only after a run that has kept its state. The newest few do, since they are analysed again as
// their files arrive. Of the others about one in 64 does, chosen by a hash so that it does not depend on their order.
constexpr std::size_t kNewestRunsWithState = 3;

bool KeepsStateForGood(const OrderedRun& run) { return text::HashOf(run.row->number) % 64 == 0; }

// On the Hub, another run can take the place of a day's run. The day has been served since the first of them was.
void SharePublishTimesOfDays(store::RunRows& rows) {
  std::map<Time, Time> published;
  for (const auto& [number, row] : rows) {
    if (!row.day || !row.published_at) continue;
    Time& first = published.try_emplace(*row.day, *row.published_at).first->second;
    first = std::min(first, *row.published_at);
  }
  for (auto& [number, row] : rows) {
    if (row.day && !row.published_at && published.contains(*row.day)) row.published_at = published.at(*row.day);
  }
}

}  // namespace

void StreamHistory::Change(store::RunRows rows, runs::Sources sources, Time now) {
  if (rows_.empty()) {
    rows_ = std::move(rows);
    return PutInOrder(sources, now);
  }
  std::vector<runs::ChangedRow> changed;
  for (auto& [number, row] : rows) {
    const auto [known, is_new] = rows_.try_emplace(number);
    RunRow& kept = known->second;
    if (!is_new && kept.outline == row.outline && kept.start == row.start) continue;
    if (kept.published_at) row.published_at = kept.published_at;  // It may not have been saved yet.
    kept = std::move(row);
    changed.push_back({&kept, is_new});
  }
  if (changed.empty()) return;
  if (const std::optional<std::size_t> first = runs::ExtendOrder(changed, order_)) return NoteChangeAt(*first);
  PutInOrder(sources, now);
}

void StreamHistory::PutInOrder(runs::Sources sources, Time now) {
  std::erase_if(rows_, [](const auto& it) { return it.second.outline.files == 0 && !it.second.published_at; });
  SharePublishTimesOfDays(rows_);
  order_ = runs::OrderRuns(rows_, sources, now);
  NoteChangeAt(0);
  no_longer_in_order_.clear();
  for (const runs::PassedOver& other : order_.passed_over) {
    if (other.run.row->analysis.findings != 0) no_longer_in_order_.push_back(other.run.row->number);
  }
  for (const auto& [number, row] : rows_) {
    if (row.outline.forgotten && row.analysis.findings != 0) no_longer_in_order_.push_back(number);
  }
}

void StreamHistory::NoteChangeAt(std::size_t position) {
  holding_ = std::min(holding_, position);
  first_not_shown_ = std::min(first_not_shown_.value_or(position), position);
}

bool StreamHistory::FindingsHold(std::size_t position) const {
  const RunAnalysis& analysis = order_.runs[position].row->analysis;
  const bool follows = position == 0 ? analysis.follows <= RunAnalysis::kFirstRun
                                     : analysis.follows == order_.runs[position - 1].row->analysis.findings;
  return analysis.findings != 0 && follows && analysis.settings == hashes_.At(order_.runs[position].when.time) &&
         analysis.inputs == InputsOf(order_.runs[position]);
}

bool StreamHistory::IsAnalysed(const Settings& settings) {
  if (settings != settings_) {
    settings_ = settings;
    if (const SettingsHashes before = std::exchange(hashes_, {settings, id_}); before != hashes_) NoteChangeAt(0);
  }
  while (holding_ < order_.runs.size() && FindingsHold(holding_)) ++holding_;
  return holding_ == order_.runs.size() && no_longer_in_order_.empty();
}

bool StreamHistory::Analyse(const Settings& settings, const Pause& pause) {
  // Taken out, so that one which fails is not used again.
  std::unique_ptr<Analyzer> analyzer = std::move(analyzer_);
  std::vector<store::AnalysedRun> analysed;
  if (!no_longer_in_order_.empty()) Save(analysed);
  if (IsAnalysed(settings)) return true;

  const std::vector<OrderedRun>& runs = order_.runs;
  const auto findings_at = [&runs](std::size_t position) { return runs[position].row->analysis.findings; };
  if (!analyzer || holding_ == 0 || analyzer->last_findings() != findings_at(holding_ - 1) ||
      analyzer->settings() != settings) {
    analyzer = std::make_unique<Analyzer>(id_, settings, workspace_);
    NoteChangeAt(analyzer->ResumeAfter(holding_, findings_at, runs.front().when.time));
  }
  NoteChangeAt(holding_);
  std::size_t next = holding_;
  for (std::size_t bytes = 0; next < runs.size() && !pause.stop.stop_requested(); ++next) {
    if (next >= holding_ + kFewRuns && std::chrono::steady_clock::now() >= pause.at) break;
    const bool keeps_state = next + kNewestRunsWithState >= runs.size() || KeepsStateForGood(runs[next]);
    analysed.push_back(
        analyzer->Analyse(runs[next], keeps_state ? Analyzer::KeepState::kYes : Analyzer::KeepState::kNo));
    for (const std::string& part : analysed.back().parts) bytes += part.size();
    if (bytes < kBytesInOneWrite) continue;
    Save(analysed);
    bytes = 0;
  }
  std::vector<FindingsId> no_longer_new;
  for (std::size_t at = holding_ - std::min(holding_, kNewestRunsWithState); at < holding_; ++at) {
    if (at + kNewestRunsWithState < runs.size() && !KeepsStateForGood(runs[at]))
      no_longer_new.push_back(findings_at(at));
  }
  Save(analysed, no_longer_new);
  holding_ = next;
  if (holding_ < runs.size()) analyzer_ = std::move(analyzer);
  return holding_ == runs.size();
}

void StreamHistory::Save(std::vector<store::AnalysedRun>& analysed, const std::vector<FindingsId>& unneeded_states) {
  workspace_.store.WriteRuns([&](store::RunWriter& writer) {
    for (const std::int64_t run : no_longer_in_order_) writer.DropFindings(run);
    for (const store::AnalysedRun& run : analysed) writer.SaveFindings(run);
    for (const FindingsId findings : unneeded_states) writer.DeleteState(findings);
  });
  for (const std::int64_t run : std::exchange(no_longer_in_order_, {})) rows_.at(run).analysis = {};
  for (const store::AnalysedRun& run : std::exchange(analysed, {})) rows_.at(run.mark.number).analysis = run.analysis;
}

bool StreamHistory::ShowAll(runs::Sources sources) {
  if (!first_not_shown_) return false;
  SetEntries(*first_not_shown_, *first_not_shown_, sources);
  first_not_shown_.reset();
  is_pending_ = false;
  return true;
}

bool StreamHistory::ShowNewRuns(const Settings& settings) {
  if (is_pending_) return ShowAsPending(settings);
  const std::vector<OrderedRun>& runs = order_.runs;
  for (std::size_t position = runs.size() - std::min(runs.size(), kNewRuns); position < runs.size(); ++position) {
    for (std::size_t entry = runs_.size() - std::min(runs_.size(), 2 * kNewRuns); entry < runs_.size(); ++entry) {
      if (Shows(runs_[entry], runs[position])) return ShowFrom(position, entry, settings);
    }
  }
  return ShowAsPending(settings);
}

bool StreamHistory::ShowAsPending(const Settings& settings) {
  const bool was_pending = std::exchange(is_pending_, true);
  first_not_shown_ = 0;
  if (!was_pending) runs_.Truncate(0);
  return ShowFrom(order_.runs.size() - std::min(order_.runs.size(), kRunsWhilePending), 0, settings) || !was_pending;
}

// The list from `entry` on is to show the runs from `position` on.
bool StreamHistory::ShowFrom(std::size_t position, std::size_t entry, const Settings& settings) {
  const std::vector<OrderedRun>& runs = order_.runs;
  for (; position < runs.size() && entry < runs_.size() && Shows(runs_[entry], runs[position]); ++entry) ++position;
  if (position == runs.size() && entry == runs_.size()) return false;

  Analyzer analyzer(id_, settings, workspace_);
  const auto findings_at = [this](std::size_t index) { return runs_[index].findings; };
  const bool is_whole_stream = position == 0 && entry == 0 && !runs.empty();
  // Findings for the meantime may as well leave out the few runs after the last state.
  const bool has_first_run = position == entry && !runs.empty();
  analyzer.ResumeAfter(entry, findings_at, has_first_run ? runs.front().when.time : Time::min());
  std::vector<store::AnalysedRun> analysed;
  for (const OrderedRun& run : std::span(runs).subspan(position)) {
    store::AnalysedRun& meanwhile = analysed.emplace_back(analyzer.Analyse(run, Analyzer::KeepState::kYes));
    if (is_whole_stream) continue;
    // These findings are only for the meantime: they hold under no settings, and begin or end no streak for good.
    meanwhile.analysis.settings = 0;
    meanwhile.changes = {};
  }
  NoteChangeAt(std::min(position, entry));
  Save(analysed);
  SetEntries(entry, position, settings.config->sources);
  return true;
}

void StreamHistory::SetEntries(std::size_t entry, std::size_t position, runs::Sources sources) {
  runs_.Truncate(entry);
  first_changed_entry_ = std::min(first_changed_entry_, entry);
  for (; position < order_.runs.size(); ++position) {
    const OrderedRun& run = order_.runs[position];
    const RunRow& row = *run.row;
    runs_.Append({.findings = row.analysis.findings,
                  .summary = {workspace_.findings, row.analysis.findings},
                  .number = row.number,
                  .inputs = row.analysis.inputs,
                  .time = run.when.time,
                  .next_due = NextDueAfter(std::span(order_.runs).first(position + 1), sources),
                  .published_at = row.published_at.value_or(run.when.time),
                  .id = run.Label(),
                  .arrived_at = row.outline.last_file_time});
  }
}

void StreamHistory::SetPublishTimes(std::size_t first, const std::vector<Time>& times) {
  std::vector<PastRun> entries(runs_.begin() + static_cast<std::ptrdiff_t>(first), runs_.end());
  if (std::ranges::equal(times, std::span(entries).first(times.size()), {}, {}, &PastRun::published_at)) return;
  for (std::size_t index = 0; index < times.size(); ++index) entries[index].published_at = times[index];
  runs_.Truncate(first);
  for (PastRun& entry : entries) runs_.Append(std::move(entry));
}

RunRow* StreamHistory::RowOf(const PastRun& run) {
  const auto row = rows_.find(run.number);
  return row == rows_.end() || row->second.outline.files == 0 ? nullptr : &row->second;
}

// The newest run that has been served stays, however old. Otherwise an overdue hardware would simply disappear, and a
// run that is still arriving would have none to be compared with.
std::size_t StreamHistory::RunsBefore(Time cutoff) const {
  const std::vector<OrderedRun>& runs = order_.runs;
  const auto kept = std::ranges::partition_point(runs, [cutoff](auto& run) { return run.when.time < cutoff; });
  if (kept == runs.begin()) return 0;
  const auto was_served = [](const OrderedRun& run) { return run.row->published_at || !run.row->outline.arrived_live; };
  const auto served = std::find_if(runs.rbegin(), runs.rend(), was_served);
  return served == runs.rend() ? 0 : std::min(kept, std::prev(served.base())) - runs.begin();
}

std::size_t StreamHistory::ExpireLateRuns(Time cutoff, runs::Sources sources, Time now) {
  const std::size_t older = RunsBefore(cutoff);
  if (older == 0) return 0;
  const auto first_kept = std::ranges::find(order_.runs, RunAnalysis::kExpiredRun,
                                            [](const OrderedRun& run) { return run.row->analysis.follows; });
  if (first_kept == order_.runs.end()) return 0;
  return ExpireOldest(std::min<std::size_t>(older, first_kept - order_.runs.begin()), std::nullopt, Time::min(),
                      sources, now);
}

std::size_t StreamHistory::Expire(Time cutoff, const Settings& settings, Time now) {
  const std::vector<OrderedRun>& runs = order_.runs;
  const std::size_t count = RunsBefore(cutoff);
  if (count == 0) return 0;
  Analyzer analyzer(id_, settings, workspace_);
  const auto findings_at = [&runs](std::size_t position) { return runs[position].row->analysis.findings; };
  for (std::size_t next = analyzer.ResumeAfter(count, findings_at, runs.front().when.time); next < count; ++next) {
    analyzer.Analyse(runs[next], Analyzer::KeepState::kNo);
  }
  return ExpireOldest(count, {{runs[count - 1].row->number, analyzer.PackedState()}}, cutoff, settings.config->sources,
                      now);
}

// The others are the rows that are not in the order: passed over, forgotten, or without files.
std::size_t StreamHistory::ExpireOldest(std::size_t count, const std::optional<store::RunWriter::LastExpiredRun>& last,
                                        Time others_before, runs::Sources sources, Time now) {
  if (count == 0) return 0;
  std::vector<std::int64_t> expired;
  std::unordered_set<std::int64_t> in_order;
  for (const OrderedRun& run : order_.runs) {
    if (expired.size() < count) expired.push_back(run.row->number);
    in_order.insert(run.row->number);
  }
  for (const auto& [number, row] : rows_) {
    const Time time = row.outline.files > 0 ? row.outline.when.time : row.published_at.value_or(Time());
    if (time < others_before && !in_order.contains(number)) expired.push_back(number);
  }
  RunRow& next = *order_.runs[count].row;
  std::size_t files = 0;
  workspace_.store.WriteRuns([&](store::RunWriter& writer) { files = writer.Expire(expired, next.number, last); });
  next.analysis.follows = RunAnalysis::kExpiredRun;
  for (const std::int64_t run : expired) rows_.erase(run);
  PutInOrder(sources, now);
  return files;
}

}  // namespace tcid::history
