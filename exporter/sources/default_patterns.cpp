#include "sources/default_patterns.h"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "sources/path_names.h"
#include "text/pattern.h"

namespace tcid::sources {
namespace {

// The first that matches names the run folder, which ends where the group `run` does. docs/sources.md has examples.
constexpr std::array kDefaultPatterns{
    // 2026-03-01/ or 2026/03/01/, perhaps with a run below it. Of several such dates, the innermost.
    R"({any_folders}(?P<run>(?P<date>{date}|\d{{4}}/\d\d/\d\d){below_date})/.*)",
    // nightly-2026-03-01/ or build-7/, whichever comes first. So build-7/unit-2026-03-01/ is a part of build-7.
    R"({fewest_folders}(?P<run>(?P<date>{name_with_date}){below_date}|{build})/.*)",
    // A build whose number only looks like a date.
    R"({fewest_folders}(?P<run>{build})/.*)",
    // 3f9c2ab/412/. A shorter number below a commit is a shard's.
    R"({fewest_folders}(?P<commit>{commit})/{fewest_folders}(?P<run>\d{{3,}})/.*)",
    // 41/ or 3f9c2ab/. A bare number may be a year, so it counts only where no folder says more.
    R"({fewest_folders}(?P<run>\d+|{commit})/.*)",
};

std::vector<text::Pattern> CompileDefaultPatterns() {
  const std::string date = R"((?:19|2[01])\d\d[-_.]?\d\d[-_.]?\d\d)";
  const std::string name_with_date = fmt::format(R"((?:[^/]*[^/\d])?{}(?:\d{{4}}|\d{{6}})?(?:[^/\d][^/]*)?)", date);
  const std::string below_date = fmt::format(R"((?:/runs/[^/]*\d[^/]*|/{}|/\d+)?)", kBuildFolder);
  std::vector<text::Pattern> patterns;
  for (const char* pattern : kDefaultPatterns) {
    patterns.emplace_back(
        "(?is)" + fmt::format(fmt::runtime(pattern), fmt::arg("any_folders", "(?:[^/]*/)*"),
                              fmt::arg("fewest_folders", "(?:[^/]*/)*?"), fmt::arg("date", date),
                              fmt::arg("name_with_date", name_with_date), fmt::arg("below_date", below_date),
                              fmt::arg("build", kBuildFolder),
                              fmt::arg("commit", "(?:(?:commit|sha|git|rev)[-_])?(?:[0-9a-f]{7,20}|[0-9a-f]{40})")));
  }
  return patterns;
}

}  // namespace

std::optional<RunFolder> FindRunFolder(std::string_view path) {
  static const std::vector<text::Pattern> kPatterns = CompileDefaultPatterns();
  for (const text::Pattern& pattern : kPatterns) {
    const auto match = pattern.MatchesWhole(path) ? pattern.MatchWhole(path) : std::nullopt;
    if (!match) continue;
    const std::string_view run = match->Named("run");
    const std::string_view date = match->Named("date");
    const std::string_view commit = match->Named("commit");
    const RunFolder found{path.substr(0, run.data() + run.size() - path.data()), date, DateIn(date)};
    // What a pattern cannot tell: whether the date is in the calendar, and whether the digits are a hash's.
    const bool date_is_hash = !CommitIn(date).empty() && !IsBuildFolder(date);
    if ((date.empty() || (found.date && !date_is_hash)) && (commit.empty() || !CommitIn(commit).empty())) return found;
  }
  return std::nullopt;
}

}  // namespace tcid::sources
