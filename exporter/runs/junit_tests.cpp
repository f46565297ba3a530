#include "runs/junit_tests.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "results/limits.h"
#include "runs/junit_model.h"

namespace tcid::runs {
namespace {

using config::Duplicates;

struct JunitTest {
  const RunPart* part = nullptr;
  Case record;  // The one that decides its status.
  std::string_view suite;
  std::string id;
  std::optional<double> seconds;
  bool has_failed = false;
  bool last_passed = false;
  bool marked_flaky = false;
};

std::string IdOf(const Case& record, std::string_view suite) {
  if (record.name.empty() && record.classname.empty()) return suite.empty() ? "(unnamed)" : std::string(suite);
  if (record.name.empty() || record.classname == record.name) return std::string(record.classname);
  return record.classname.empty() ? std::string(record.name) : fmt::format("{}::{}", record.classname, record.name);
}

void CollectTests(const RunPart& part, std::vector<JunitTest>& tests) {
  std::map<std::tuple<std::uint32_t, std::string_view, std::string_view>, std::size_t> positions;
  for (const Case record : part.report.cases) {
    std::size_t position = tests.size();
    if (part.duplicates != Duplicates::kEach && !record.name.empty()) {
      position = positions.try_emplace({record.suite, record.name, record.classname}, position).first->second;
    }
    if (position == tests.size()) {
      const std::string_view suite = StableSuiteName(part.report.junit_suites.at(record.suite).name);
      tests.push_back({.part = &part, .record = record, .suite = suite, .id = IdOf(record, suite)});
    }
    JunitTest& test = tests[position];
    if (part.duplicates == Duplicates::kLast || record.status > test.record.status) test.record = record;
    if (record.seconds) test.seconds = test.seconds.value_or(0) + *record.seconds;
    test.has_failed = test.has_failed || IsFailing(record.status);
    test.last_passed = record.status == Status::kPassed;
    test.marked_flaky = test.marked_flaky || record.flaky;
  }
}

// The suffix does not depend on which of the namesakes fail, so each keeps its id from run to run.
void TellNamesakesApart(std::vector<JunitTest>& tests) {
  std::map<GpuMode, std::unordered_map<std::string_view, std::vector<JunitTest*>>> by_id;
  for (JunitTest& test : tests) by_id[test.part->mode][test.id].push_back(&test);
  std::vector<std::pair<JunitTest*, std::string>> suffixes;
  for (const auto& [mode, ids] : by_id) {
    for (const auto& [id, namesakes] : ids) {
      if (namesakes.size() == 1) continue;
      const std::string_view first_suite = namesakes.front()->suite;
      const bool one_suite =
          std::ranges::all_of(namesakes, [&](const auto* test) { return test->suite == first_suite; });
      std::map<std::string_view, int> seen;
      for (JunitTest* test : namesakes) {
        std::string suffix = one_suite ? "" : fmt::format(" [{}]", test->suite);
        if (const int ordinal = ++seen[test->suite]; ordinal > 1) suffix += fmt::format(" #{}", ordinal);
        suffixes.emplace_back(test, std::move(suffix));
      }
    }
  }
  for (const auto& [test, suffix] : suffixes) test->id += suffix;
}

void CountTest(JunitTest test, ModelResult& model) {
  const Status status = test.record.status;
  const GpuMode mode = test.part->mode;
  Counts one = Counts::Zero();
  one.Set(status, 1);
  model.counts += one;
  if (mode != GpuMode::kUnknown) model.by_mode[mode] += one;
  if (test.seconds) model.seconds = model.seconds.value_or(0) + *test.seconds;
  if (test.marked_flaky || (test.has_failed && test.last_passed)) ++model.flaky;
  if (!model.skips) model.skips.emplace();

  TestList& passes = model.passes[mode];
  if (status == Status::kPassed) {
    passes.Add(test.id);
  } else if (status == Status::kSkipped) {
    model.skips->push_back({std::string(test.record.message), 1});
    model.skipped_tests.push_back(std::move(test.id));
  } else {
    model.failures.push_back(
        {std::move(test.id), mode, status, std::string(test.record.message), NamesModule(test.record, test.suite)});
  }
}

}  // namespace

void AddJunitTests(const std::vector<RunPart>& parts, std::map<std::string, ModelResult>& models) {
  std::multimap<std::string_view, const RunPart*> by_path;
  for (const RunPart& part : parts) by_path.emplace(part.path, &part);
  std::vector<JunitTest> tests;
  for (const auto& [path, part] : by_path) CollectTests(*part, tests);
  TellNamesakesApart(tests);

  for (JunitTest& test : tests) {
    const RunPart& part = *test.part;
    std::string name = part.model.empty() ? ModelOf(test.record, test.suite, part.model_pattern) : part.model;
    // A pattern that makes a model of every test must not make a million series.
    if (models.size() >= kMaxModels && !models.contains(name)) name = "(other)";
    CountTest(std::move(test), models[name]);
  }
  for (auto& [name, model] : models) {
    std::vector<std::string>& skipped = model.skipped_tests;
    std::ranges::sort(skipped);
    skipped.erase(std::unique(skipped.begin(), skipped.end()), skipped.end());
  }
}

}  // namespace tcid::runs
