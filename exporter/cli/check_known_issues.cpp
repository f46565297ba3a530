#include "cli/check_known_issues.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/known_issues.h"
#include "text/strings.h"

namespace tcid::cli {

std::vector<std::string> DescribeKnownIssues(const history::Timeline& timeline) {
  constexpr std::size_t kMostNamed = 10;
  const std::vector<config::KnownIssue>& issues = timeline.config->analysis.known_issues;
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < issues.size(); ++index) {
    const config::KnownIssue& issue = issues[index];
    std::set<std::string> matches;
    for (const KnownFailure& it : history::CoveredBy(timeline, issue)) matches.insert(issue.test ? it.test : it.model);
    std::vector<std::string> named(matches.begin(), matches.end());
    if (named.size() > kMostNamed) {
      named.resize(kMostNamed);
      named.push_back(fmt::format("and {} more", matches.size() - kMostNamed));
    }
    lines.push_back(fmt::format("known_issues[{}] ({}){} matches {} in the latest runs{}{}", index, issue.written,
                                analysis::HasExpired(issue, Now()) ? ", which has expired," : "",
                                text::Plural(std::ssize(matches), issue.test ? "test" : "model"),
                                named.empty() ? "" : ": ", fmt::join(named, ", ")));
  }
  return lines;
}

}  // namespace tcid::cli
