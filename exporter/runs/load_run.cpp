#include "runs/load_run.h"

#include "runs/merge/merge.h"

namespace tcid::runs {

RunFiles LoadFiles(const StreamId& stream, const RunRow& run, Sources sources, store::Store& store) {
  std::optional<RunFiles> files = FilesOfRun(stream, run.name, store.FilesOfRun(run.number), sources);
  if (!files) throw store::StoreError("a run was removed while it was being read");
  files->gaps = run.outline.gaps;
  return std::move(*files);
}

Run MergeFiles(const StreamId& stream, const RunFiles& files, const config::Analysis& settings, store::Store& store,
               JunitNames& names) {
  std::vector<RunPart> parts;
  parts.reserve(files.files.size());
  for (const RunFile& file : files.files) {
    parts.push_back({.report = store.LoadReport(file.version->id),
                     .path = file.version->path,
                     .suite = file.part.suite,
                     .place = file.place,
                     .model_pattern = file.source->model_pattern,
                     .duplicates = file.source->duplicates});
  }
  Run run = Merge(std::move(parts), settings.junit_properties, store.texts(), names);
  run.hardware = stream.hardware;
  run.suite = stream.suite;
  run.gaps = files.gaps;
  if (!files.place().commit.empty()) run.info.emplace("commit", files.place().commit);
  if (std::string commit = files.StatedText(&StatedPlace::commit); !commit.empty())
    run.info["commit"] = std::move(commit);
  if (std::string link = files.StatedText(&StatedPlace::job_url); !link.empty()) run.job_url = std::move(link);
  return run;
}

Run LoadRun(const StreamId& stream, const OrderedRun& run, const config::Config& config, store::Store& store,
            JunitNames& names) {
  const RunRow& row = *run.row;
  Run merged = MergeFiles(stream, LoadFiles(stream, row, config.sources, store), config.analysis, store, names);
  merged.number = row.number;
  merged.files = row.outline.files;
  merged.arrived_live = row.outline.arrived_live;
  merged.id = run.Label();
  merged.time = run.when.time;
  if (run.is_commit) merged.info.emplace("commit", merged.id);
  if (row.start.ambiguity) merged.ambiguities.push_back(*row.start.ambiguity);
  return merged;
}

}  // namespace tcid::runs
