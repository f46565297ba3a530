#pragma once

#include "config/config.h"
#include "config/yaml_reader.h"

namespace tcid::config {

// The top-level keys that findings depend on.
Analysis ReadAnalysis(const YamlValue& root);
Alerting ReadAlerting(const YamlValue& root);

}  // namespace tcid::config
