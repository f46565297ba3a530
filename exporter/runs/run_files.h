#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "results/file_version.h"
#include "results/run.h"
#include "results/stream_id.h"
#include "sources/placement.h"

namespace tcid::runs {

using Sources = std::span<const config::Source>;

// An upload of verdicts can join a run of any source. Its `run` is then this, followed by the run's name in the store.
inline constexpr std::string_view kRunByName = "stored:";

// A stored file in its place. It points into the configuration, which must outlive it.
struct RunFile {
  std::shared_ptr<const FileVersion> version;
  const config::Source* source = nullptr;
  sources::Placement place;
  SuiteSize part;  // The part of the file that belongs to this run, under the suite's name in the file.

  bool IsForgotten() const;
  // Bisection's verdicts come hours after their run, and hold no results. They make no run and date none.
  bool HoldsVerdicts() const { return version->header.format == Format::kVerdicts; }
  // Its modification time, or when it arrived if that is before 1990, a little ahead, or after `latest_possible`.
  Time Written(Time latest_possible) const;
  Time Written() const { return Written(version->arrived + kDay); }
};

// The files that make one run.
struct RunFiles {
  std::vector<RunFile> files;  // Never empty. A later file overrides an earlier one where both report on one job.
  std::vector<Gap> gaps;
  std::vector<StatedPlacePtr> unread;  // The files that were stated to be part of it, and could not be read.

  const sources::Placement& place() const { return files.front().place; }
  const config::Source& source() const { return *files.front().source; }
  bool Has(Format format) const;
  bool HasCases() const;  // Some file is JUnit or the like.

  // The shards that the files' paths name.
  std::set<std::string> ShardsIn() const;
  // From the source's `shards`, or else a path with "2-of-4". 0 if neither says.
  int ShardsDeclared() const;

  // From what its source states. Empty if no file states it.
  std::optional<Time> StatedTime() const;
  std::string StatedText(std::string StatedPlace::*field) const;
  std::set<std::string> Jobs() const;  // That its source states.
  std::string Commit() const;          // That is stated, or that its folder is named by. May be empty.
};

// Null if no source has this key in the store.
const config::Source* FindSource(Sources sources, const std::string& key);

// Each file by its own path or upload. Files of other sources, and those that their source leaves out, get no place.
std::vector<RunFile> InTheirPlaces(const FileVersions& versions, Sources sources);

// The files of the run called `name`, out of the versions that the store lists for it. Empty if none is left.
std::optional<RunFiles> FilesOfRun(const StreamId& stream, const std::string& name, const FileVersions& versions,
                                   Sources sources);

// The name of the folder directly below the file's date folder, if that is a hash. It may be a commit's run, or one
// job's output.
std::string_view HashBelowDate(const RunFile& file);

// Whether a clock that is only a little wrong explains that `time` lies after `now`.
inline bool IsALittleAhead(Time time, Time now) { return time > now + std::chrono::minutes(5) && time <= now + kDay; }

}  // namespace tcid::runs
