#include "runs/outline.h"

#include <algorithm>

#include "sources/path_names.h"
#include "text/dates.h"
#include "text/hasher.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

std::uint64_t HashOfInputs(const RunFiles& run) {
  text::Hasher hasher;
  hasher.Add(run.place().commit, run.StatedText(&StatedPlace::commit), run.StatedText(&StatedPlace::job_url));
  for (const Gap& gap : run.gaps) hasher.Add(gap.words);
  for (const RunFile& file : run.files) {
    const sources::Placement& place = file.place;
    hasher.Add(file.version->hash, file.version->header.parser_version, file.version->path, file.part.suite);
    hasher.Add(place.model, place.mode, place.attempt, place.shard, place.job, file.source->model_pattern,
               file.source->duplicates);
  }
  return hasher.hash();
}

// The attempts of one file count once, or a run would seem small after one that was run again.
int CountFiles(const RunFiles& run) {
  std::map<std::pair<const config::Source*, std::string>, std::map<std::pair<int, int>, std::set<std::string_view>>>
      by_job_and_attempt;
  for (const RunFile& file : run.files) {
    if (file.HoldsVerdicts() && !by_job_and_attempt.empty()) continue;
    const sources::Attempt within = sources::SplitOffAttempt(file.place.job);
    std::string_view job = within.rest;
    text::ConsumeSuffix(job, ".xml");  // `confirm` writes the attempts of go.json as go.json.xml.
    by_job_and_attempt[{file.source, std::string(job)}][{file.place.attempt, within.number}].insert(file.version->path);
  }
  std::size_t files = 0;
  for (const auto& [job, attempts] : by_job_and_attempt) {
    files += std::ranges::max_element(attempts, {}, [](const auto& it) { return it.second.size(); })->second.size();
  }
  return static_cast<int>(files);
}

void NoteFolderName(const RunFiles& run, RunOutline& outline) {
  const sources::Placement& place = run.place();
  const std::string_view name = place.run_id;
  const std::string_view parent = std::string_view(place.folder).substr(0, place.folder.size() - name.size());
  outline.is_commit = !place.stated && !place.commit.empty() && place.commit == name;
  if (!place.stated && (outline.is_commit || text::ParseNumber<std::uint64_t>(name))) {
    outline.shape = text::HashOf(parent, name.size());
  }
  if (place.numbers.empty() || outline.when.evidence == RunTime::Evidence::kStated) return;
  // main/build-8 and main/build-9 are numbered alike, with or without a commit after the number. pr-7/build-9 is not,
  // and nor is another source's build.
  const std::string unnumbered = sources::WithoutNumbers(name);
  const bool is_build = sources::IsBuildFolder(name);
  if (place.date && (!is_build || sources::DateIn(name))) return;
  outline.series = text::HashOf(outline.source, place.date ? sources::WithoutNumbers(parent) : parent,
                                unnumbered.substr(0, is_build ? unnumbered.find('#') + 1 : unnumbered.size()));
}

void NoteArrival(const RunFile& file, RunOutline& outline) {
  const FileVersion& version = *file.version;
  outline.first_arrival = std::min(outline.first_arrival, version.arrived);
  outline.last_file = std::max(outline.last_file, version.id);
  outline.arrived_live |= !version.backfilled;
  outline.is_stated_whole |= file.place.stated && file.place.stated->run_is_whole;
  outline.names_branch |= !file.place.branch.empty() || !version.branch.empty() || outline.is_stated_whole;
  outline.is_rerun |= file.place.stated && file.place.attempt > 1;
  if (file.HoldsVerdicts() && outline.last_arrival != Time()) return;
  const bool was_there = version.backfilled && version.modified >= kEarliestPossibleTime;
  outline.last_arrival = std::max(outline.last_arrival, version.arrived);
  outline.last_file_time =
      std::max(outline.last_file_time, was_there ? std::min(version.modified, version.arrived) : version.arrived);
}

HubLevel HubLevelOf(const RunFiles& run, Time time) {
  const sources::Placement& place = run.place();
  if (!place.date || run.HasCases()) return HubLevel::kNeither;
  if (place.folder.ends_with("/runs/" + place.run_id)) return HubLevel::kRuns;
  const bool is_day = place.folder.empty() ? time == *place.date : place.run_id == text::FormatDate(*place.date);
  return is_day && place.numbers.empty() ? HubLevel::kDate : HubLevel::kNeither;
}

// Only collated reports name the GPU and the commit.
void NoteTransformersFiles(const RunFiles& run, RunOutline& outline) {
  PerMode<int> report_folders;
  for (const RunFile& file : run.files) {
    const ReportHeader& header = file.version->header;
    if (outline.gpu_name.empty()) outline.gpu_name = header.gpu_name;
    if (outline.commit.empty()) outline.commit = header.commit;
    if (header.format == Format::kResults) outline.results_file = text::FileName(file.version->path);
    if (header.format == Format::kReportFolder) ++report_folders[header.mode];
    for (const GpuMode mode : kGpuModes) outline.has_mode[mode] |= header.mode == mode || file.place.mode == mode;
    outline.models = std::max({outline.models, file.part.models, report_folders.single, report_folders.multi});
  }
  outline.hub_level = HubLevelOf(run, outline.when.time);
}

}  // namespace

RunOutline OutlineOf(const RunFiles& run, Time now, const IsInAnotherRun& is_in_another_run) {
  static const text::Pattern kLatestFolder("(?i)(?:^|/)(?:latest|current|last|newest)/");
  const sources::Placement& place = run.place();
  const auto is_in_latest_folder = [](const RunFile& file) { return kLatestFolder.IsFoundIn(file.version->path); };
  RunOutline outline{.files = CountFiles(run),
                     .inputs = HashOfInputs(run),
                     .source = run.source().StoreKey(),
                     .label = place.run_id,
                     .left_out = run.files.front().HoldsVerdicts() ? "it has bisect verdicts, but no results" : "",
                     .forgotten = std::ranges::any_of(run.files, &RunFile::IsForgotten),
                     .is_loose = place.folder.empty(),
                     .is_in_latest_folder = place.folder.empty() && std::ranges::all_of(run.files, is_in_latest_folder),
                     .date = place.date,
                     .numbers = place.numbers,
                     .first_file = run.files.front().version->id,
                     .first_arrival = Time::max(),
                     .is_one_named_file = run.files.size() == 1 && run.files.front().version->named_directly,
                     .declares_shards = run.ShardsDeclared() > 0,
                     .gaps = run.gaps};
  for (const RunFile& file : run.files) NoteArrival(file, outline);

  // If a file arrived later than now, the clock has been set back since.
  now = std::max(now, outline.last_arrival);
  outline.when = TimeOfRun(run, now, now + kDay, is_in_another_run, outline.warnings);
  if (!outline.warnings.empty() || outline.when.evidence != RunTime::Evidence::kDate) {
    std::vector<std::string> unused;
    const RunTime claimed = TimeOfRun(run, now, Time::max() - 2 * kDay, is_in_another_run, unused);
    if (claimed.sort_time > now + kDay) outline.if_clock_is_behind = claimed;
  }
  if (outline.is_loose && place.date && !place.time_of_day) outline.label = text::FormatDate(*place.date);
  NoteFolderName(run, outline);
  NoteTransformersFiles(run, outline);
  return outline;
}

}  // namespace tcid::runs
