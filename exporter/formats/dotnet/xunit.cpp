#include <fmt/core.h>

#include "formats/case_fields.h"
#include "formats/dotnet/names.h"
#include "formats/parsers.h"
#include "formats/report_builder.h"

namespace tcid::formats {
namespace {

std::string XunitMessage(pugi::xml_node element) {
  if (const pugi::xml_node failure = element.child("failure")) {
    return FailureMessage(AttributeText(failure, "exception-type"), ElementText(failure.child("message")),
                          ElementText(failure.child("stack-trace")));
  }
  const pugi::xml_node reason = element.child("reason");
  return ElementText(reason) + ElementText(reason.child("message"));
}

void ReadXunitTest(pugi::xml_node test, std::string_view assembly, ReportBuilder& builder) {
  const std::string classname = AttributeText(test, "type");
  const std::string name = AttributeText(test, "name");
  const Status status = StatusOfWord(
      test.attribute("result").value(),
      {{"Pass", Status::kPassed}, {"Fail", Status::kFailed}, {"Skip", Status::kSkipped}, {"NotRun", Status::kSkipped}});
  builder.AddTest(NamespaceOf(classname), {.classname = classname,
                                           .name = WithoutClass(name, classname),
                                           .file = assembly,
                                           .status = status,
                                           .seconds = DecimalSeconds(test.attribute("time").value()),
                                           .message = XunitMessage(test)});
}

// A failure that belongs to no test, such as that of a fixture's cleanup.
void ReadXunitError(pugi::xml_node error, ReportBuilder& builder) {
  const std::string type = AttributeText(error, "type");
  const std::string name = AttributeText(error, "name");
  // The names of collections and assemblies hold ids and paths that differ from run to run.
  const bool names_class = type == "test-class-cleanup" || std::string_view(error.name()) == "class";
  builder.AddContainer(names_class ? NamespaceOf(name) : "", names_class ? name : fmt::format("({})", type),
                       Status::kError, XunitMessage(error));
}

void ReadXunitAssembly(pugi::xml_node assembly, ReportBuilder& builder) {
  const std::string path = AttributeText(assembly, "name");
  const std::string_view file = EndOfPath(path);
  // Tests are in a <collection>, or in version 1 in a <class>, which has its fixture's failure too.
  for (const pugi::xml_node group : assembly.children()) {
    for (const pugi::xml_node test : group.children("test")) ReadXunitTest(test, file, builder);
    if (group.child("failure")) ReadXunitError(group, builder);
  }
  for (const pugi::xml_node error : assembly.child("errors").children("error")) ReadXunitError(error, builder);

  const auto stated = [assembly](const char* name) { return assembly.attribute(name).value(); };
  builder.NoteStart(assembly.attribute("start-rtf") ? stated("start-rtf")
                                                    : fmt::format("{} {}", stated("run-date"), stated("run-time")));
  builder.NoteClaimedFailures(assembly.attribute("failed").as_int());
  builder.NoteClaimedFailures(assembly.attribute("errors").as_int());
}

}  // namespace

bool IsXunit(const Input& input) {
  const std::string_view root = input.xml().name();
  // <assembly> is also the root of Maven descriptors and Windows manifests, which count no tests.
  return root == "assemblies" || (root == "assembly" && input.xml().attribute("total"));
}

Result<Report> ParseXunit(const Input& input) {
  ReportBuilder builder;
  const pugi::xml_node root = input.xml();
  if (std::string_view(root.name()) == "assembly") ReadXunitAssembly(root, builder);
  for (const pugi::xml_node assembly : root.children("assembly")) ReadXunitAssembly(assembly, builder);
  return std::move(builder).Finish();
}

}  // namespace tcid::formats
