#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/config.h"
#include "sources/source.h"

namespace tcid::sources {

// Uploads go straight into the store, so this source lists nothing. It is down while its token file cannot be used.
std::unique_ptr<Source> OpenUpload(const config::Upload& upload);

// The tokens in the file as it is now, one a line, and at least one. An error never quotes what was read.
Result<std::vector<std::string>> ReadTokens(const std::filesystem::path& file);

}  // namespace tcid::sources
