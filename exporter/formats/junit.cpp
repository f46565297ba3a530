#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <unordered_set>
#include <utility>

#include "formats/case_fields.h"
#include "formats/parsers.h"
#include "formats/xml.h"
#include "process/heap.h"
#include "results/limits.h"
#include "results/suites.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

constexpr std::size_t kRecordsBetweenReleases = 1 << 15;

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// With both a comma and a dot, the commas divide thousands. A comma alone is the decimal mark.
std::optional<double> SecondsIn(std::string_view stated) {
  if (stated.empty()) return std::nullopt;
  std::string time(text::Trim(stated));
  if (text::Contains(time, ".") || std::ranges::count(time, ',') > 1) std::erase(time, ',');
  std::ranges::replace(time, ',', '.');
  const auto seconds = text::ParseNumber<double>(time);
  return seconds >= 0.0 && seconds < 1e9 ? seconds : std::nullopt;
}

// What a <testcase> states, from one pass over its attributes and children. Of two with one name the first counts.
struct CaseElement {
  explicit CaseElement(pugi::xml_node element) {
    bool has_classname = false;
    for (auto attribute = element.last_attribute(); attribute; attribute = attribute.previous_attribute()) {
      const std::string_view key = attribute.name();
      if (key == "name") name = attribute.value();
      if (key == "classname" || (key == "class" && !has_classname)) classname = attribute.value();
      if (key == "classname") has_classname = true;
      if (key == "time") time = attribute.value();
      if (key == "file") file = attribute.value();
      if (key == "status") status = attribute.value();
      if (key == "result") result = attribute.value();
    }
    for (pugi::xml_node child = element.last_child(); child; child = child.previous_sibling()) {
      const std::string_view tag = child.name();
      if (tag == "error") error = child;
      if (tag == "failure") failure = child;
      if (tag == "skipped") skipped = child;
      if (tag == "properties") properties = child;
      if (tag == "flakyFailure" || tag == "flakyError") flake = child;
      if ((tag == "rerunFailure" || tag == "rerunError") && failed_reruns < UINT8_MAX) ++failed_reruns;
    }
  }

  std::string_view classname, name, time, file, status, result;
  pugi::xml_node error, failure, skipped, flake, properties;
  std::uint8_t failed_reruns = 0;
};

// The summary of a <failure> or an <error>, then its traceback.
std::string FailureText(pugi::xml_node outcome) {
  const pugi::xml_node trace = outcome.child("stackTrace");  // As in a <flakyFailure>.
  return FailureMessage(outcome.attribute("type").value(), outcome.attribute("message").value(),
                        ElementText(trace ? trace : outcome));
}

std::string SkipText(pugi::xml_node skipped) {
  std::string reason = AttributeText(skipped, "message");
  // For a module that is skipped whole, pytest puts the reason in the text.
  if (reason.empty() || reason == "collection skipped") reason = ElementText(skipped);
  return text::Abridge(text::Trim(reason), kMaxLabelBytes);
}

struct CaseEnding {
  Status status = Status::kPassed;
  std::string message;
};

CaseEnding EndingOf(const CaseElement& element) {
  if (element.error) return {Status::kError, FailureText(element.error)};
  if (element.failure) return {Status::kFailed, FailureText(element.failure)};
  if (element.flake && !element.skipped) return {Status::kPassed, FailureText(element.flake)};
  if (!element.skipped && element.status.empty() && element.result.empty()) return {Status::kPassed};
  const std::string status = text::Lowercase(element.status);
  if (element.skipped) {
    std::string reason = SkipText(element.skipped);
    // CTest writes these as skips, although it reports them as failures.
    const bool could_not_start =
        IsOneOf(reason, {"Unable to find executable", "Fixture dependency failed", "Required Files Missing"});
    return {status == "notrun" && could_not_start ? Status::kError : Status::kSkipped, std::move(reason)};
  }
  if (IsOneOf(status, {"error", "errored"})) return {Status::kError};
  if (IsOneOf(status, {"fail", "failed"})) return {Status::kFailed};
  const bool skipped = IsOneOf(status, {"notrun", "disabled", "skipped"}) ||
                       IsOneOf(text::Lowercase(element.result), {"skipped", "suppressed"});
  return {skipped ? Status::kSkipped : Status::kPassed};
}

std::string LabelText(pugi::xml_node element, const char* attribute) {
  return text::Abridge(element.attribute(attribute).value(), kMaxLabelBytes);
}

class JunitReader {
 public:
  Report Read(pugi::xml_node root) && {
    ReadSuite(root, 0);
    if (std::string_view(root.name()) != "testsuite") report_.title = std::exchange(report_.junit_suites[0].name, "");
    report_.properties.merge(case_properties_);
    report_.suspect = claims_failures_ && !has_failures_;
    if (report_.suspect) report_.header.notes.emplace_back("a header claims failures, but no test case failed");
    return std::move(report_);
  }

