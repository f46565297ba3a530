#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace tcid {

inline constexpr std::string_view kModelsSuite = "models";
inline constexpr std::string_view kJunitSuite = "tests";

// One job of the transformers daily CI.
struct CiJob {
  std::string_view name;  // As in ci_results_<name>/ and in the names of report folders.
  std::string_view results_file;
  std::string_view suite;
};

inline constexpr std::array<CiJob, 8> kCiJobs{{
    {"run_models_gpu", "model_results.json", kModelsSuite},
    {"run_trainer_and_fsdp_gpu", "trainer_and_fsdp_results.json", "trainer"},
    {"run_quantization_torch_gpu", "quantization_results.json", "quantization"},
    {"run_pipelines_torch_gpu", "torch_pipeline_results.json", "pipelines"},
    {"run_pipelines_tf_gpu", "tf_pipeline_results.json", "tf_pipelines"},
    {"run_examples_gpu", "example_results.json", "examples"},
    {"run_torch_cuda_extensions_gpu", "deepspeed_results.json", "deepspeed"},
    {"run_kernels_gpu", "kernels_results.json", "kernels"},
}};

// The suite that a path names, by its job or by its file. Empty for a path that is not of the transformers CI.
inline std::optional<std::string_view> SuiteInPath(std::string_view path) {
  const auto names = [path](std::string_view part) { return path.find(part) != std::string_view::npos; };
  for (const CiJob& job : kCiJobs) {
    if (names(job.name) || path.ends_with(job.results_file)) return job.suite;
  }
  return names("collated_reports") ? std::optional(kModelsSuite) : std::nullopt;
}

// The suite of the main job, if `suite` is that of one of the jobs that run alongside it.
inline std::optional<std::string_view> MainSuiteOf(std::string_view suite) {
  const bool is_sibling = suite != kModelsSuite && std::ranges::count(kCiJobs, suite, &CiJob::suite) > 0;
  return is_sibling ? std::optional(kModelsSuite) : std::nullopt;
}

}  // namespace tcid
