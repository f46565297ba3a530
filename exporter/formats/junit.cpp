#include "formats/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <unordered_set>
#include <utility>

#include "formats/xml.h"
#include "results/limits.h"
#include "results/suites.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// With both a comma and a dot, the commas divide thousands. A comma alone is the decimal mark.
std::optional<double> SecondsOf(pugi::xml_node element) {
  std::string time(text::Trim(element.attribute("time").value()));
  if (text::Contains(time, ".") || std::ranges::count(time, ',') > 1) std::erase(time, ',');
  std::ranges::replace(time, ',', '.');
  const auto seconds = text::ParseNumber<double>(time);
  return seconds >= 0.0 && seconds < 1e9 ? seconds : std::nullopt;
}

// The summary of a <failure> or an <error>, then its traceback.
std::string FailureText(pugi::xml_node outcome) {
  const std::string stated = AttributeText(outcome, "message");
  const std::string type = AttributeText(outcome, "type");
  const std::string content = ElementText(outcome);
  std::string summary(text::Trim(stated));
  const std::string_view body = text::Trim(content);
  if (!summary.empty() && !type.empty() && !text::Contains(summary, type)) summary = type + ": " + summary;
  if (summary.empty() && body.empty()) summary = type;
  if (body.starts_with(summary)) return text::Abridge(body, kMaxMessageBytes);
  if (body.empty()) return text::Abridge(summary, kMaxMessageBytes);
  return text::Abridge(summary, kMaxMessageBytes / 3) + "\n\n" + text::Abridge(body, kMaxMessageBytes * 2 / 3);
}

std::string SkipText(pugi::xml_node skipped) {
  std::string reason = AttributeText(skipped, "message");
  // For a module that is skipped whole, pytest puts the reason in the text.
  if (reason.empty() || reason == "collection skipped") reason = ElementText(skipped);
  return text::Abridge(text::Trim(reason), kMaxLabelBytes);
}

struct Outcome {
  Status status = Status::kPassed;
  std::string message;
};

Outcome OutcomeOf(pugi::xml_node element) {
  if (const pugi::xml_node error = element.child("error")) return {Status::kError, FailureText(error)};
  if (const pugi::xml_node failure = element.child("failure")) return {Status::kFailed, FailureText(failure)};
  const std::string status = text::Lowercase(element.attribute("status").value());
  if (const pugi::xml_node skipped = element.child("skipped")) {
    std::string reason = SkipText(skipped);
    // CTest writes these as skips, although it reports them as failures.
    const bool could_not_start =
        IsOneOf(reason, {"Unable to find executable", "Fixture dependency failed", "Required Files Missing"});
    return {status == "notrun" && could_not_start ? Status::kError : Status::kSkipped, std::move(reason)};
  }
  if (IsOneOf(status, {"error", "errored"})) return {Status::kError};
  if (IsOneOf(status, {"fail", "failed"})) return {Status::kFailed};
  const bool skipped = IsOneOf(status, {"notrun", "disabled", "skipped"}) ||
                       IsOneOf(text::Lowercase(element.attribute("result").value()), {"skipped", "suppressed"});
  return {skipped ? Status::kSkipped : Status::kPassed};
}

std::string LabelText(pugi::xml_node element, const char* attribute) {
  return text::Abridge(AttributeText(element, attribute), kMaxLabelBytes);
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
    ReadProperties(suite, report_.properties);
    if (const pugi::xml_node broken = suite.child("error") ? suite.child("error") : suite.child("failure")) {
      Add({.suite = index, .status = Status::kError, .message = FailureText(broken)});
    }
    while (const pugi::xml_node child = suite.first_child()) {
      if (IsOneOf(child.name(), {"testsuite", "testsuites"})) ReadSuite(child, index);
      if (IsOneOf(child.name(), {"testcase"})) ReadCase(child, index);
      suite.remove_child(child);  // The records reuse its memory, so a large file is never held twice.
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

  void ReadCase(pugi::xml_node element, std::uint32_t suite) {
    const std::string classname = AttributeText(element, element.attribute("classname") ? "classname" : "class");
    const std::string name = AttributeText(element, "name");
    const Outcome outcome = OutcomeOf(element);
    ReadProperties(element, case_properties_);
    // pytest leaves a nameless record behind for a test that did not finish.
    if (outcome.status == Status::kPassed && name.empty() && classname.empty()) return;
    Add({.suite = suite,
         .classname = classname,
         .name = name,
         .file = LabelText(element, "file"),
         .status = outcome.status,
         .flaky = element.child("flakyFailure") || element.child("flakyError"),
         .seconds = SecondsOf(element),
         .message = outcome.message});
  }

  void Add(const Case& record) {
    has_failures_ |= IsFailing(record.status);
    report_.cases.Add(record);
  }

  static void ReadProperties(pugi::xml_node parent, std::map<std::string, std::string>& properties) {
    constexpr std::size_t kMostProperties = 500;
    for (const pugi::xml_node property : parent.child("properties").children("property")) {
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

Result<void> CheckCases(const CaseList& cases) {
  std::unordered_set<std::string_view> classes;
  for (const Case record : cases) {
    if (record.classname.size() + record.name.size() > kMaxTestIdBytes) {
      return Fail(Fault::kOverLimit,
                  fmt::format(R"(the test id "{}" is over the limit of {} bytes)",
                              text::Abridge(fmt::format("{}{}", record.classname, record.name), 40), kMaxTestIdBytes));
    }
    // Some runners give each test a classname of its own, and those never become models.
    if (record.classname != record.name && !text::Contains(record.classname, " ")) classes.insert(record.classname);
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
  if (const auto checked = CheckCases(report.cases); !checked) return Fail(checked.error());
  return report;
}

}  // namespace tcid::formats
