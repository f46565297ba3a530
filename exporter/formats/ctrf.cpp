#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "formats/case_fields.h"
#include "formats/parsers.h"
#include "formats/report_builder.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The specification has a list. Older reporters join the names with " > ".
std::vector<std::string_view> CtrfSuites(Json suite) {
  constexpr std::string_view kSeparator = " > ";
  std::vector<std::string_view> names;
  suite.ForEachItem([&names](Json name) { names.push_back(name.text()); });
  for (std::string_view rest = suite.text(); !rest.empty();) {
    names.push_back(text::Before(rest, kSeparator));
    rest.remove_prefix(std::min(names.back().size() + kSeparator.size(), rest.size()));
  }
  std::erase(names, "");
  for (std::string_view& name : names) name = text::Contains(name, " ") ? name : EndOfPath(name);
  return names;
}

// The outermost suite, unless another is a source file: Playwright puts the browser first.
std::string_view ModelAmongSuites(const std::vector<std::string_view>& suites) {
  static const text::Pattern kScript(R"(\S+\.[cm]?[jt]sx?)");
  const auto script = std::ranges::find_if(suites, [](std::string_view name) { return kScript.MatchesWhole(name); });
  return script == suites.end() ? suites.front() : *script;
}

void AddCtrfTest(Json test, ReportBuilder& builder) {
  // A reporter writes "other" for whatever the format has no word for, and the test runner's word in `rawStatus`.
  const bool has_raw_status = test["status"].text() == "other" && !test["rawStatus"].text().empty();
  const std::string_view word = test[has_raw_status ? "rawStatus" : "status"].text();
  const Status status = StatusOfWord(text::Lowercase(word), {{"passed", Status::kPassed},
                                                             {"failed", Status::kFailed},
                                                             {"skipped", Status::kSkipped},
                                                             {"pending", Status::kSkipped},
                                                             {"todo", Status::kSkipped},
                                                             {"disabled", Status::kSkipped}});
  std::string message = FailureMessage("", test["message"].text(), test["trace"].text());
  if (status == Status::kError)
    message = fmt::format("The report gives the unknown status \"{}\"\n\n{}", text::Abridge(word, 80), message);
  const std::string_view name = test["name"].text();
  const std::vector<std::string_view> suites = CtrfSuites(test["suite"]);
  // pytest's plugin has the file in the name: "tests/test_cart.py::test_total".
  const bool is_node_id = suites.empty() && text::Before(name, "::").ends_with(".py");
  const std::string_view file = is_node_id ? text::Before(name, "::") : EndOfPath(test["filePath"].text());
  // That plugin counts a test's parameters as its retries.
  const int retries = is_node_id ? 0 : std::min(test["retries"].count().value_or(0), UINT8_MAX);
  bool was_retried = test["flaky"].is_true() || retries > 0;
  test["retryAttempts"].ForEachItem([&](Json attempt) {
    if (attempt["status"].text() != "failed") return;
    was_retried = true;
    if (message.empty()) message = FailureMessage("", attempt["message"].text(), attempt["trace"].text());
  });
  const std::string joined = fmt::format("{}", fmt::join(suites, " > "));
  const std::string_view classname = suites.empty() ? file : joined;
  const std::optional<double> milliseconds = test["duration"].number();
  builder.AddTest(suites.empty() ? file : ModelAmongSuites(suites),
                  {.classname = is_node_id ? "" : classname,
                   .name = name,
                   .file = file,
                   .status = status,
                   .flaky = status == Status::kPassed && was_retried,
                   .retry = static_cast<std::uint8_t>(IsFailing(status) ? retries : 0),
                   .seconds = milliseconds ? std::optional(*milliseconds / 1000) : std::nullopt,
                   .message = message});
}

// In milliseconds since 1970, though some reporters write seconds. The two ranges do not meet.
void NoteCtrfStart(double start, ReportBuilder& builder) {
  constexpr double kEarliest = 1e9;
  constexpr double kLatest = 7e9;
  const double seconds = start > kLatest ? start / 1000 : start;
  if (seconds < kEarliest || seconds > kLatest) return;
  builder.NoteStart(Time(std::chrono::seconds(static_cast<std::int64_t>(seconds))));
}

}  // namespace

bool StartsLikeCtrf(std::string_view start) {
  static const text::Pattern kCtrf(R"((?s)^\{.*(?:"reportFormat"\s*:\s*"CTRF"|"results"\s*:\s*\{\s*"tool"\s*:\s*\{))");
  return kCtrf.IsFoundIn(start);
}

bool IsCtrf(const Input& input) {
  const Json results = input.json()["results"];
  return input.json()["reportFormat"].text() == "CTRF" || (results["tool"].is_object() && results["tests"].is_array());
}

Result<Report> ParseCtrf(const Input& input) {
  const Json results = input.json()["results"];
  ReportBuilder builder;
  bool sound = results["tests"].is_array();
  results["tests"].ForEachItem([&](Json test) {
    sound = sound && test.is_object();
    if (sound) AddCtrfTest(test, builder);
  });
  if (!sound) return Fail(Fault::kMalformed, R"(CTRF whose "results.tests" is not a list of tests)");
  NoteCtrfStart(results["summary"]["start"].number().value_or(0), builder);
  builder.NoteClaimedFailures(results["summary"]["failed"].number().value_or(0));
  builder.AddProperty("commit", results["environment"]["commit"].text());
  builder.AddProperty("branch", results["environment"]["branchName"].text());
  builder.AddProperty("build_url", results["environment"]["buildUrl"].text());
  return std::move(builder).Finish();
}

}  // namespace tcid::formats
