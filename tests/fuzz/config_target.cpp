#include <set>
#include <string>

#include "config/load.h"
#include "invariants.h"
#include "targets.h"

namespace tcid::fuzz {

// Only parses: no source that the input names is opened.
void Config(std::string_view input) {
  const Result<config::Config> config = config::Parse(std::string(input), {.file = "/made-up/exporter.yml"});
  if (!config) {
    Require(!config.error().message.empty(), "a refusal has a reason");
    return;
  }
  std::set<std::string> names;
  for (const config::Source& source : config->sources) {
    RequireUtf8(source.name, "a source's name");
    RequireUtf8(source.hardware, "a hardware's name");
    Require(!source.name.empty() && names.insert(source.name).second, "each source has a name of its own");
    Require(source.hub.has_value() == source.path.empty(), "a source is a folder or a dataset");
    Require(source.scan_interval > Duration::zero(), "scans have a pause between them");
    Require(source.wait >= Duration::zero() && source.grace >= Duration::zero(), "no duration is negative");
    Require(!source.hub || (source.hub->days > 0 && source.hub->timeout > Duration::zero()), "a Hub can be read");
  }
  for (const std::string& model : config->analysis.important_models) RequireUtf8(model, "an important model");
  for (const auto& [name, value] : config->history.labels) {
    RequireUtf8(name, "a history label");
    RequireUtf8(value, "the value of a history label");
  }
  RequireUtf8(config->grafana_url, "grafana_url");

  const config::Thresholds& thresholds = config->analysis.thresholds;
  for (const double share :
       {thresholds.jump_ratio, thresholds.mass_failure_share, thresholds.short_share, thresholds.skip_jump_share}) {
    Require(share >= 0 && share <= 1, "a share lies between 0 and 1");
  }
  Require(thresholds.baseline_runs > 0, "a baseline has runs");
  Require(config->scanning.limits.file_size > 0 && config->scanning.limits.files_per_scan > 0, "limits are positive");
  Require(config->retention >= Duration::zero(), "retention is not negative");
}

}  // namespace tcid::fuzz
