#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/parsers.h"
#include "results/limits.h"
#include "results/suites.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// A file has an entry for each model, or is one entry.
enum class Shape { kKeyed, kFlat };

using ByDevice = std::map<GpuMode, std::int64_t>;

tl::unexpected<Error> NotACount(std::string_view field) {
  return Fail(Fault::kMalformed, fmt::format(R"("{}" is not a count from 0 to {})", field, kMaxCount));
}

std::string_view SuiteOfFile(std::string_view path) {
  const std::string name = text::Lowercase(text::FileName(path));
  for (const CiJob& job : kCiJobs) {
    if (text::Contains(name, text::Before(job.results_file, "."))) return job.suite;
  }
  return kModelsSuite;
}

bool LooksLikeEntry(Json entry) { return !entry["success"].is_absent() || entry["failed"].is_object(); }

bool IsEntry(std::string_view key, Json value) { return key.starts_with("models_") || LooksLikeEntry(value); }

// Adds up {"single": 1, "multi": 0}, or several such under the names of categories. Other fields are passed over.
bool AddFailed(Json failed, ByDevice& sums) {
  bool sound = true;
  failed.ForEachMember([&](std::string_view key, Json value) {
    if (value.is_object()) {
      sound = AddFailed(value, sums) && sound;
    } else if (key == "single" || key == "multi" || key == "unclassified") {
      sound = sound && value.count().has_value();
      sums[GpuModeNamed(key)] += value.count().value_or(0);
    }
  });
  return sound;
}

bool HasCategories(Json failed) {
  bool found = false;
  failed.ForEachMember([&found](std::string_view, Json value) { found = found || !value["single"].is_absent(); });
  return found;
}

// "(line 77)  ValueError: bad shape" without the line, which moves from day to day.
std::string MessageOf(std::string_view trace) {
  if (trace == "Cannot retrieve error message.") return "";
  if (trace.starts_with("(line ")) trace.remove_prefix(trace.find(')') + 1);
  return text::Abridge(text::Trim(trace), kMaxMessageBytes);
}

// Into the report's last job, here and below.
ByDevice ReadFailures(Json failures, Report& report) {
  ByDevice listed;
  failures.ForEachMember([&](std::string_view device, Json list) {
    const GpuMode mode = GpuModeNamed(device);
    list.ForEachItem([&](Json item) {
      const std::string_view test = item.is_text() ? item.text() : item["line"].text();
      if (test.empty()) return;
      report.Add({.group = static_cast<std::uint32_t>(report.jobs.size() - 1),
                  .name = test,
                  .status = Status::kFailed,
                  .mode = mode,
                  .message = MessageOf(item["trace"].text())});
      ++listed[mode];
    });
  });
  return listed;
}

// The old shape: "0:02:10, 7.31, ". A time under a minute lost its first digit there, and then the sum is unknown.
std::optional<double> SecondsInText(std::string_view times) {
  static const text::Pattern kClock(R"((\d{1,4}):(\d\d):(\d\d))");
  std::optional<double> sum;
  for (const std::string_view item : text::Split(times, ',')) {
    if (text::Trim(item).empty()) continue;
    const auto clock = kClock.MatchWhole(text::Trim(item));
    if (!clock) return std::nullopt;
    const auto part = [&clock](std::size_t group) { return text::ParseNumber<int>((*clock)[group]).value_or(0); };
    sum = sum.value_or(0) + part(1) * 3600 + part(2) * 60 + part(3);
  }
  return sum;
}

std::optional<double> SecondsSpent(Json time_spent) {
  constexpr double kLongest = 1e9;
  if (time_spent.is_text()) return SecondsInText(time_spent.text());
  std::optional<double> sum;
  bool sound = true;
  const auto add = [&](Json item) {
    const double seconds = item.number().value_or(-1);
    sound = sound && seconds >= 0 && seconds < kLongest;
    sum = sum.value_or(0) + seconds;
  };
  if (time_spent.number()) add(time_spent);
  time_spent.ForEachItem(add);
  return sound ? sum : std::nullopt;
}

Result<ByDevice> FailedByDevice(Json entry, Shape shape, Report& report) {
  const Json failed = entry["failed"];
  ByDevice counted;
  if (const auto plain = failed.count()) {
    counted[GpuMode::kUnknown] = *plain;
  } else if (failed.is_absent() ? !entry["failures"].is_object() : !failed.is_object() || !AddFailed(failed, counted)) {
    return NotACount("failed");
  }
  ByDevice listed = ReadFailures(entry["failures"], report);
  // Without categories the counts come from pytest's last line, where upstream takes "xfailed" for "failed".
  const bool list_is_better = shape == Shape::kFlat ? entry["failures"].is_object() : !listed.empty();
  if (!HasCategories(failed) && list_is_better) return listed;
  const auto sum = [](const ByDevice& counts) {
    std::int64_t total = 0;
    for (const auto& [mode, count] : counts) total += count;
    return total;
  };
  const ByDevice& larger = sum(listed) >= sum(counted) ? listed : counted;
  if (sum(larger) > kMaxCount) return NotACount("failed");
  return larger;
}

