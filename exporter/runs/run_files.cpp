#include "runs/run_files.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "sources/path_names.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

void MoveIntoCommitFolder(RunFile& file) {
  sources::Placement& place = file.place;
  place.run_id = HashBelowDate(file);
  place.commit = sources::CommitIn(place.run_id);
  place.folder += "/" + place.run_id;
  place.job.erase(0, place.run_id.size() + 1);
  place.numbers.clear();
}

// A path has several versions in a run folder if it was a loose file under earlier settings. The last one counts.
void DropOverwritten(std::vector<RunFile>& files) {
  std::map<std::pair<const config::Source*, std::string>, std::int64_t> last;
  for (const RunFile& file : files) last[{file.source, file.version->path}] = file.version->id;
  std::erase_if(files, [&last](const RunFile& file) {
    return last.at({file.source, file.version->path}) != file.version->id && !file.IsForgotten();
  });
}

}  // namespace

Time RunFile::Written(Time latest_possible) const {
  const Time modified = version->modified;
  const bool is_possible = modified >= kEarliestPossibleTime && modified <= latest_possible;
  return is_possible && !IsALittleAhead(modified, version->arrived) ? modified : version->arrived;
}

bool RunFile::IsForgotten() const { return std::ranges::count(version->forgotten, part.suite) > 0; }

bool RunFiles::Has(Format format) const {
  return std::ranges::any_of(files, [format](const RunFile& file) { return file.version->header.format == format; });
}

bool RunFiles::HasCases() const {
  return std::ranges::any_of(files, [](const RunFile& file) { return tcid::HasCases(file.version->header.format); });
}

std::set<std::string> RunFiles::ShardsIn() const {
  std::set<std::string> shards;
  for (const RunFile& file : files) {
    if (!file.place.shard.empty()) shards.insert(file.place.shard);
  }
  return shards;
}

int RunFiles::ShardsDeclared() const {
  int declared = 0;
  for (const RunFile& file : files) {
    declared = std::max(declared, file.source->shards > 0 ? file.source->shards : file.place.shards);
  }
  return declared;
}

std::optional<Time> RunFiles::StatedTime() const {
  std::optional<Time> earliest;
  for (const RunFile& file : files) {
    const std::optional<Time> stated = file.place.stated ? file.place.stated->time : std::nullopt;
    if (stated && (!earliest || stated < earliest)) earliest = stated;
  }
  return earliest;
}

// Files may disagree. The choice must not depend on which came first.
std::string RunFiles::StatedText(std::string StatedPlace::*field) const {
  const auto rank = [](const RunFile* file) {
    return std::pair(-file->place.attempt, std::string_view(file->place.job));
  };
  const RunFile* best = nullptr;
  for (const RunFile& file : files) {
    if (!file.place.stated || (*file.place.stated.*field).empty()) continue;
    if (best == nullptr || rank(&file) < rank(best)) best = &file;
  }
  return best == nullptr ? "" : *best->place.stated.*field;
}

std::set<std::string> RunFiles::Jobs() const {
  std::set<std::string> jobs;
  for (const RunFile& file : files) {
    if (file.place.stated && !file.HoldsVerdicts()) jobs.insert(file.place.stated->job);
  }
  return jobs;
}

std::string RunFiles::Commit() const {
  const std::string stated = StatedText(&StatedPlace::commit);
  return stated.empty() ? place().commit : stated;
}

const config::Source* FindSource(Sources sources, const std::string& key) {
  const auto source = std::ranges::find(sources, key, &config::Source::StoreKey);
  return source == sources.end() ? nullptr : &*source;
}

std::vector<RunFile> InTheirPlaces(const FileVersions& versions, Sources sources) {
  std::vector<RunFile> files;
  for (const auto& file : versions) {
    const config::Source* source = FindSource(sources, file->source);
    if (source == nullptr || (file->header.format == Format::kCollated && !source->collated)) continue;
    auto place = sources::Place(file->path, file->stated, *source);
    if (!place) continue;
    RunFile& placed = files.emplace_back(RunFile{file, source, std::move(*place)});
    if (placed.HoldsVerdicts() && file->stated && file->stated->run.starts_with(kRunByName))
      placed.place.folder = file->stated->run.substr(kRunByName.size());
  }
  return files;
}

std::string_view HashBelowDate(const RunFile& file) {
  const sources::Placement& place = file.place;
  if (!place.date || place.folder.empty() || file.source->pattern || !text::Contains(place.job, "/")) return {};
  const std::string_view folder = text::Before(place.job, "/");
  return sources::CommitIn(folder).empty() ? std::string_view() : folder;
}

std::optional<RunFiles> FilesOfRun(const StreamId& stream, const std::string& name, const FileVersions& versions,
                                   Sources sources) {
  RunFiles run;
  for (RunFile& file : InTheirPlaces(versions, sources)) {
    if (file.place.folder != name && !HashBelowDate(file).empty()) MoveIntoCommitFolder(file);
    const ReportHeader& header = file.version->header;
    for (const SuiteSize& part : header.suites) {
      if (file.place.SuiteOf(header, part) == stream.suite) run.files.emplace_back(file).part = part;
    }
  }
  if (run.files.empty()) return std::nullopt;
  std::ranges::sort(run.files, {}, [](const RunFile& file) {
    return std::make_tuple(file.HoldsVerdicts(), file.Written(), std::cref(file.version->path),
                           std::cref(file.version->source), file.version->id, std::cref(file.part.suite));
  });
  if (!run.place().folder.empty()) DropOverwritten(run.files);
  // A run folder is forgotten with whatever lands in it later. Loose files are forgotten one by one, since a new one
  // joins the present run whichever that is. So are uploads, since the sender of a new one is told that it is kept.
  const bool is_uploaded = run.place().stated && !run.place().stated->run_is_whole;
  if ((run.place().folder.empty() || is_uploaded) && !std::ranges::all_of(run.files, &RunFile::IsForgotten)) {
    std::erase_if(run.files, std::mem_fn(&RunFile::IsForgotten));
  }
  return run;
}

}  // namespace tcid::runs
