#include "formats/report_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "results/limits.h"
#include "results/suites.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::formats {

ReportBuilder::ReportBuilder() : report_{.header = {.suites = {{std::string(kJunitSuite), 0}}}} {
  report_.junit_suites.emplace_back();  // The root.
}

void ReportBuilder::AddTest(std::string_view model, Case test) {
  const std::string classname = text::Abridge(test.classname, kMaxLabelBytes);
  test.classname = classname;
  if (test.name.empty()) test.name = "(unnamed)";
  Add(model, test);
}

void ReportBuilder::AddContainer(std::string_view model, std::string_view id, Status status, std::string_view message,
                                 std::uint8_t retry) {
  if (status == Status::kSkipped) return;
  if (model.empty() && !suites_.empty()) model = suites_.begin()->first;
  Add(model, {.classname = id, .status = status, .retry = retry, .message = message});
}

void ReportBuilder::Add(std::string_view model, Case record) {
  if (over_limit_) return;
  const auto refuse = [this](std::string message) { over_limit_ = {Fault::kOverLimit, std::move(message)}; };
  if (record.classname.size() + record.name.size() > kMaxTestIdBytes) {
    return refuse(fmt::format(R"(the test id "{}" is over the limit of {} bytes)",
                              text::Abridge(record.name.empty() ? record.classname : record.name, 40),
                              kMaxTestIdBytes));
  }
  if (std::cmp_greater_equal(report_.records.size(), kMaxCount)) {
    return refuse(fmt::format("has more than the limit of {} tests", kMaxCount));
  }
  const auto [suite, is_new] = suites_.try_emplace(text::Abridge(model, kMaxModelNameBytes),
                                                   static_cast<std::uint32_t>(report_.junit_suites.size()));
  if (suites_.size() > kMaxModels) return refuse(fmt::format("has more than the limit of {} models", kMaxModels));
  if (is_new) report_.junit_suites.push_back({.name = suite->first});

  const std::string file = text::Abridge(record.file, kMaxLabelBytes);
  const std::string message = text::Abridge(record.status == Status::kPassed ? "" : text::Trim(record.message),
                                            IsFailing(record.status) ? kMaxMessageBytes : kMaxLabelBytes);
  record.group = suite->second;
  record.file = file;
  record.message = message;
  if (!(record.seconds >= 0.0 && record.seconds < 1e9)) record.seconds.reset();
  report_.Add(record);
  failures_ += IsFailing(record.status) ? 1 : 0;
}

void ReportBuilder::NoteStart(std::string_view time) {
  if (const auto zoned = text::ParseZonedTime(time)) return NoteStart(*zoned);
  std::optional<Time>& earliest = report_.header.local_timestamp;
  if (const auto local = text::ParseZonedTime(fmt::format("{}Z", time))) {
    earliest = std::min(*local, earliest.value_or(*local));
  }
}

void ReportBuilder::NoteStart(Time time) {
  report_.header.timestamp = std::min(time, report_.header.timestamp.value_or(time));
}

void ReportBuilder::AddProperty(const std::string& name, std::string_view value) {
  if (!value.empty()) report_.properties.emplace(name, text::Abridge(text::Trim(value), kMaxModelNameBytes));
}

Result<Report> ReportBuilder::Finish() && {
  if (over_limit_) return Fail(*over_limit_);
  // The suites' times tell a copy of this file from another run of its tests.
  for (JunitSuite& suite : report_.junit_suites) suite.timestamp = report_.header.AnyTimestamp();
  report_.suspect = claims_failures_ && failures_ == 0;
  if (report_.suspect) AddNote("its totals claim failures, but no test failed");
  return std::move(report_);
}

}  // namespace tcid::formats