void SetEnding(Json entry, Shape shape, Job& job) {
  if (!entry["error"].is_true()) return;
  // In a flat file the flag also says that errors.txt was not empty: a lone error, which upstream counts as none.
  if (shape == Shape::kKeyed || (job.counts.Total() == 0 && !job.seconds)) {
    job.ending = JobEnding::kCrashed;
  } else if (job.counts.Of(Status::kError) == 0) {
    job.counts.Set(Status::kError, 1);
  }
}

Result<void> ReadEntry(Json entry, Shape shape, Report& report) {
  Job& job = report.jobs.back();
  if (!entry.is_object()) return Fail(Fault::kMalformed, "it is not an object");
  for (const auto& [status, field] : {std::pair(Status::kPassed, "success"), std::pair(Status::kSkipped, "skipped"),
                                      std::pair(Status::kError, "errors")}) {
    // Older files have neither skips nor errors, which are then unknown.
    if (entry[field].is_absent() && status != Status::kPassed) continue;
    const auto count = entry[field].count();
    if (!count) return NotACount(field);
    job.counts.Set(status, *count);
  }
  auto failed = FailedByDevice(entry, shape, report);
  if (!failed) return Fail(failed.error());
  job.counts.Set(Status::kFailed, 0);
  for (const auto& [mode, count] : *failed) job.counts.Add(Status::kFailed, static_cast<int>(count));
  job.seconds = SecondsSpent(entry["time_spent"]);
  SetEnding(entry, shape, job);

  for (const GpuMode mode : kGpuModes) job.links[mode] = text::Abridge(entry["job_link"][Name(mode)].text(), 2048);
  // A device that reported has a link, except in manual drops, which have none at all.
  const bool links_tell = !job.links.single.empty() || !job.links.multi.empty() || job.ending == JobEnding::kCrashed;
  for (const GpuMode mode : kGpuModes) {
    const auto count = static_cast<int>((*failed)[mode]);
    if (count > 0 || !links_tell || !job.links[mode].empty()) job.by_mode[mode].Set(Status::kFailed, count);
  }
  return {};
}

// A device that reported has a time, so in a drop without links the times tell whether only one did. Its failures then
// tell which. With no failure at all, both modes are kept, so that yesterday's failures are seen to be gone.
void DropModeThatDidNotRun(const std::map<std::string_view, Json>& entries, std::vector<Job>& jobs) {
  std::size_t most_times = 0;
  for (const auto& [key, entry] : entries) {
    const Json time_spent = entry["time_spent"];
    auto times = static_cast<std::size_t>(std::ranges::count(time_spent.text(), ','));
    time_spent.ForEachItem([&times](Json) { ++times; });
    most_times = std::max(most_times, times);
  }
  PerMode<bool> has_run;
  for (const Job& job : jobs) {
    if (!job.links.single.empty() || !job.links.multi.empty()) return;
    for (const GpuMode mode : kGpuModes) has_run[mode] = has_run[mode] || job.by_mode[mode].Failing() > 0;
  }
  if (most_times != 1 || has_run.single == has_run.multi) return;
  for (Job& job : jobs) job.by_mode[has_run.single ? GpuMode::kMulti : GpuMode::kSingle] = Counts();
}

// Keys without the prefix are the other folders of tests/. One that has a model's name must not hide that model.
std::string ModelOfKey(std::string_view key, const std::map<std::string_view, Json>& entries) {
  if (key != "models_" && text::ConsumePrefix(key, "models_")) return std::string(key);
  return key.empty() || entries.contains(fmt::format("models_{}", key)) ? fmt::format("tests/{}", key)
                                                                        : std::string(key);
}

}  // namespace

bool IsModelResults(const Input& input) {
  bool has_entry = LooksLikeEntry(input.json());
  input.json().ForEachMember([&has_entry](std::string_view key, Json entry) { has_entry |= IsEntry(key, entry); });
  return has_entry || input.drop().kind == DropKind::kResults;
}

Result<Report> ParseModelResults(const Input& input) {
  const Json root = input.json();
  const std::string suite(SuiteOfFile(input.drop().path));
  Report report;
  std::map<std::string_view, Json> entries;  // Sorted, so that the order of keys changes nothing.
  root.ForEachMember([&entries](std::string_view key, Json entry) {
    if (entries.size() <= kMaxModels && IsEntry(key, entry)) entries[key] = entry;
  });
  if (entries.size() > kMaxModels) {
    return Fail(Fault::kOverLimit, fmt::format("has more than the limit of {} models", kMaxModels));
  }
  const Shape shape = LooksLikeEntry(root) && entries.empty() ? Shape::kFlat : Shape::kKeyed;
  if (shape == Shape::kFlat) entries[suite] = root;
  if (entries.empty()) return Fail(Fault::kMalformed, R"(holds no entry with a "success" count)");

  for (const auto& [key, entry] : entries) {
    const Job blank{.suite = suite, .model = ModelOfKey(key, entries)};
    Job& job = report.jobs.emplace_back(blank);
    const std::size_t records_before = report.records.size();
    if (const auto read = ReadEntry(entry, shape, report); !read) {
      report.records.resize(records_before);
      job = blank;
      job.ending = JobEnding::kMalformed;
      report.header.notes.push_back(fmt::format(R"(in "{}", {})", text::Abridge(key, 80), read.error().message));
    }
  }
  if (report.header.notes.size() == entries.size()) return Fail(Fault::kMalformed, report.header.notes.front());
  DropModeThatDidNotRun(entries, report.jobs);
  return report;
}

}  // namespace tcid::formats
