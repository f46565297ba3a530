#include "formats/transformers/artifact_name.h"

#include <algorithm>

#include "results/suites.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {

Job JobNamedBy(std::string_view artifact) {
  static const text::Pattern kJobName("^run_([a-z0-9_]+?)_gpu(?:_|$)");
  std::string_view rest = text::Before(artifact, "_postfix_");
  text::ConsumeSuffix(rest, "_test_reports");

  Job job{.suite = std::string(kModelsSuite)};
  if (text::ConsumePrefix(rest, "single-gpu_")) job.mode = GpuMode::kSingle;
  if (text::ConsumePrefix(rest, "multi-gpu_")) job.mode = GpuMode::kMulti;
  if (const auto name = kJobName.Find(rest)) {
    const auto* known = std::ranges::find_if(kCiJobs, [rest](const CiJob& ci) { return rest.starts_with(ci.name); });
    job.suite = known == kCiJobs.end() ? (*name)[1] : known->suite;
    rest.remove_prefix((*name)[0].size());
  }
  // Twice in local runs, whose job is called "models" too.
  for (int i = 0; i < 2; ++i) text::ConsumePrefix(rest, "models_");
  job.model = rest.empty() ? job.suite : rest;
  return job;
}

}  // namespace tcid::formats
