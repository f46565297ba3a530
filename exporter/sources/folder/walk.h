#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "config/config.h"
#include "sources/folder/folder_reader.h"
#include "sources/folder/inotify_watcher.h"
#include "sources/source.h"

namespace tcid::sources {

// Lists the drops in and below `base / start`, with paths relative to `base`, and has `watcher` watch every folder.
// Symbolic links are followed, but nothing is listed twice: a link such as `latest` yields to the real name.
Result<Listing> WalkFolder(const std::filesystem::path& base, const std::string& start, const config::Source& source,
                           const config::Limits& limits, FolderReader& reader, InotifyWatcher& watcher,
                           const std::stop_token& stop);

}  // namespace tcid::sources
