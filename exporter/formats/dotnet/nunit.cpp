#include <fmt/core.h>

#include "formats/case_fields.h"
#include "formats/dotnet/names.h"
#include "formats/parsers.h"
#include "formats/report_builder.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The result can be "Failed(Child)", and the label can be any text.
Status NunitStatus(pugi::xml_node element) {
  const Status status =
      StatusOfWord(text::Before(element.attribute("result").value(), "("), {{"Passed", Status::kPassed},
                                                                            {"Warning", Status::kPassed},
                                                                            {"Failed", Status::kFailed},
                                                                            {"Skipped", Status::kSkipped},
                                                                            {"Inconclusive", Status::kSkipped}});
  const std::string_view label = element.attribute("label").value();
  const bool is_error = label == "Error" || label == "Invalid" || label == "Cancelled";
  return status == Status::kFailed && is_error ? Status::kError : status;
}

std::string NunitMessage(pugi::xml_node element) {
  const pugi::xml_node failure = element.child("failure");
  if (!failure) return ElementText(element.child("reason").child("message"));
  return FailureMessage("", ElementText(failure.child("message")), ElementText(failure.child("stack-trace")));
}

void ReadNunitCase(pugi::xml_node element, std::string_view assembly, ReportBuilder& builder) {
  const std::string name = AttributeText(element, "name");
  const std::string full_name = AttributeText(element, "fullname");
  const std::string stated_class = AttributeText(element, "classname");
  // Only the full name has the arguments of a parameterised fixture.
  std::string_view classname = full_name;
  if (!text::ConsumeSuffix(classname, name) || !text::ConsumeSuffix(classname, ".")) classname = stated_class;
  const pugi::xml_attribute duration = element.attribute("duration");
  builder.AddTest(NamespaceOf(classname),
                  {.classname = classname,
                   .name = name,
                   .file = assembly,
                   .status = NunitStatus(element),
                   .seconds = DecimalSeconds((duration ? duration : element.attribute("time")).value()),
                   .message = NunitMessage(element)});
}

// Also reads the root, which is a suite in all but its name.
void ReadNunitSuite(pugi::xml_node suite, std::string_view assembly, ReportBuilder& builder) {
  const std::string_view type = suite.attribute("type").value();
  const std::string full_name = AttributeText(suite, "fullname");
  if (type == "Assembly") assembly = EndOfPath(full_name);
  const std::int64_t failures_before = builder.failures();
  for (const pugi::xml_node child : suite.children()) {
    const std::string_view kind = child.name();
    if (kind == "test-suite") ReadNunitSuite(child, assembly, builder);
    if (kind == "test-case") ReadNunitCase(child, assembly, builder);
  }
  // As when a fixture's teardown fails, which leaves all of its cases green, or an assembly cannot be loaded.
  if (builder.failures() > failures_before || !suite.attribute("result") || !IsFailing(NunitStatus(suite))) return;
  const std::string id = type == "Assembly" ? AttributeText(suite, "name") : full_name;
  builder.AddContainer(type == "TestFixture" ? NamespaceOf(full_name) : "", type.empty() ? "(test run)" : id,
                       Status::kError, NunitMessage(suite));
}

}  // namespace

bool IsNunit(const Input& input) { return std::string_view(input.xml().name()) == "test-run"; }

Result<Report> ParseNunit(const Input& input) {
  const pugi::xml_node run = input.xml();
  ReportBuilder builder;
  ReadNunitSuite(run, "", builder);
  // Early versions have the date apart.
  builder.NoteStart(fmt::format("{} {}", run.attribute("run-date").value(), run.attribute("start-time").value()));
  builder.NoteClaimedFailures(run.attribute("failed").as_int());
  return std::move(builder).Finish();
}

}  // namespace tcid::formats
