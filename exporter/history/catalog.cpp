#include "history/catalog.h"

#include <algorithm>
#include <utility>

#include "history/origin.h"
#include "history/placed_runs.h"
#include "process/parallel.h"

namespace tcid::history {
namespace {

// How long the analysis of older runs may keep a new drop waiting at a time.
constexpr std::chrono::milliseconds kStep{200};

bool HasRunFrom(const std::set<std::string>& names, const StreamHistory& history, runs::Sources sources) {
  return std::ranges::any_of(sources, [&](const config::Source& source) {
    const auto is_from = [key = source.StoreKey()](const runs::OrderedRun& run) {
      return run.row->outline.source == key;
    };
    return names.contains(source.name) && std::ranges::any_of(history.order().runs, is_from);
  });
}

}  // namespace

Catalog::Catalog(store::Store& store, StoredFindings& findings, Role role)
    : store_(store),
      role_(role),
      last_findings_(store.LastFindingsId()),
      workspace_{store, findings, last_findings_},
      retention_clock_(store) {}

void Catalog::Refresh(const std::shared_ptr<const config::Config>& config, const std::set<std::string>& importing,
                      Time now, const std::stop_token& stop) {
  is_up_to_date_ = is_rebuilding_ = false;
  if (config != wanted_.config) Configure(config);
  if (!wanted_.triage || wanted_.triage->writes != store_.triage_writes()) {
    shown_.triage = wanted_.triage = std::make_shared<const Triage>(store_.LoadTriage());
    ++revision_;
  }
  const std::int64_t last_file = store_.LastVersion();
  if (const std::int64_t writes = store_.source_writes(); writes != unread_as_of_) {
    unread_ = runs::UnreadFiles(config->sources, store_);
    unread_as_of_ = writes;
    origin_.unread_files = unread_.fingerprint();
  }
  PlaceChangedFiles(now);
  const BranchRuns branch_runs = UpdateBranchRuns(branch_runs_, *config, store_, now, stop);
  if (std::exchange(branch_runs_, branch_runs) != branch_runs) ++revision_;
  Analyse(importing, now, stop);
  if (std::exchange(last_file_, last_file) < last_file) ++revision_;
}

void Catalog::Configure(const std::shared_ptr<const config::Config>& config) {
  // What the streams show would miss the drops of a source that is new or has changed.
  if (!wanted_.config || wanted_.config->sources != config->sources) has_rows_ = false;
  KnownIssueStarts starts =
      NoteKnownIssues(config->analysis, role_ == Role::kDaemon ? GoneIssues::kForget : GoneIssues::kKeep, store_);
  origin_ = OriginOf(*config);
  unread_ = {};
  unread_as_of_.reset();
  wanted_ = {config, origin_.settings, std::move(starts), wanted_.triage};
}

void Catalog::PlaceChangedFiles(Time now) {
  const runs::Sources sources = wanted_.config->sources;
  std::optional<Placed> placed = BringRunsUpToDate(store_, origin_, sources, unread_, now);
  if (has_rows_ && !placed) return;

  store::RunsByStream changed;
  if (std::exchange(has_rows_, false) && !placed->all) {
    for (auto& [stream, row] : placed->runs) changed[stream].emplace(row.number, std::move(row));
  } else {
    placed.reset();
    changed = store_.TrackedRuns();
    streams_.clear();
    shown_ = wanted_;
  }
  for (auto& [id, rows] : changed)
    streams_.try_emplace(id, id, workspace_).first->second.Change(std::move(rows), sources, now);
  has_rows_ = true;
  retention_clock_.NoteNewFiles();
  ++revision_;
}

void Catalog::Analyse(const std::set<std::string>& importing, Time now, const std::stop_token& stop) {
  enum class Progress { kImporting, kPaused, kDone };
  const runs::Sources sources = wanted_.config->sources;
  const Time cutoff = role_ == Role::kDaemon ? retention_clock_.Cutoff(wanted_.config->retention, now) : Time::min();
  Pause pause{.stop = stop};
  if (role_ == Role::kDaemon) pause.at = std::chrono::steady_clock::now() + kStep;

  std::vector<std::pair<StreamHistory*, Progress>> work;
  for (auto& [id, history] : streams_) {
    const bool is_importing = HasRunFrom(importing, history, sources);
    if (!is_importing) expired_files_ += history.ExpireLateRuns(cutoff, sources, now);
    work.emplace_back(&history, is_importing ? Progress::kImporting : Progress::kDone);
  }
  std::vector<std::size_t> behind;
  for (std::size_t index = 0; index < work.size(); ++index) {
    if (work[index].second == Progress::kDone && !work[index].first->IsAnalysed(wanted_)) behind.push_back(index);
  }
  process::InParallel(behind.size(), [&](std::size_t index) {
    auto& [history, progress] = work[behind[index]];
    if (!history->Analyse(wanted_, pause)) progress = Progress::kPaused;
  });
  if (stop.stop_requested()) return;

  bool has_pause = std::ranges::any_of(work, [](const auto& it) { return it.second == Progress::kPaused; });
  if (!has_pause && std::exchange(shown_, wanted_).config != wanted_.config) ++revision_;
  for (auto& [history, progress] : work) {
    const bool is_ready = progress == Progress::kDone && shown_.config == wanted_.config;
    if (is_ready) expired_files_ += history->Expire(cutoff, wanted_, now);
    // Expiry can change the order of the runs that stay.
    if (is_ready && history->Analyse(wanted_, {.stop = stop})) {
      revision_ += history->ShowAll(sources) ? 1 : 0;
    } else {
      revision_ +=
          (progress == Progress::kImporting ? history->ShowAsPending(shown_) : history->ShowNewRuns(shown_)) ? 1 : 0;
    }
  }
  is_rebuilding_ = has_pause;
  is_up_to_date_ =
      !stop.stop_requested() && std::ranges::all_of(work, [](const auto& it) { return it.second == Progress::kDone; });
}

}  // namespace tcid::history
