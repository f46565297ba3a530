#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <string>

#include "config/config.h"
#include "results/result.h"
#include "sources/source.h"

namespace tcid::sources {

// The files of a --make-reports folder that are read.
inline constexpr const char* kSummaryFile = "summary_short.txt";
inline constexpr const char* kStatsFile = "stats.txt";

// The fault of the last system call.
Error SystemFault();

// Adds a file's stamp, size and time to `entry`, or the reason why it will not be read.
void Describe(const struct stat& status, const config::Limits& limits, Entry& entry);

// Never blocks on a FIFO or a device.
Result<std::string> ReadFile(const std::filesystem::path& path, const config::Limits& limits);

}  // namespace tcid::sources
