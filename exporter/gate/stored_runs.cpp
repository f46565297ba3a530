#include "gate/stored_runs.h"

#include "runs/gaps.h"
#include "runs/load_run.h"

namespace tcid::gate {

std::vector<UntrackedStream> UntrackedStreamsOf(const history::Timeline& timeline, const std::string& branch) {
  if (timeline.store == nullptr || branch.empty()) return {};
  store::Store& store = *timeline.store;
  const runs::Sources sources = timeline.config->sources;
  store::RunsByStream stored = store.UntrackedRuns(branch);
  if (stored.empty()) return {};
  const runs::UnreadFiles unread(sources, store);
  std::vector<UntrackedStream> streams;
  streams.reserve(stored.size());
  for (auto& [id, rows] : stored) {
    // The store may have been placed under a configuration that is newer than the timeline's.
    std::erase_if(rows,
                  [sources](const auto& it) { return runs::FindSource(sources, it.second.outline.source) == nullptr; });
    UntrackedStream& stream = streams.emplace_back(UntrackedStream{id, std::move(rows)});
    stream.order = runs::OrderRuns(stream.rows, sources, Now());
    if (stream.order.runs.empty()) {
      streams.pop_back();
    } else {
      stream.unread_newer = unread.NewerThan(stream.order.runs.back(), id, store);
    }
  }
  return streams;
}

JudgedRun JudgeStoredRun(const history::Timeline& timeline, const StreamId& stream, const runs::OrderedRun& run,
                         BaselineQuery query, Extent extent) {
  store::Store& store = *timeline.store;
  const auto keep_texts = store.KeepTexts();
  const runs::RunFiles files = runs::LoadFiles(stream, *run.row, timeline.config->sources, store);
  query.stream.hardware = stream.hardware;
  query.stream.suite = stream.suite;
  query.suite_was_chosen = true;
  if (query.stream.branch.empty()) query.stream.branch = files.StatedText(&StatedPlace::base_branch);
  if (query.base.empty()) query.base = files.StatedText(&StatedPlace::base_commit);
  query.not_after = std::max(run.when.time, run.row->outline.last_arrival);
  runs::JunitNames names;
  const Run merged = runs::LoadRun(stream, run, *timeline.config, store, names);
  return {{run.when.time, files.place().commit, run.Label()},
          Judge(merged, store.texts(), LoadBaseline(timeline, query), extent)};
}

}  // namespace tcid::gate
