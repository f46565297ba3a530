#include <algorithm>

#include "formats/parsers.h"
#include "results/limits.h"
#include "results/suites.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {

bool IsBisections(const Input& input) { return input.json()["bisected"].is_array(); }

Result<Report> ParseBisections(const Input& input) {
  static const text::Pattern kCommit("[0-9a-f]{7,64}");
  Report report{.header = {.suites = {{std::string(kJunitSuite), 0}}}};
  bool is_valid = true;
  input.json()["bisected"].ForEachItem([&](Json item) {
    const auto* name = std::ranges::find(Verdict::kKindNames, item["kind"].text());
    const Verdict verdict{static_cast<Verdict::Kind>(name - Verdict::kKindNames.begin()),
                          std::string(item["commit"].text())};
    is_valid &=
        name != Verdict::kKindNames.end() && item["test"].is_text() &&
        (verdict.kind == Verdict::Kind::kCulprit ? kCommit.MatchesWhole(verdict.commit) : verdict.commit.empty());
    report.bisected.push_back(
        {text::Abridge(item["model"].text(), kMaxModelNameBytes), std::string(item["test"].text()), verdict});
  });
  if (!is_valid) return Fail(Fault::kMalformed, "each verdict needs a test and a known kind, and a culprit its commit");
  return report;
}

}  // namespace tcid::formats
