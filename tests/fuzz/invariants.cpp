#include "invariants.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <set>
#include <string>

#include "results/limits.h"
#include "text/pattern.h"

namespace tcid::fuzz {
namespace {

void RequireSoundCounts(const Counts& counts) {
  for (const Status status : kStatuses) Require(counts.Of(status) >= 0, "no count is negative");
  const double ratio = FailureRatio(counts).value_or(0);
  Require(ratio >= 0 && ratio <= 1, "a ratio lies between 0 and 1");
}

void RequireSoundSeconds(std::optional<double> seconds) {
  Require(!seconds || (std::isfinite(*seconds) && *seconds >= 0), "a duration is finite and not negative");
}

// For a Job or a ModelResult.
template <typename Model>
void RequireSoundModel(const Model& model, const std::string& name) {
  RequireUtf8(name, "a model's name");
  Require(!name.empty(), "a model has a name");
  RequireSoundCounts(model.counts);
  RequireSoundSeconds(model.seconds);
  for (const GpuMode mode : kGpuModes) {
    RequireSoundCounts(model.by_mode[mode]);
    RequireUtf8(model.links[mode], "a link");
  }
}

}  // namespace

void Require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "Broken promise: " << promise << '\n';
  std::abort();
}

void RequireUtf8(std::string_view text, std::string_view what) {
  if (!text.empty() && !simdjson::validate_utf8(text)) Require(false, std::string(what) + " is valid UTF-8");
}

void RequireSound(const Report& report) {
  RequireUtf8(report.header.commit, "a commit");
  RequireUtf8(report.header.gpu_name, "a GPU's name");
  for (const std::string& note : report.header.notes) RequireUtf8(note, "a note");
  for (const JunitSuite& suite : report.junit_suites) {
    RequireUtf8(suite.name + " " + suite.file + " " + suite.hostname, "a JUnit suite's text");
    Require(suite.parent < report.junit_suites.size(), "a suite's parent exists");
  }
  for (const auto& [name, value] : report.properties) {
    RequireUtf8(name, "a property's name");
    RequireUtf8(value, "a property's value");
  }
  for (const Job& job : report.jobs) {
    RequireSoundModel(job, job.model);
    RequireUtf8(job.suite, "a suite's name");
    for (const Status status : kStatuses) Require(job.counts.Of(status) <= kMaxCount, "no count is absurd");
    for (const Skip& skip : job.skips) {
      RequireUtf8(report.Text(skip.reason), "a skip's reason");
      Require(skip.count >= 0, "no count of skips is negative");
    }
  }
  for (const BisectedTest& bisected : report.bisected) {
    RequireUtf8(bisected.model + " " + bisected.test, "a bisected test's name");
    Require(bisected.verdict.commit.find_first_not_of("0123456789abcdef") == std::string::npos, "a culprit is a hash");
  }
  for (const Record& record : report.records) {
    const std::string_view id = report.Text(record.name);
    for (const std::string_view text :
         {record.ClassnameIn(id), record.NameIn(id), report.Text(record.file), report.Text(record.message)}) {
      RequireUtf8(text, "a record's text");
    }
    Require(std::isfinite(record.seconds), "a duration is finite");
    const std::size_t groups = HasCases(report.header.format) ? report.junit_suites.size() : report.jobs.size();
    Require(record.group < groups, "a record's suite or job exists");
  }
}

void RequireSound(const Run& run, text::Texts& texts) {
  static const text::Pattern kLabelName("[a-zA-Z_][a-zA-Z0-9_]*");
  for (const auto& [label, value] : run.info) {
    Require(kLabelName.MatchesWhole(label) && !value.empty(), "run info has valid labels with values");
    RequireUtf8(value, "run info");
  }
  std::set<std::string> names;
  for (const ModelResult& model : run.models) {
    RequireSoundModel(model, model.name);
    Require(names.insert(model.name).second, "a run has each model once");
    std::set<std::pair<std::string, GpuMode>> failures;
    Require(std::ranges::adjacent_find(model.results, std::greater_equal(), &TestResult::test) == model.results.end(),
            "results are sorted by test, with each once");
    for (const TestResult& result : model.results) {
      const std::string id = texts.Get(result.shown());
      RequireUtf8(id + " " + texts.Get(result.message), "a test's id and message");
      Require(!IsFailing(result.outcome) || failures.emplace(id, result.test.mode).second,
              "a test fails once in a mode");
    }
  }
}

std::pair<std::string_view, std::string_view> Cut(std::string_view input, std::string_view separator) {
  const std::size_t at = input.find(separator);
  if (at == std::string_view::npos) return {input, {}};
  return {input.substr(0, at), input.substr(at + separator.size())};
}

}  // namespace tcid::fuzz
