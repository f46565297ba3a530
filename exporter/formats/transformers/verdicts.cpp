#include <algorithm>

#include "formats/parsers.h"
#include "results/limits.h"
#include "results/suites.h"
#include "results/test.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The file has a list of records for each model and device.
template <typename Visit>
void ForEachBisection(Json root, const Visit& visit) {
  root.ForEachMember([&visit](std::string_view model, Json devices) {
    devices.ForEachMember([&](std::string_view, Json records) {
      records.ForEachItem([&](Json record) {
        if (!record["test"].text().empty()) visit(model, record);
      });
    });
  });
}

// The status can say that a commit was found when none was, so the field decides.
Verdict VerdictOf(Json record) {
  static const text::Pattern kCommit("[0-9a-f]{7,64}");
  // Older files call it "commit".
  const std::string_view commit = text::Trim(record[record["commit"].is_text() ? "commit" : "bad_commit"].text());
  if (!kCommit.MatchesWhole(commit)) {
    return {record["status"].text().starts_with("flaky") ? Verdict::Kind::kFlaky : Verdict::Kind::kNoCulprit};
  }
  const Json number = record["pr_number"];
  const std::optional<int> pull_request = number.is_text() ? text::ParseNumber<int>(number.text()) : number.count();
  return {Verdict::Kind::kCulprit, std::string(commit), std::max(0, pull_request.value_or(0))};
}

}  // namespace

bool IsVerdicts(const Input& input) {
  bool has_verdict = false;
  ForEachBisection(input.json(), [&has_verdict](std::string_view, Json record) {
    record.ForEachMember([&](std::string_view key, Json) { has_verdict |= key == "bad_commit" || key == "pr_number"; });
  });
  const DropKind kind = input.drop().kind;
  return kind == DropKind::kVerdicts || (has_verdict && kind == DropKind::kUnknown);
}

Result<Report> ParseVerdicts(const Input& input) {
  if (!input.json().is_object()) return Fail(Fault::kMalformed, "not an object with an entry for each model");
  Report report{.header = {.suites = {{std::string(SuiteInPath(input.drop().path).value_or(kModelsSuite)), 0}}}};
  ForEachBisection(input.json(), [&report](std::string_view model, Json record) {
    text::ConsumePrefix(model, "models_");
    report.bisected.push_back(
        {text::Abridge(model, kMaxModelNameBytes), std::string(CutId(record["test"].text())), VerdictOf(record)});
  });
  return report;
}

}  // namespace tcid::formats
