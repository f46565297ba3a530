#pragma once

#include <vector>

#include "config/config.h"
#include "store/store.h"

namespace tcid::cli {

// Ties each source to its history in the store, and logs a warning for any history that is left without a source.
// With no sources, takes those that the store remembers. Writes nothing. May throw StoreError.
void MatchStoredSources(store::Store& store, std::vector<config::Source>& sources);

}  // namespace tcid::cli
