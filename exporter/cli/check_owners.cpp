#include "cli/check_owners.h"

#include <fmt/core.h>

#include "history/triage/owners.h"
#include "text/strings.h"

namespace tcid::cli {

std::vector<std::string> DescribeOwners(const history::Timeline& timeline) {
  constexpr std::size_t kMostExamples = 3;
  const config::Alerting& settings = timeline.config->alerting;
  if (!settings.HasOwners()) return {};
  history::TestFiles files;
  for (const history::Stream& stream : timeline.streams) {
    if (stream.id.branch.empty()) files.merge(history::FilesOfTests(timeline, stream, stream.runs.back()));
  }
  std::int64_t owned = 0;
  std::int64_t without_file = 0;
  std::vector<std::string> examples;
  for (const auto& [name, file] : files) {
    const auto& [model, test] = name;
    const std::string path = history::PathOfTest(test, file);
    without_file += path.empty() ? 1 : 0;
    if (!history::OwnersOfTest(settings, model, test, file).empty()) {
      ++owned;
    } else if (examples.size() < kMostExamples) {
      examples.push_back(fmt::format("  no owner: {}{}{}", test, path.empty() ? "" : ", in ", path));
    }
  }
  std::vector<std::string> lines{
      fmt::format("{} of {} in the latest runs found an owner.", owned, text::Plural(std::ssize(files), "test"))};
  lines.insert(lines.end(), examples.begin(), examples.end());
  if (!settings.codeowners) return lines;
  if (without_file > 0) {
    lines.push_back(
        fmt::format("  Neither the report nor the id names the file of {}, which only the rule * can match.",
                    text::Plural(without_file, "test")));
  }
  const bool is_gitlabs = settings.codeowners->syntax() == config::CodeOwners::Syntax::kGitLab;
  lines.push_back(fmt::format("  {} was read in {}'s syntax.", settings.codeowners->file().string(),
                              is_gitlabs ? "GitLab" : "GitHub"));
  for (const std::string& line : settings.codeowners->skipped_lines()) lines.push_back("  WARNING  " + line);
  return lines;
}

}  // namespace tcid::cli
