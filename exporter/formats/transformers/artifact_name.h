#pragma once

#include <string_view>

#include "results/report.h"

namespace tcid::formats {

// A job with the suite, model and GPU mode that a report folder's name gives, such as
// "single-gpu_run_models_gpu_models_bert_test_reports". Any other name is taken for a model's.
Job JobNamedBy(std::string_view artifact);

}  // namespace tcid::formats