 private:
  void ReadSuite(pugi::xml_node suite, std::uint32_t parent) {
    const auto index = static_cast<std::uint32_t>(report_.junit_suites.size());
    report_.junit_suites.push_back({.name = LabelText(suite, "name"),
                                    .parent = parent,
                                    .file = LabelText(suite, "file"),
                                    .hostname = LabelText(suite, "hostname"),
                                    .timestamp = ReadTimestamp(suite)});
    claims_failures_ |= suite.attribute("failures").as_int() > 0 || suite.attribute("errors").as_int() > 0;
    ReadProperties(suite.child("properties"), report_.properties);
    const pugi::xml_node error = suite.child("error");
    if (const pugi::xml_node broken = error ? error : suite.child("failure")) {
      Add({.group = index, .status = Status::kError, .message = FailureText(broken)});
    }
    while (const pugi::xml_node child = suite.first_child()) {
      const std::string_view tag = child.name();
      if (tag == "testsuite" || tag == "testsuites") ReadSuite(child, index);
      if (tag == "testcase") ReadCase(CaseElement(child), index);
      suite.remove_child(child);  // So that a large file is never held twice.
    }
  }

  // The header keeps the file's earliest timestamp of each kind: with a zone, and without.
  std::optional<Time> ReadTimestamp(pugi::xml_node suite) {
    const std::string stated = suite.attribute("timestamp").value();
    const std::optional<Time> zoned = text::ParseZonedTime(stated);
    const std::optional<Time> time = zoned ? zoned : text::ParseZonedTime(stated + "Z");
    std::optional<Time>& earliest = zoned ? report_.header.timestamp : report_.header.local_timestamp;
    if (time) earliest = std::min(*time, earliest.value_or(*time));
    return time;
  }

  void ReadCase(const CaseElement& element, std::uint32_t suite) {
    const CaseEnding outcome = EndingOf(element);
    if (element.properties) ReadProperties(element.properties, case_properties_);
    // pytest leaves a nameless record behind for a test that did not finish.
    if (outcome.status == Status::kPassed && element.name.empty() && element.classname.empty()) return;
    Add({.group = suite,
         .classname = element.classname,
         .name = element.name,
         .file = element.file.empty() ? std::string() : text::Abridge(element.file, kMaxLabelBytes),
         .status = outcome.status,
         .flaky = !element.flake.empty(),
         .retry = element.failed_reruns,
         .seconds = SecondsIn(element.time),
         .message = outcome.message});
  }

  void Add(const Case& record) {
    has_failures_ |= IsFailing(record.status);
    report_.Add(record);
    if (report_.records.size() % kRecordsBetweenReleases == 0) process::ReleaseFreeMemory();
  }

  static void ReadProperties(pugi::xml_node list, std::map<std::string, std::string>& properties) {
    constexpr std::size_t kMostProperties = 500;
    for (const pugi::xml_node property : list.children("property")) {
      if (properties.size() >= kMostProperties) return;
      const std::string value = property.attribute("value") ? AttributeText(property, "value") : ElementText(property);
      properties.emplace(text::Abridge(AttributeText(property, "name"), kMaxModelNameBytes),
                         text::Abridge(text::Trim(value), kMaxModelNameBytes));
    }
  }

  Report report_{.header = {.suites = {{std::string(kJunitSuite), 0}}}};
  std::map<std::string, std::string> case_properties_;  // They yield to a suite's.
  bool claims_failures_ = false;
  bool has_failures_ = false;
};

Result<void> CheckCases(const Report& report) {
  std::unordered_set<std::string_view> classes;
  std::string_view last_class;
  for (const Record& record : report.records) {
    const std::string_view classname = record.ClassnameIn(report.Text(record.name));
    const std::string_view name = record.NameIn(report.Text(record.name));
    if (classname.size() + name.size() > kMaxTestIdBytes) {
      return Fail(Fault::kOverLimit,
                  fmt::format(R"(the test id "{}" is over the limit of {} bytes)",
                              text::Abridge(fmt::format("{}{}", classname, name), 40), kMaxTestIdBytes));
    }
    // Some runners give each test a classname of its own, and those never become models.
    if (classname == last_class || classname == name) continue;
    last_class = classname;
    if (!text::Contains(classname, " ")) classes.insert(classname);
    if (classes.size() > kMaxModels) {
      return Fail(Fault::kOverLimit, fmt::format("has more than the limit of {} models or classes", kMaxModels));
    }
  }
  return {};
}

}  // namespace

bool IsJunit(const Input& input) {
  const std::string_view root = input.xml().name();
  if (IsOneOf(root, {"testsuites", "testsuite", "testrun"})) return true;
  // A file can be cut inside the name of its root, and inside a character.
  const std::string_view start = text::Before(root, text::kReplacementCharacter);
  const bool may_be_cut = std::string_view("testsuites").starts_with(start) || start.starts_with("testr");
  return input.syntax() == Input::Syntax::kXml && input.syntax_error() && may_be_cut;
}

Result<Report> ParseJunit(const Input& input) {
  Report report = JunitReader().Read(input.xml());
  if (const auto checked = CheckCases(report); !checked) return Fail(checked.error());
  return report;
}

}  // namespace tcid::formats
