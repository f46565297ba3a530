#include "history/placed_runs.h"

#include <algorithm>

#include "history/origin.h"
#include "results/sorted.h"
#include "runs/placing.h"

namespace tcid::history {

std::optional<Placed> BringRunsUpToDate(store::Store& store, const store::RunsOrigin& origin, runs::Sources sources,
                                        const runs::UnreadFiles& unread, Time now) {
  const store::RunsOrigin stored = store.OriginOfRuns();
  if (stored == origin && !store.HasChangedFiles()) return std::nullopt;
  Placed placed{.all = stored.code != origin.code || stored.sources != origin.sources};
  store.WriteRuns([&](store::RunWriter& writer) {
    if (stored.code != origin.code) writer.DropAllFindingsAndOutlines();
    std::vector<std::int64_t> files = writer.TakeChangedFiles();
    if (placed.all) std::ranges::copy(writer.AllFiles(), std::back_inserter(files));
    SortUnique(files);
    placed.runs =
        runs::PlaceFiles({std::move(files), stored.unread_files != origin.unread_files}, sources, unread, now, writer);
    writer.SetOrigin(origin);
  });
  return placed;
}

store::RunsByStream AllRunsOf(store::Store& store, const config::Config& config, Time now) {
  const runs::UnreadFiles unread(config.sources, store);
  store::RunsOrigin origin = OriginOf(config);
  origin.settings = store.OriginOfRuns().settings;  // They have no say in which files make a run.
  origin.unread_files = unread.fingerprint();
  BringRunsUpToDate(store, origin, config.sources, unread, now);
  store::RunsByStream streams = store.TrackedRuns();
  for (auto& [stream, rows] : store.UntrackedRuns(std::nullopt)) streams[stream].merge(rows);
  return streams;
}

}  // namespace tcid::history
