#pragma once

#include <optional>
#include <string_view>

#include "results/time.h"

namespace tcid::sources {

// Views into a path.
struct RunFolder {
  std::string_view folder;     // From the start of the path.
  std::string_view date_text;  // The folder or folders that have the date. May be empty.
  std::optional<Time> date;
};

// The run folder of a source that has no pattern of its own. Empty for a loose file.
std::optional<RunFolder> FindRunFolder(std::string_view path);

}  // namespace tcid::sources
