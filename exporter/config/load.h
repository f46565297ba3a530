#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.h"
#include "results/result.h"

namespace tcid::config {

// What the command line says about the configuration.
struct Flags {
  std::filesystem::path file;        // May be empty.
  std::vector<std::string> sources;  // Each HARDWARE=PATH. They follow the file's sources.
  std::string instance;
  std::string external_url;
};

// Reads the file, if there is one, and applies the flags. Touches no source.
// An error names the file and the line, or the flag.
Result<Config> Load(const Flags& flags);

// The same, with the file's bytes given.
Result<Config> Parse(std::string yaml, const Flags& flags);

}  // namespace tcid::config
