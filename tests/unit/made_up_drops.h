#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "formats/parse.h"
#include "runs/merge/merge.h"
#include "store/facts.h"
#include "test_texts.h"

// Small made-up drops, written so that a test's input reads at a glance.
namespace tcid {

inline Result<Report> ParseDrop(std::string bytes, std::string path = "drop", DropKind kind = DropKind::kUnknown) {
  return formats::Parse({.path = std::move(path), .kind = kind, .bytes = std::move(bytes)});
}

// With the ids of TestTexts().
inline Report StoredReport(std::string bytes) {
  Report report = ParseDrop(std::move(bytes)).value();
  store::MoveTexts(report, TestTexts());
  return report;
}

inline Run MergeParts(std::vector<runs::RunPart> parts) {
  runs::JunitNames names;
  return runs::Merge(std::move(parts), config::Analysis().junit_properties, TestTexts(), names);
}

// By id, the message of each test that fails.
inline std::map<std::string, std::string> FailuresOf(const ModelResult& model) {
  std::map<std::string, std::string> failures;
  for (const TestResult& it : model.results) {
    if (IsFailing(it.outcome)) failures[TestTexts().Get(it.shown())] = TestTexts().Get(it.message);
  }
  return failures;
}

// Of a report that has just been parsed, and must outlive it.
inline Case CaseAt(const Report& report, std::size_t index) {
  const Record& record = report.records.at(index);
  return {.classname = record.ClassnameIn(report.Text(record.name)),
          .name = record.NameIn(report.Text(record.name)),
          .status = record.status,
          .seconds = record.seconds < 0 ? std::nullopt : std::optional(record.seconds),
          .message = report.Text(record.message)};
}

// The run that these files make together.
inline Run RunOfFiles(const std::vector<std::string>& files, runs::RunPart settings = {}) {
  std::vector<runs::RunPart> parts;
  for (const std::string& file : files) {
    settings.report = StoredReport(file);
    settings.suite = settings.report.header.suites.front().suite;
    settings.path = settings.place.job = std::to_string(parts.size());
    parts.push_back(settings);
  }
  return MergeParts(std::move(parts));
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

// "PF-S" is t0 passed, t1 failed, no t2, and t3 skipped.
inline std::string CasesXml(std::string_view outcomes, std::string_view classname = "m.T") {
  std::string xml;
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    if (outcomes[index] == '-') continue;
    const char* child = outcomes[index] == 'F' ? "<failure/>" : (outcomes[index] == 'S' ? "<skipped/>" : "");
    xml += fmt::format("<testcase classname='{}' name='t{}' time='0.5'>{}</testcase>", classname, index, child);
  }
  return xml;
}

inline std::string SuiteXml(const std::string& cases, const std::string& name = "pytest") {
  return fmt::format(R"(<testsuite name="{}">{}</testsuite>)", name, cases);
}

}  // namespace tcid
