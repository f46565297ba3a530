#include "cli/stored_sources.h"

#include <algorithm>

#include "logging/log.h"
#include "store/source_identity.h"

namespace tcid::cli {

void MatchStoredSources(store::Store& store, std::vector<config::Source>& sources) {
  const std::vector<store::KnownSource> known = store.Sources();
  if (sources.empty()) {
    for (const store::KnownSource& each : known) {
      if (each.configured) sources.push_back(each.settings);
    }
    return;
  }
  store::IdentifySources(sources, known);
  for (const std::string& warning : store::DescribeHiddenHistories(sources, known)) logging::Warn("{}", warning);
}

const config::Source* FindStraySource(store::Store& store, std::span<const config::Source> sources) {
  const std::vector<store::KnownSource> known = store.Sources();
  if (std::ranges::none_of(known, &store::KnownSource::configured)) return nullptr;
  const auto stray = std::ranges::find_if(sources, [&known](const config::Source& source) {
    return std::ranges::none_of(known, [&source](const store::KnownSource& it) {
      return it.settings.StoreKey() == source.StoreKey() &&
             (it.location.empty() || it.location == store::LocationOf(source));
    });
  });
  return stray == sources.end() ? nullptr : &*stray;
}

}  // namespace tcid::cli
