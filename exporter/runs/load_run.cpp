#include "runs/load_run.h"

#include "runs/merge.h"

namespace tcid::runs {

Run LoadRun(const StreamId& stream, const PlannedRun& planned, const config::Analysis& settings, store::Store& store) {
  std::vector<RunPart> parts;
  parts.reserve(planned.files.size());
  for (const RunFile& file : planned.files) {
    parts.push_back({.report = store.LoadReport(file.version->id),
                     .path = file.version->path,
                     .suite = file.part.suite,
                     .model = file.place.model,
                     .mode = file.place.mode,
                     .model_pattern = file.source->model_pattern,
                     .duplicates = file.source->duplicates,
                     .attempt = file.place.attempt,
                     .job = file.place.job});
  }
  Run run = Merge(std::move(parts), settings.junit_properties);
  run.hardware = stream.hardware;
  run.suite = stream.suite;
  run.id = planned.id;
  run.time = planned.time;
  run.gaps = planned.gaps;
  if (!planned.place().commit.empty()) run.info.emplace("commit", planned.place().commit);
  return run;
}

}  // namespace tcid::runs
