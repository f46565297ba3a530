#pragma once

// Keeps the store's runs in step with its files. The daemon, one-shot commands and pull requests all go through here.

#include <cstdint>
#include <vector>

#include "runs/gaps.h"
#include "runs/run_files.h"
#include "store/run_writer.h"

namespace tcid::runs {

struct FileChanges {
  std::vector<std::int64_t> files;  // The versions that were added, altered or removed.
  bool unread_files_changed = false;
};

// Puts each changed file in its runs, and works out the outlines of the runs that this touches. Returns those of
// tracked branches as they now are. One that has lost its files has an empty outline.
std::vector<store::StreamRun> PlaceFiles(const FileChanges& changes, Sources sources, const UnreadFiles& unread,
                                         Time now, store::RunWriter& writer);

}  // namespace tcid::runs
