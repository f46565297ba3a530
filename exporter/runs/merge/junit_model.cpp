#include "runs/merge/junit_model.h"

#include <fmt/core.h>

#include <algorithm>

#include "results/limits.h"
#include "results/suites.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

std::string_view ModelGroup(const text::Pattern& pattern, std::string_view text) {
  const auto match = pattern.Find(text);
  return match ? match->Named("model") : "";
}

std::string ByUsersPattern(const Case& record, const text::Pattern& pattern) {
  std::string id = fmt::format("{}{}{}", record.classname, record.classname.empty() ? "" : ".", record.name);
  std::string_view model = ModelGroup(pattern, id);
  if (model.empty()) model = ModelGroup(pattern, id = fmt::format("{}::{}", record.classname, record.name));
  return std::string(model.empty() ? ModelGroup(pattern, record.file) : model);
}

// A collection error has its module in the name. Parameters are left out: they may name any model.
std::string_view ByDefaultPattern(const Case& record) {
  static const text::Pattern kDefault(R"((?:^|[./\\])models?[./\\](?P<model>[^./\\:\s]+))");
  const std::string_view name = text::Before(text::Before(record.name, "["), " ");
  for (const std::string_view id : {record.classname, name, record.file}) {
    if (!text::Contains(id, "model")) continue;
    if (const std::string_view model = ModelGroup(kDefault, id); !model.empty() && model != "py") return model;
  }
  return "";
}

// "tests.test_api.TestLogin" is in "tests.test_api".
std::string_view WithoutClasses(std::string_view classname) {
  if (text::Contains(classname, "/")) return text::Before(classname, "::");
  std::string_view module = classname;
  for (std::size_t dot = module.rfind('.'); dot != std::string_view::npos && dot > 0; dot = module.rfind('.')) {
    const std::string_view last = module.substr(dot + 1);
    const std::size_t letter = std::min(last.find_first_not_of('_'), last.size());
    if (letter == last.size() || last[letter] < 'A' || last[letter] > 'Z') break;
    module = module.substr(0, dot);
  }
  return module;
}

// Surefire names a failed @BeforeClass by its class, in a suite that is named so too.
bool IsFailureOfClass(const Case& record, std::string_view suite) {
  return IsFailing(record.status) && record.classname == suite && record.name == suite && text::Contains(suite, ".") &&
         WithoutClasses(suite) != suite;
}

std::string_view ModuleOrSuite(const Case& record, std::string_view suite) {
  static const text::Pattern kBrokenFixture(R"(^\w+ \(([\w.]+)\)$)");  // unittest's "setUpClass (test_x.TestY)"
  if (suite == "(empty)") suite = "";                                  // CTest without a build name.
  if (record.classname.empty()) {
    if (const auto fixture = kBrokenFixture.Find(record.name)) return WithoutClasses((*fixture)[1]);
    if (NamesModule(record, suite)) return record.name;
  } else if (IsFailureOfClass(record, suite) || (record.classname != record.name && record.classname != "test" &&
                                                 !text::Contains(record.classname, " "))) {
    return WithoutClasses(record.classname);
  }
  // The classname is a title, repeats the name, or is Node's constant "test".
  if (!suite.empty()) return suite;
  return record.file.empty() ? kJunitSuite : record.file;
}

}  // namespace

bool NamesModule(const Case& record, std::string_view suite) {
  if (IsFailureOfClass(record, suite)) return true;
  const bool did_not_run = record.status == Status::kError || record.status == Status::kSkipped;
  return did_not_run && record.classname.empty() && !record.name.empty() &&
         (suite == "pytest" || record.message.starts_with("collection failure"));
}

std::string_view StableSuiteName(std::string_view suite) {
  constexpr std::size_t kTimestampSize = sizeof "-20260301120000" - 1;
  const std::size_t dash = suite.find_last_not_of("0123456789");
  const bool stamped = dash != std::string_view::npos && suite[dash] == '-' && suite.size() - dash == kTimestampSize;
  return text::Trim(stamped ? suite.substr(0, dash) : suite);
}

std::string ModelOf(const Case& record, Format format, std::string_view suite,
                    const std::optional<text::Pattern>& pattern) {
  const std::string found = pattern ? ByUsersPattern(record, *pattern) : std::string(ByDefaultPattern(record));
  std::string_view model = found;
  if (model.empty()) model = format == Format::kJunit ? ModuleOrSuite(record, suite) : suite;
  return text::Abridge(model.empty() ? kJunitSuite : model, kMaxModelNameBytes);
}

}  // namespace tcid::runs
