#include "formats/unsupported.h"

#include "text/pattern.h"

namespace tcid::formats {

std::optional<std::string_view> UnsupportedFormatOf(const Input& input) {
  static const text::Pattern kGoEvent(R"((?m)^\{.*(?:"Action": ?"[\w-]+", ?"Package"|"ImportPath":.*"Action"):)");
  static const text::Pattern kTap(
      R"(^(?:#.*\n)*\s*(?:TAP [Vv]ersion \d|1\.\.\d+(?:\s|$)|(?:not )?ok(?: \d| - |\r?\n)))");
  const std::string_view root = input.xml().name();
  if (root == "TestRun") return "Visual Studio TRX";
  if (root == "test-run") return "NUnit 3";
  if (root == "test-results") return "NUnit 2";
  // <assembly> is also the root of Maven descriptors and Windows manifests, which count no tests.
  if (root == "assemblies" || (root == "assembly" && input.xml().attribute("total"))) return "xUnit.net";
  if (input.json()["results"]["tests"].is_array() && input.json()["results"]["tool"].is_object()) return "CTRF";
  if (input.syntax() == Input::Syntax::kXml) return std::nullopt;
  if (kGoEvent.IsFoundIn(input.start())) return "go test -json";
  if (kTap.IsFoundIn(input.start())) return "TAP";
  return std::nullopt;
}

}  // namespace tcid::formats
