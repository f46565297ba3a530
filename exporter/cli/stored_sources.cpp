#include "cli/stored_sources.h"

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

}  // namespace tcid::cli
