#include "runs/merge.h"

#include <algorithm>
#include <tuple>

#include "runs/junit_tests.h"
#include "runs/run_info.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

// What the transformers files say about one model.
struct ModelJobs {
  std::map<GpuMode, Job> summaries;  // From results files: one, unless a pattern gives each a GPU mode.
  std::map<GpuMode, Job> details;    // From collated reports and report folders.
};

void CollectJobs(RunPart& part, std::map<std::string, ModelJobs>& models) {
  std::vector<Job>& jobs = part.report.jobs;
  std::erase_if(jobs, [&part](const Job& job) { return job.suite != part.suite; });
  for (Job& job : jobs) {
    ModelJobs& model = models[!part.model.empty() && jobs.size() == 1 ? part.model : job.model];
    if (part.report.header.format == Format::kResults) {
      model.summaries[part.mode] = std::move(job);
      continue;
    }
    if (part.mode != GpuMode::kUnknown) job.mode = part.mode;
    for (Failure& failure : job.failures) failure.mode = job.mode;
    model.details[job.mode] = std::move(job);
  }
}

void AddDetail(Job job, ModelResult& model) {
  model.ending = std::max(model.ending, job.ending);
  model.counts += job.counts;
  if (job.ending != JobEnding::kFinished) return;
  if (job.mode != GpuMode::kUnknown) model.by_mode[job.mode] = job.counts;
  if (job.seconds) model.seconds = model.seconds.value_or(0) + *job.seconds;
  std::ranges::move(job.failures, std::back_inserter(model.failures));
  if (!model.skips) model.skips.emplace();
  std::ranges::move(job.skips, std::back_inserter(*model.skips));
  model.passes[job.mode] = std::move(job.passes);
}

// The details have the whole ids and the right messages. The summary adds what an early collated report lacks.
void AddSummaryFailures(std::vector<Failure> failures, ModelResult& model) {
  std::map<std::pair<std::string_view, GpuMode>, Failure*> detailed;
  model.failures.reserve(model.failures.size() + failures.size());  // The views and pointers must stay valid.
  for (Failure& failure : model.failures) detailed[{CutId(failure.test), failure.mode}] = &failure;
  for (Failure& failure : failures) {
    auto same = detailed.find({CutId(failure.test), failure.mode});
    if (same == detailed.end()) same = detailed.find({CutId(failure.test), GpuMode::kUnknown});
    if (same == detailed.end()) {
      model.failures.push_back(std::move(failure));
    } else if (same->second->message.empty()) {
      same->second->message = std::move(failure.message);
    }
  }
}

Job SumOf(std::map<GpuMode, Job>&& summaries) {
  Job sum;
  for (auto& [given_mode, job] : summaries) {
    sum.ending = std::max(sum.ending, job.ending);
    sum.counts += job.counts;
    if (job.seconds) sum.seconds = sum.seconds.value_or(0) + *job.seconds;
    std::ranges::move(job.failures, std::back_inserter(sum.failures));
    for (const GpuMode mode : kGpuModes) {
      sum.by_mode[mode] += job.by_mode[mode];
      if (!job.links[mode].empty()) sum.links[mode] = std::move(job.links[mode]);
    }
  }
  return sum;
}

void AddSummary(Job summary, ModelResult& model) {
  model.ending = std::max(model.ending, summary.ending);
  // The results file loses a lone error, which the details have.
  const std::optional<int> errors = std::max(summary.counts[Status::kError], model.counts[Status::kError]);
  for (const Status status : kStatuses) {
    if (const auto count = status == Status::kError ? errors : summary.counts[status]) model.counts.Set(status, *count);
  }
  for (const GpuMode mode : kGpuModes) {
    if (const auto failed = summary.by_mode[mode][Status::kFailed]) model.by_mode[mode].Set(Status::kFailed, *failed);
  }
  if (summary.seconds) model.seconds = summary.seconds;
  model.links = std::move(summary.links);
  AddSummaryFailures(std::move(summary.failures), model);
}

// A test that fails and then breaks in teardown stays a failure, and ids that were cut alike become one.
void SortFailures(std::vector<Failure>& failures) {
  std::ranges::stable_sort(failures, {}, [](const Failure& f) { return std::tie(f.test, f.mode, f.status); });
  const auto same = [](const Failure& a, const Failure& b) { return a.test == b.test && a.mode == b.mode; };
  failures.erase(std::unique(failures.begin(), failures.end(), same), failures.end());
}

}  // namespace

Run Merge(std::vector<RunPart> parts, const std::vector<std::string>& junit_properties) {
  // A report folder is the collated report's own input, and has more in it.
  std::ranges::stable_sort(parts, {}, [](const RunPart& part) { return part.report.header.format; });
  Run run{.info = RunInfo(parts, junit_properties), .job_url = JobUrl(parts)};

  std::map<std::string, ModelJobs> jobs;
  for (RunPart& part : parts) {
    run.suspect_files += part.report.suspect ? 1 : 0;
    CollectJobs(part, jobs);
  }
  run.ids = jobs.empty() ? TestIdForm::kWhole : TestIdForm::kMayBeCut;
  std::map<std::string, ModelResult> models;
  for (auto& [name, of_model] : jobs) {
    ModelResult& model = models[name];
    for (auto& [mode, job] : of_model.details) AddDetail(std::move(job), model);
    if (!of_model.summaries.empty()) AddSummary(SumOf(std::move(of_model.summaries)), model);
    // These files have pytest's own ids, in which every test has a "::".
    for (Failure& failure : model.failures) failure.is_module = !text::Contains(failure.test, "::");
  }
  AddJunitTests(parts, models);

  for (auto& [name, model] : models) {
    model.name = name;
    SortFailures(model.failures);
    run.models.push_back(std::move(model));
  }
  return run;
}

}  // namespace tcid::runs
