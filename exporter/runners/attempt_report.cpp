#include "runners/attempt_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "text/dates.h"
#include "text/strings.h"

namespace tcid::runners {
namespace {

// It follows the first report's title, which can tell how to read the rest.
constexpr std::string_view kAttemptTitle = "(tcid_exporter confirm)";

void SetIfAny(pugi::xml_node element, const char* attribute, std::string_view value) {
  if (!value.empty()) element.append_attribute(attribute) = std::string(value).c_str();
}

// Writes test cases in the suites that the first report has them in, since those too tell one test from another.
class AttemptWriter {
 public:
  explicit AttemptWriter(const Report& first) : first_(first), root_(document_.append_child("testsuites")) {
    SetIfAny(root_, "name", text::Trim(fmt::format("{} {}", text::Abridge(first.title, 100), kAttemptTitle)));
  }

  void Add(const Record& record, const ReportedTest& test, const Rerun& rerun) {
    pugi::xml_node element = Suite(record.group).append_child("testcase");
    SetIfAny(element, "classname", test.classname);
    SetIfAny(element, "name", test.name);
    SetIfAny(element, "file", first_.Text(record.file));
    if (rerun.seconds >= 0) SetIfAny(element, "time", fmt::format("{:.3f}", rerun.seconds));
    if (rerun.status == Status::kSkipped) element.append_child("skipped");
    if (!IsFailing(rerun.status)) return;
    pugi::xml_node outcome = element.append_child(rerun.status == Status::kError ? "error" : "failure");
    SetIfAny(outcome, "message", text::Before(rerun.message, "\n"));
    outcome.text() = rerun.message.c_str();
  }

  std::string Finish() const {
    std::ostringstream out;
    document_.save(out, "  ");
    return out.str();
  }

 private:
  pugi::xml_node Suite(std::uint32_t index) {
    if (suites_.contains(index)) return suites_.at(index);
    const JunitSuite& suite = first_.junit_suites.at(index);
    pugi::xml_node element = (suite.parent == 0 ? root_ : Suite(suite.parent)).append_child("testsuite");
    SetIfAny(element, "name", suite.name);
    SetIfAny(element, "file", suite.file);
    SetIfAny(element, "hostname", suite.hostname);
    SetIfAny(element, "timestamp", text::FormatTime(Now()));
    return suites_[index] = element;
  }

  const Report& first_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  std::map<std::uint32_t, pugi::xml_node> suites_;
};

}  // namespace

bool IsAttemptReport(const Report& report) { return report.title.ends_with(kAttemptTitle); }

std::string AttemptReport(const Report& first, std::span<const Failure* const> failures, std::size_t rerun) {
  std::map<std::pair<std::string_view, std::string_view>, const Failure*> by_id_and_suite;
  const auto key_of = [&first](const Record& record) {
    return std::pair<std::string_view, std::string_view>(first.Text(record.name),
                                                         first.junit_suites.at(record.group).name);
  };
  for (const Failure* failure : failures) by_id_and_suite[key_of(*failure->record)] = failure;
  AttemptWriter writer(first);
  // Tests with the very same names are told apart by their order, so one that had not failed keeps its place as a skip.
  for (const Record& record : first.records) {
    const auto failure = by_id_and_suite.find(key_of(record));
    if (failure == by_id_and_suite.end()) continue;
    writer.Add(record, failure->second->test, IsFailing(record.status) ? failure->second->reruns.at(rerun) : Rerun());
  }
  return writer.Finish();
}

}  // namespace tcid::runners
