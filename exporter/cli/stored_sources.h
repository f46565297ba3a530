#pragma once

#include <span>
#include <vector>

#include "config/config.h"
#include "store/store.h"

namespace tcid::cli {

// Ties each source to its history in the store, and logs a warning for any history that is left without a source.
// With no sources, takes those that the store remembers. Writes nothing. May throw StoreError.
void MatchStoredSources(store::Store& store, std::vector<config::Source>& sources);

// The first of the matched `sources` that reads from a place which the store's history has never come from. Null if
// there is none, or if the store has no history yet.
const config::Source* FindStraySource(store::Store& store, std::span<const config::Source> sources);

}  // namespace tcid::cli
