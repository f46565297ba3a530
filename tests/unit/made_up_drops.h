#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "formats/parse.h"
#include "runs/merge.h"

// Small made-up drops, written so that a test's input reads at a glance.
namespace tcid {

inline Result<Report> ParseDrop(std::string bytes, std::string path = "drop", DropKind kind = DropKind::kUnknown) {
  return formats::Parse({.path = std::move(path), .kind = kind, .bytes = std::move(bytes)});
}

// The run that these files make together.
inline Run RunOfFiles(const std::vector<std::string>& files, runs::RunPart settings = {}) {
  std::vector<runs::RunPart> parts;
  for (const std::string& file : files) {
    settings.report = ParseDrop(file).value();
    settings.suite = settings.report.header.suites.front().suite;
    settings.path = std::to_string(parts.size());
    parts.push_back(settings);
  }
  return runs::Merge(std::move(parts), config::Analysis().junit_properties);
}

// "passed/failed/skipped/error", with a question mark for what is unknown.
inline std::string Tally(const Counts& counts) {
  std::vector<std::string> parts;
  parts.reserve(kStatuses.size());
  for (const Status status : kStatuses) parts.push_back(counts[status] ? std::to_string(*counts[status]) : "?");
  return fmt::format("{}", fmt::join(parts, "/"));
}

// One model's entry in model_results.json, with failures on a single GPU.
inline std::string ResultsEntry(int passed, const std::vector<std::string>& failing = {}) {
  std::vector<std::string> failures;
  failures.reserve(failing.size());
  for (const std::string& test : failing) {
    failures.push_back(fmt::format(R"json({{"line": "{}", "trace": "(line 1)  ValueError: no"}})json", test));
  }
  return fmt::format(R"({{"success": {}, "skipped": 0, "errors": 0, "failures": {{"single": [{}]}},)"
                     R"( "failed": {{"PyTorch": {{"single": {}, "multi": 0}}}}}})",
                     passed, fmt::join(failures, ", "), failing.size());
}

// A collated report on one model. Each row is a status, a space and its text.
inline std::string CollatedReport(const std::string& model, const std::vector<std::string>& rows,
                                  const std::string& mode = "single") {
  std::vector<std::string> objects;
  for (const std::string& row : rows) {
    const std::size_t space = row.find(' ');
    objects.push_back(fmt::format(R"({{"status": "{}", "test": "{}"}})", row.substr(0, space), row.substr(space + 1)));
  }
  return fmt::format(R"({{"gpu_name": "a10", "machine_type": "{}-gpu", "commit_hash": "abc1234",)"
                     R"( "results": [{{"model": "{}", "results": [{}]}}]}})",
                     mode, model, fmt::join(objects, ", "));
}

inline std::string SuiteXml(const std::string& cases, const std::string& name = "pytest") {
  return fmt::format(R"(<testsuite name="{}">{}</testsuite>)", name, cases);
}

}  // namespace tcid
