#include "runs/merge/merge.h"

#include <algorithm>
#include <tuple>

#include "runs/merge/junit_tests.h"
#include "runs/merge/run_info.h"
#include "runs/merge/transformers_jobs.h"

namespace tcid::runs {
namespace {

// In the transformers files one test can have several rows. One that fails and then breaks in teardown stays a
// failure, and ids that were cut alike become one.
void KeepEachTestOnce(std::vector<TestResult>& results) {
  const auto order = [](const TestResult& it) {
    return std::tuple(it.test, !IsFailing(it.outcome), it.outcome, !it.flaky);
  };
  if (!std::ranges::is_sorted(results, {}, order)) std::ranges::stable_sort(results, {}, order);
  const auto same = [](const TestResult& a, const TestResult& b) { return a.test == b.test; };
  results.erase(std::unique(results.begin(), results.end(), same), results.end());
}

void AddEmptySuites(const Report& report, std::set<std::string>& names) {
  if (report.header.format != Format::kJunit) return;
  std::vector<bool> is_used(report.junit_suites.size());
  for (const Record& record : report.records) is_used.at(record.group) = true;
  for (std::size_t index = 1; index < is_used.size(); ++index) is_used.at(report.junit_suites[index].parent) = true;
  for (std::size_t index = 0; index < is_used.size(); ++index) {
    if (!is_used[index] && !report.junit_suites[index].name.empty()) names.insert(report.junit_suites[index].name);
  }
}

// The transformers CI files a job that is one model under another name, so such a test is looked for in every model.
void AddVerdicts(const std::vector<RunPart>& parts, text::Texts& texts, std::map<std::string, ModelResult>& models) {
  std::map<std::string_view, const Verdict*> of_unknown_models;
  for (const RunPart& part : parts) {
    for (const BisectedTest& bisected : part.report.bisected) {
      if (const auto model = models.find(bisected.model); model != models.end()) {
        Verdict& verdict = model->second.verdicts[bisected.test];
        if (!verdict.SaysMoreThan(bisected.verdict)) verdict = bisected.verdict;
      } else {
        of_unknown_models[bisected.test] = &bisected.verdict;
      }
    }
  }
  if (of_unknown_models.empty()) return;
  for (auto& [name, model] : models) {
    for (const TestResult& result : model.results) {
      if (!IsFailing(result.outcome)) continue;
      const auto found = of_unknown_models.find(CutId(texts.Get(result.test.name)));
      if (found != of_unknown_models.end()) model.verdicts.emplace(found->first, *found->second);
    }
  }
}

}  // namespace

Run Merge(std::vector<RunPart> parts, const std::vector<std::string>& junit_properties, text::Texts& texts,
          JunitNames& names) {
  // Later parts win. A report folder comes after the collated report, which is made from it and has less in it.
  std::ranges::stable_sort(parts, {},
                           [](const RunPart& part) { return std::tie(part.place.attempt, part.report.header.format); });
  Run run{.info = RunInfo(parts, junit_properties), .job_url = JobUrl(parts)};
  for (const RunPart& part : parts) {
    run.suspect_files += part.report.suspect ? 1 : 0;
    if (&part != parts.data() && part.place.attempt != (&part - 1)->place.attempt) ++run.attempts;
    AddEmptySuites(part.report, run.empty_suites);
  }

  std::map<std::string, ModelResult> models;
  run.notes = AddTransformersJobs(parts, texts, models);
  run.ids = models.empty() ? TestIdForm::kWhole : TestIdForm::kMayBeCut;
  AddJunitTests(parts, texts, names, models, run);
  AddVerdicts(parts, texts, models);
  run.models.reserve(models.size());
  for (auto& [name, model] : models) {
    model.name = name;
    KeepEachTestOnce(model.results);
    run.models.push_back(std::move(model));
  }
  return run;
}

}  // namespace tcid::runs
