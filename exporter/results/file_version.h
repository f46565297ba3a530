#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "results/report.h"
#include "results/stated_place.h"
#include "results/test_sample.h"
#include "results/time.h"

namespace tcid {

// One content that a path has had, as the store lists it.
struct FileVersion {
  std::int64_t id = 0;  // Grows with arrival, and is never used twice.
  std::string source;
  std::string path;
  std::uint64_t hash = 0;
  Time modified;  // A correction keeps the time of the file that it corrects.
  Time arrived;
  bool backfilled = false;      // Came with its source's first import, or through a one-shot command.
  bool named_directly = false;  // Its source is this one file.
  bool is_rewrite = false;      // Its path has had other content before.
  ReportHeader header;
  TestSample tests;
  std::string branch;                  // What a property in the file says. May be empty.
  std::vector<std::string> forgotten;  // The suites of its header that no longer count.
  StatedPlacePtr stated;
};

using FileVersions = std::vector<std::shared_ptr<const FileVersion>>;

}  // namespace tcid
