#pragma once

#include <string>
#include <vector>

#include "config/config.h"
#include "ingest/file_reader.h"
#include "ingest/upload/spool.h"

namespace tcid::ingest {

// What tells an upload from the source's others: "hardware=cpu/run=42/shard=2/attempt=1/junit.xml".
std::string PathOfUpload(const StatedPlace& upload);

// Parses one file, or each result file of one archive. There is at least one arrival with results. One with a problem
// is a member in a format that is not read. Any other bad member fails the whole archive.
// Thread-safe: calls take turns, which bounds their memory.
Result<std::vector<Arrival>> ReadUpload(Spool& body, const StatedPlace& upload, const config::Source& source,
                                        const config::Limits& limits, text::Texts& texts);

}  // namespace tcid::ingest
