#include "runs/merge/transformers_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "text/strings.h"

namespace tcid::runs {
namespace {

struct LatestJob {
  const RunPart* part = nullptr;
  Job job;
  std::vector<TestResult> results;
};

using JobsByMode = std::map<GpuMode, LatestJob>;
using CutTest = std::pair<std::string, GpuMode>;

// What the transformers files say about one model.
struct ModelJobs {
  JobsByMode summaries;  // From results files: one, unless a pattern gives each a GPU mode.
  JobsByMode details;    // From collated reports and report folders.
  std::map<CutTest, TestResult> failed_in_earlier_attempts;
};

CutTest CutTestOf(const TestKey& test, text::Texts& texts) {
  return {std::string(CutId(texts.Get(test.name))), test.mode};
}

// By job. These files give no time for a single test.
std::vector<std::vector<TestResult>> ResultsOfJobs(const RunPart& part) {
  const Report& report = part.report;
  std::vector<std::vector<TestResult>> results(report.jobs.size());
  for (const Record& record : report.records) {
    const GpuMode mode = report.header.format == Format::kResults ? record.mode : report.jobs.at(record.group).mode;
    results.at(record.group)
        .push_back({.test = {.name = record.name, .mode = mode},
                    .message = record.message,
                    .outcome = OutcomeOf(record.status)});
  }
  return results;
}

void CollectJobs(RunPart& part, text::Texts& texts, std::map<std::string, ModelJobs>& models,
                 std::set<std::string>& notes) {
  std::vector<Job>& jobs = part.report.jobs;
  if (jobs.empty()) return;
  const bool is_summary = part.report.header.format == Format::kResults;
  for (Job& job : jobs) {
    if (!is_summary && part.place.mode != GpuMode::kUnknown) job.mode = part.place.mode;
  }
  std::vector<std::vector<TestResult>> results = ResultsOfJobs(part);
  std::exchange(part.report.records, {});
  const bool path_names_model = !part.place.model.empty() && std::ranges::count(jobs, part.suite, &Job::suite) == 1;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    Job& job = jobs[index];
    if (job.suite != part.suite) continue;
    ModelJobs& model = models[path_names_model ? part.place.model : job.model];
    LatestJob& latest = is_summary ? model.summaries[part.place.mode] : model.details[job.mode];
    if (latest.part != nullptr && latest.part != &part) {
      notes.insert(fmt::format("{} replaces {} for the jobs that both have.", part.path, latest.part->path));
    }
    if (latest.part != nullptr && latest.part->place.attempt < part.place.attempt) {
      for (const TestResult& it : latest.results) {
        if (IsFailing(it.outcome)) model.failed_in_earlier_attempts.emplace(CutTestOf(it.test, texts), it);
      }
    }
    latest = {&part, std::move(job), std::move(results[index])};
  }
}

void AddDetail(LatestJob detail, ModelResult& model) {
  const Job& job = detail.job;
  model.ending = std::max(model.ending, job.ending);
  model.counts += job.counts;
  if (job.ending != JobEnding::kFinished) return;
  if (job.mode != GpuMode::kUnknown) model.by_mode[job.mode] = job.counts;
  if (job.seconds) model.seconds = model.seconds.value_or(0) + *job.seconds;
  if (!model.skips) model.skips.emplace();
  model.skips->insert(model.skips->end(), job.skips.begin(), job.skips.end());
  model.results.insert(model.results.end(), detail.results.begin(), detail.results.end());
  model.detailed_modes.insert(job.mode);
}

// The details have the whole ids and the right messages. The summary adds what an early collated report lacks.
void AddSummaryFailures(const JobsByMode& summaries, text::Texts& texts, ModelResult& model) {
  std::map<CutTest, std::size_t> detailed;
  for (std::size_t index = 0; index < model.results.size(); ++index) {
    if (IsFailing(model.results[index].outcome)) detailed[CutTestOf(model.results[index].test, texts)] = index;
  }
  for (const auto& [mode, summary] : summaries) {
    for (const TestResult& failure : summary.results) {
      auto same = detailed.empty() ? detailed.end() : detailed.find(CutTestOf(failure.test, texts));
      if (same == detailed.end() && !detailed.empty()) same = detailed.find(CutTestOf({failure.test.name}, texts));
      if (same == detailed.end()) {
        model.results.push_back(failure);
      } else if (model.results[same->second].message == TextId::kEmpty) {
        model.results[same->second].message = failure.message;
      }
    }
  }
}

Job SumOf(JobsByMode&& summaries) {
  Job sum;
  for (auto& [given_mode, latest] : summaries) {
    Job& job = latest.job;
    sum.ending = std::max(sum.ending, job.ending);
    sum.counts += job.counts;
    if (job.seconds) sum.seconds = sum.seconds.value_or(0) + *job.seconds;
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
}

void AddJobs(ModelJobs jobs, text::Texts& texts, ModelResult& model) {
  for (auto& [mode, latest] : jobs.details) AddDetail(std::move(latest), model);
  AddSummaryFailures(jobs.summaries, texts, model);
  if (!jobs.summaries.empty()) AddSummary(SumOf(std::move(jobs.summaries)), model);
  auto& no_longer_failing = jobs.failed_in_earlier_attempts;
  for (TestResult& result : model.results) {
    if (!IsFailing(result.outcome)) continue;
    // These files have pytest's own ids, in which every test has a "::".
    result.is_module = !text::Contains(texts.Get(result.test.name), "::");
    if (!no_longer_failing.empty()) no_longer_failing.erase(CutTestOf(result.test, texts));
  }
  if (model.ending != JobEnding::kFinished) return;
  model.flaky = static_cast<int>(no_longer_failing.size());
  for (const auto& [cut, failure] : no_longer_failing) {
    model.results.push_back(
        {.test = failure.test, .message = failure.message, .outcome = Outcome::kPassed, .flaky = true});
  }
}

// A collated report is rewritten after each slice of the run, and may stay partial. Once a run has one, every model
// has a list of reasons, so that the skips which no list explains are seen.
void ListSkipsOfEveryModel(std::map<std::string, ModelResult>& models) {
  if (std::ranges::none_of(models, [](const auto& model) { return model.second.skips.has_value(); })) return;
  for (auto& [name, model] : models) {
    if (!model.skips && model.counts.Of(Status::kSkipped) > 0) model.skips.emplace();
  }
}

}  // namespace

std::vector<std::string> AddTransformersJobs(std::vector<RunPart>& parts, text::Texts& texts,
                                             std::map<std::string, ModelResult>& models) {
  std::map<std::string, ModelJobs> jobs;
  std::set<std::string> notes;
  for (RunPart& part : parts) CollectJobs(part, texts, jobs, notes);
  for (auto& [name, of_model] : jobs) AddJobs(std::move(of_model), texts, models[name]);
  ListSkipsOfEveryModel(models);
  return {notes.begin(), notes.end()};
}

}  // namespace tcid::runs
