#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/assess.h"
#include "test_texts.h"
#include "text/dates.h"

namespace tcid::analysis {

inline TestResult ResultOf(const std::string& test, Outcome outcome = Outcome::kFailed, const std::string& message = "",
                           GpuMode mode = GpuMode::kUnknown) {
  return {.test = {.name = NameId(test), .mode = mode}, .message = MessageId(message), .outcome = outcome};
}

// A job of `total` tests in which only failures are named. Those that fail are t::first and the ones after it.
inline ModelResult JobWith(const std::string& model, int failing = 0, int total = 100,
                           const std::string& message = "ValueError: no", int first = 0) {
  ModelResult job{.name = model, .counts = Counts(total - failing, failing, 0, 0)};
  for (int test = first; test < first + failing; ++test) {
    job.results.push_back(ResultOf(fmt::format("t::{:03}", test), Outcome::kFailed, message));
  }
  return job;
}

// A job that names every test. There is a letter for each: P passes, F fails, S is skipped, and a space is absent.
inline ModelResult NamedJob(const std::string& model, std::string_view letters,
                            const std::string& message = "ValueError: no") {
  ModelResult job{.name = model, .detailed_modes = {GpuMode::kUnknown}};
  for (std::size_t test = 0; test < letters.size(); ++test) {
    const std::string id = fmt::format("t::{:03}", test);
    if (letters[test] == 'P') job.results.push_back(ResultOf(id, Outcome::kPassed));
    if (letters[test] == 'F') job.results.push_back(ResultOf(id, Outcome::kFailed, message));
    if (letters[test] == 'S') job.results.push_back(ResultOf(id, Outcome::kSkipped));
  }
  const auto count = [letters](char letter) { return static_cast<int>(std::ranges::count(letters, letter)); };
  job.counts = Counts(count('P'), count('F'), count('S'), 0);
  return job;
}

inline ModelResult CrashedJob(const std::string& model) {
  return {.name = model, .ending = JobEnding::kCrashed, .counts = Counts::Zero()};
}

// Feeds Assess one run a day, from 2026-03-01, with the commits c0, c1 and so on.
class MadeUpStream {
 public:
  const Findings& Next(std::vector<ModelResult> jobs, const std::string& gpu_name = "a10") {
    std::ranges::sort(jobs, {}, &ModelResult::name);
    for (ModelResult& job : jobs) std::ranges::sort(job.results, {}, &TestResult::test);
    if (!analysis_) analysis_.emplace(*kept_settings_ = settings, TestTexts());
    const Run run{.number = runs_ + 1,
                  .hardware = "x",
                  .suite = "tests",
                  .id = std::to_string(runs_),
                  .time = *text::ParseDate("2026-03-01") + runs_ * kDay,
                  .info = {{"commit", fmt::format("c{}", runs_)}, {"gpu_name", gpu_name}},
                  .models = std::move(jobs),
                  .ids = TestIdForm::kMayBeCut};
    ++runs_;
    last_ = Assess(run, *analysis_);
    NameFailingTests(last_.tests, TestTexts());
    return last_;
  }

  const Findings& Repeat(int times, const std::vector<ModelResult>& jobs) {
    for (int run = 0; run < times; ++run) Next(jobs);
    return last_;
  }

  // One model, whose first `tests` tests all do as the letters say: P passes, F fails, O runs out of memory, S is
  // skipped by name, and - is a crash. Returns the regressed tests after each run, a digit each.
  std::string Play(std::string_view letters, int tests = 3) {
    std::string regressed;
    for (const char letter : letters) {
      ModelResult job =
          JobWith("m", letter == 'F' || letter == 'O' ? tests : 0, 100, letter == 'O' ? "MemoryError" : "ValueError");
      if (letter == '-') job = CrashedJob("m");
      if (letter == 'S') job.detailed_modes = {GpuMode::kUnknown};
      for (int test = 0; letter == 'S' && test < tests; ++test) {
        job.results.push_back(ResultOf(fmt::format("t::{:03}", test), Outcome::kSkipped));
      }
      regressed += std::to_string(Next({job}).models.at(0).regressed_tests);
    }
    return regressed;
  }

  // One model that names its tests. Each row is one test, with a letter of NamedJob for each run.
  // Returns the regressed tests after each run, a digit each.
  std::string PlayTests(const std::vector<std::string>& rows) {
    std::string regressed;
    for (std::size_t run = 0; run < rows.front().size(); ++run) {
      std::string letters;
      for (const std::string& row : rows) letters += row.at(run);
      regressed += std::to_string(Next({NamedJob("m", letters + std::string(20, 'P'))}).models.at(0).regressed_tests);
    }
    return regressed;
  }

  const Findings& last() const { return last_; }
  const FailingTest& first_failing() const { return last_.tests.at(0).failing.at(0); }

  config::Analysis settings;  // They count as they are before the first run.

 private:
  const std::shared_ptr<config::Analysis> kept_settings_ = std::make_shared<config::Analysis>();
  std::optional<StreamAnalysis> analysis_;
  Findings last_;
  int runs_ = 0;
};

}  // namespace tcid::analysis
