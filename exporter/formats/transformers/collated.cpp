#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/parsers.h"
#include "formats/transformers/artifact_name.h"
#include "formats/transformers/summary_rows.h"
#include "results/limits.h"
#include "results/suites.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The collator keeps what follows the last "models_" in a folder's name. That leaves "gpu_generation" of a folder
// that is not a model's, and the whole name of another job's.
Job JobCalled(std::string_view name) {
  text::ConsumePrefix(name, "gpu_");
  return JobNamedBy(name);
}

std::optional<Status> StatusNamed(std::string_view name) {
  for (const Status status : kStatuses) {
    if (name == Name(status)) return status;
  }
  const std::string plain = text::Lowercase(text::Trim(name));
  return plain == name ? std::nullopt : StatusNamed(plain);
}

// A row's members, from one pass over them. Of two with one name the first counts.
struct CollatedRow {
  explicit CollatedRow(Json row) {
    row.ForEachMember([this](std::string_view key, Json value) {
      if (key == "status" && status.is_absent()) status = value;
      if (key == "test" && test.is_absent()) test = value;
      if (key == "line" && line.is_absent()) line = value;
      if (key == "count" && count.is_absent()) count = value;
    });
  }

  Json status, test, line, count;
};

// Into the report's last job. Returns false if a row makes no sense.
bool ReadRows(Json rows, Report& report, std::set<std::string>& other_statuses) {
  Job& job = report.jobs.back();
  SummaryRows summary;
  bool sound = rows.is_array();
  bool after_message = false;
  rows.ForEachItem([&](Json item) {
    sound = sound && item.is_object();
    const CollatedRow row(item);
    const auto status = StatusNamed(row.status.text());
    if (!status && row.status.is_text()) other_statuses.insert(text::Abridge(row.status.text(), 40));
    if (!status) return;
    const std::string_view text = row.test.is_text() ? row.test.text() : row.line.text();
    const auto count = row.count.is_absent() ? 1 : row.count.count();
    sound = sound && count.has_value();
    // The collator makes a row of any line that starts with a status, also inside a message.
    const bool is_line_of_message =
        after_message && status != Status::kSkipped && !text.empty() && !StartsWithTestId(text);
    if (text.starts_with("Missing summary_short.txt")) {
      job.ending = JobEnding::kCrashed;
    } else if (count > 0 && !is_line_of_message) {
      summary.Add(*status, text, *count);
      after_message = status != Status::kPassed && (status == Status::kSkipped || text::Contains(text, " - "));
    }
  });
  std::move(summary).MoveInto(report);
  return sound && std::ranges::all_of(kStatuses, [&job](Status status) { return job.counts.Of(status) <= kMaxCount; });
}

ReportHeader CollatedHeader(Json root, std::string_view path) {
  static const text::Pattern kFileName(R"(collated_reports_(?:([^_]+)_)?([0-9a-f]{7,40})\.json$)");
  const auto name = kFileName.Find(path);
  const auto label = [](std::string_view text) { return text::Abridge(text::Trim(text), kMaxModelNameBytes); };
  ReportHeader header{.mode = GpuModeNamed(root["machine_type"].text()),
                      .commit = label(root["commit_hash"].text()),
                      .gpu_name = text::Lowercase(label(root["gpu_name"].text()))};
  if (name && header.mode == GpuMode::kUnknown) header.mode = GpuModeNamed((*name)[1]);
  if (name && header.commit.empty()) header.commit = (*name)[2];
  return header;
}

void ReserveForRows(Json root, Report& report) {
  constexpr std::size_t kLongIdBytes = 160;
  std::size_t rows = 0;
  root["results"].ForEachItem([&rows](Json entry) { rows += entry["results"].CountItems(); });
  report.records.reserve(rows);
  report.texts.Reserve(rows * kLongIdBytes);
}

// A report that was written before any job had finished has an empty list.
bool IsEarlyVersion(Json root) { return root["results"].is_empty_array() && root["machine_type"].is_text(); }

}  // namespace

bool IsCollated(const Input& input) {
  bool names_a_model = false;
  input.json()["results"].ForEachItem([&](Json entry) { names_a_model |= !entry["model"].text().empty(); });
  return input.drop().kind == DropKind::kCollated || names_a_model || IsEarlyVersion(input.json());
}

Result<Report> ParseCollated(const Input& input) {
  const Json root = input.json();
  Report report{.header = CollatedHeader(root, input.drop().path)};
  ReserveForRows(root, report);
  std::size_t entries = 0;
  std::set<std::string> other_statuses;
  root["results"].ForEachItem([&](Json entry) {
    if (++entries > kMaxModels) return;
    if (entry["model"].text().empty()) {
      return report.header.notes.push_back(fmt::format(R"(entry {} of "results" names no model)", entries));
    }
    Job blank = JobCalled(entry["model"].text());
    if (blank.mode == GpuMode::kUnknown) blank.mode = report.header.mode;
    const std::size_t records_before = report.records.size();
    if (Job& job = report.jobs.emplace_back(blank); !ReadRows(entry["results"], report, other_statuses)) {
      report.records.resize(records_before);
      job = blank;
      job.ending = JobEnding::kMalformed;
      report.header.notes.push_back(fmt::format(R"(in "{}", the rows are not a list with counts from 0 to {})",
                                                text::Abridge(job.model, 80), kMaxCount));
    }
  });
  if (entries > kMaxModels) {
    return Fail(Fault::kOverLimit, fmt::format("has more than the limit of {} models", kMaxModels));
  }
  for (const std::string& status : other_statuses) {
    report.header.notes.push_back(fmt::format(R"(rows with the status "{}" are not counted)", status));
  }
  const bool is_early = IsEarlyVersion(root);
  if (report.jobs.empty() && !is_early) return Fail(Fault::kMalformed, R"(has no list of models under "results")");
  if (is_early || std::ranges::find(report.jobs, kModelsSuite, &Job::suite) != report.jobs.end()) {
    report.header.suites.push_back({std::string(kModelsSuite), 0});
  }
  return report;
}

}  // namespace tcid::formats
