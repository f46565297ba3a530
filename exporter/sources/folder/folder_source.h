#pragma once

#include <memory>

#include "config/config.h"
#include "sources/source.h"

namespace tcid::sources {

// A folder, or one file. It need not exist yet.
std::unique_ptr<Source> OpenFolder(const config::Source& source, const config::Scanning& scanning);

}  // namespace tcid::sources
