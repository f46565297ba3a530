#include "formats/parse.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/json_document.h"
#include "formats/junit.h"
#include "formats/transformers/collated.h"
#include "formats/transformers/model_results.h"
#include "formats/transformers/report_folder.h"
#include "results/limits.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The first visible character, which tells XML from JSON. Zero if there is none near the start.
char FirstCharacter(const std::string& bytes) {
  const std::string start = text::Transcode(bytes.substr(0, 4096));
  const std::string_view visible = text::Trim(start);
  return visible.empty() ? '\0' : visible.front();
}

// Shapes are told apart by content: names have changed over the years.
Result<Report> ParseEitherJson(Drop drop) {
  const auto document = JsonDocument::Parse(std::move(*drop.bytes), kCollatedList);
  if (!document) return Fail(document.error());
  const Json root = document->root();
  if (drop.kind == DropKind::kCollated || root[kCollatedList].is_array()) return ReadCollated(*document, drop.path);
  return ReadModelResults(root, drop.path);
}

Result<Report> ParseByKind(Drop drop) {
  if (drop.kind == DropKind::kReportFolder) return ParseReportFolder(std::move(drop));
  if (!drop.bytes || drop.bytes->empty()) return Fail(Fault::kTruncated, "the file is empty");
  const char first = FirstCharacter(*drop.bytes);
  if (drop.kind == DropKind::kXml || (drop.kind == DropKind::kUnknown && first == '<')) {
    return ParseJunit(std::move(*drop.bytes));
  }
  if (drop.kind == DropKind::kUnknown && first != '{' && first != '\0') {
    return Fail(Fault::kForeign, "neither XML nor a JSON object");
  }
  return ParseEitherJson(std::move(drop));
}

Result<void> CheckNames(const Job& job) {
  if (job.model.size() > kMaxModelNameBytes || job.suite.size() > kMaxModelNameBytes) {
    return Fail(Fault::kOverLimit, fmt::format(R"(the model name "{}" is over the limit of {} bytes)",
                                               text::Abridge(job.model, 40), kMaxModelNameBytes));
  }
  if (std::ranges::any_of(job.failures, [](const Failure& f) { return f.test.size() > kMaxTestIdBytes; })) {
    return Fail(Fault::kOverLimit,
                fmt::format(R"(a test id in "{}" is over the limit of {} bytes)", job.model, kMaxTestIdBytes));
  }
  return {};
}

void CountModel(const Job& job, std::vector<SuiteSize>& suites) {
  auto suite = std::ranges::find(suites, job.suite, &SuiteSize::suite);
  if (suite == suites.end()) suite = suites.insert(suite, {job.suite, 0});
  ++suite->models;
}

}  // namespace

Result<Report> Parse(Drop drop) {
  constexpr std::size_t kMostNotes = 20;
  drop.path = text::RepairUtf8(std::move(drop.path));
  const bool named_like_results = drop.kind == DropKind::kResults || drop.kind == DropKind::kCollated;
  Result<Report> report = ParseByKind(std::move(drop));
  if (!report) {
    if (named_like_results && report.error().fault == Fault::kForeign) report.error().fault = Fault::kMalformed;
    return report;
  }
  for (const Job& job : report->jobs) {
    if (const auto checked = CheckNames(job); !checked) return Fail(checked.error());
    CountModel(job, report->header.suites);
  }
  if (std::vector<std::string>& notes = report->header.notes; notes.size() > kMostNotes) {
    notes[kMostNotes] = fmt::format("and {} more like these", notes.size() - kMostNotes);
    notes.resize(kMostNotes + 1);
  }
  return report;
}

std::string_view Name(Format format) {
  constexpr std::array kNames{"transformers results", "collated report", "pytest report folder", "JUnit XML"};
  return kNames.at(static_cast<std::size_t>(format));
}

}  // namespace tcid::formats
