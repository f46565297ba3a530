#pragma once

#include <span>
#include <vector>

#include "ingest/file_reader.h"

// The order in which files are imported.
namespace tcid::ingest {

// As far as paths and modification times tell. The files of one run end up next to each other.
void SortNewestFirst(std::vector<Arrival>& arrivals);

// The first few whole runs, to be stored in one transaction.
std::span<Arrival> NextBatch(std::span<Arrival> arrivals, int most_runs);

}  // namespace tcid::ingest
