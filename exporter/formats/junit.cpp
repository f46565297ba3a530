#include "formats/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <unordered_set>

#include "formats/xml.h"
#include "results/limits.h"
#include "results/suites.h"
#include "text/dates.h"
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

void SetOutcome(pugi::xml_node element, Case& record) {
  const std::string status = text::Lowercase(element.attribute("status").value());
  const std::string result = text::Lowercase(element.attribute("result").value());
  if (const pugi::xml_node error = element.child("error")) {
    record.status = Status::kError;
    record.message = FailureText(error);
  } else if (const pugi::xml_node failure = element.child("failure")) {
    record.status = Status::kFailed;
    record.message = FailureText(failure);
  } else if (const pugi::xml_node skipped = element.child("skipped")) {
    record.message = SkipText(skipped);
    // CTest writes these as skips, although it reports them as failures.
    const bool could_not_start =
        IsOneOf(record.message, {"Unable to find executable", "Fixture dependency failed", "Required Files Missing"});
    record.status = status == "notrun" && could_not_start ? Status::kError : Status::kSkipped;
  } else if (IsOneOf(status, {"error", "errored"})) {
    record.status = Status::kError;
  } else if (IsOneOf(status, {"fail", "failed"})) {
    record.status = Status::kFailed;
  } else if (IsOneOf(status, {"notrun", "disabled", "skipped"}) || IsOneOf(result, {"skipped", "suppressed"})) {
    record.status = Status::kSkipped;
  }
}

class JunitReader {
 public:
  Report Read(pugi::xml_node root) && {
    ReadSuite(root, std::string_view(root.name()) == "testsuite" ? AttributeText(root, "name") : "");
    report_.properties.merge(case_properties_);
    report_.suspect = claims_failures_ && std::ranges::none_of(report_.cases, IsFailing, &Case::status);
    if (report_.suspect) report_.header.notes.emplace_back("a header claims failures, but no test case failed");
    return std::move(report_);
  }

 private:
  void ReadSuite(pugi::xml_node suite, const std::string& name) {
    const auto index = static_cast<std::uint32_t>(report_.junit_suites.size());
    report_.junit_suites.push_back(text::Abridge(name, kMaxLabelBytes));
    claims_failures_ |= suite.attribute("failures").as_int() > 0 || suite.attribute("errors").as_int() > 0;
    if (const auto time = text::ParseZonedTime(suite.attribute("timestamp").value())) {
      report_.header.timestamp = std::min(*time, report_.header.timestamp.value_or(*time));
    }
    ReadProperties(suite, report_.properties);
    if (const pugi::xml_node broken = suite.child("error") ? suite.child("error") : suite.child("failure")) {
      report_.cases.push_back({.suite = index, .status = Status::kError, .message = FailureText(broken)});
    }
    for (const pugi::xml_node child : suite.children()) {
      if (IsOneOf(child.name(), {"testsuite", "testsuites"})) ReadSuite(child, AttributeText(child, "name"));
      if (IsOneOf(child.name(), {"testcase"})) ReadCase(child, index);
    }
  }

  void ReadCase(pugi::xml_node element, std::uint32_t suite) {
    Case record{.suite = suite,
                .classname = AttributeText(element, element.attribute("classname") ? "classname" : "class"),
                .name = AttributeText(element, "name"),
                .file = text::Abridge(AttributeText(element, "file"), kMaxLabelBytes),
                .flaky = element.child("flakyFailure") || element.child("flakyError"),
                .seconds = SecondsOf(element)};
    SetOutcome(element, record);
    ReadProperties(element, case_properties_);
    // pytest leaves a nameless record behind for a test that did not finish.
    if (record.status == Status::kPassed && record.name.empty() && record.classname.empty()) return;
    report_.cases.push_back(std::move(record));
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

  Report report_{.header = {.format = Format::kJunit, .suites = {{std::string(kJunitSuite), 0}}}};
  std::map<std::string, std::string> case_properties_;  // They yield to a suite's.
  bool claims_failures_ = false;
};

Result<void> CheckCases(const std::vector<Case>& cases) {
  std::unordered_set<std::string_view> classes;
  for (const Case& record : cases) {
    if (record.classname.size() + record.name.size() > kMaxTestIdBytes) {
      return Fail(Fault::kOverLimit, fmt::format(R"(the test id "{}" is over the limit of {} bytes)",
                                                 text::Abridge(record.classname + record.name, 40), kMaxTestIdBytes));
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

Result<Report> ParseJunit(std::string bytes) {
  XmlDocument document;
  const Result<void> parsed = document.Parse(std::move(bytes));
  const std::string_view root = document.root().name();
  const bool may_be_cut = !parsed && (std::string_view("testsuites").starts_with(root) || root.starts_with("testr"));
  if (!may_be_cut && !IsOneOf(root, {"testsuites", "testsuite", "testrun"})) {
    // A page where a report should be is a download that went wrong.
    return Fail(text::Lowercase(root) == "html" ? Fault::kMalformed : Fault::kForeign,
                fmt::format("not JUnit XML: its root element is <{}>", text::Abridge(root, 40)));
  }
  if (!parsed) return Fail(parsed.error());
  Report report = JunitReader().Read(document.root());
  if (const auto checked = CheckCases(report.cases); !checked) return Fail(checked.error());
  return report;
}

}  // namespace tcid::formats
