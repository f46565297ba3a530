#include "history/verdict_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "history/latest_runs.h"
#include "text/strings.h"

namespace tcid::history {
namespace {

std::string NameCulprit(const Verdict& verdict) {
  const std::string commit = "commit " + ShortCommit(verdict);
  return verdict.pull_request == 0 ? commit : fmt::format("{}, pull request #{}", commit, verdict.pull_request);
}

}  // namespace

std::string_view Name(Verdict::Kind kind) { return Verdict::kKindNames.at(static_cast<std::size_t>(kind)); }

std::string Describe(const Verdict& verdict) {
  if (verdict.kind == Verdict::Kind::kCulprit) return "culprit: " + NameCulprit(verdict);
  if (verdict.kind == Verdict::Kind::kMachine) return "the machine has changed: the last good commit now fails too";
  return verdict.kind == Verdict::Kind::kFlaky ? "bisection took it for flaky" : "bisection found no culprit";
}

Verdict WithRepository(Verdict verdict, const RunView& view) {
  verdict.repository = view.latest().timeline().config->RepositoryOf(view.stream().source).url;
  return verdict;
}

std::string ShortCommit(const Verdict& verdict) { return verdict.commit.substr(0, 12); }

std::string CommitUrl(const Verdict& verdict) {
  return config::Repository{verdict.repository}.CommitUrl(verdict.commit);
}

// Only the transformers CI's script names pull requests, and it looks them up on GitHub.
std::string PullRequestUrl(const Verdict& verdict) {
  if (verdict.pull_request == 0 || verdict.repository.empty() || config::Repository{verdict.repository}.IsOnGitLab())
    return "";
  return fmt::format("{}/pull/{}", verdict.repository, verdict.pull_request);
}

std::string DescribeVerdicts(std::span<const Verdict> verdicts) {
  constexpr std::size_t kNamedCulprits = 3;
  std::set<std::string_view> commits;
  std::vector<std::string> culprits;
  for (const Verdict& verdict : verdicts) {
    if (verdict.commit.empty() || !commits.insert(verdict.commit).second || commits.size() > kNamedCulprits) continue;
    const std::string url = verdict.pull_request == 0 ? CommitUrl(verdict) : PullRequestUrl(verdict);
    culprits.push_back(url.empty() ? NameCulprit(verdict) : fmt::format("{} ({})", NameCulprit(verdict), url));
  }
  if (commits.size() > kNamedCulprits) culprits.push_back(fmt::format("{} more", commits.size() - kNamedCulprits));
  std::string words = culprits.empty() ? "" : fmt::format(" Bisected to {}.", fmt::join(culprits, " and "));
  if (const auto flaky = std::ranges::count(verdicts, Verdict::Kind::kFlaky, &Verdict::kind); flaky > 0) {
    words += fmt::format(" Bisection took {} for flaky.", text::Plural(flaky, "test"));
  }
  if (std::ranges::count(verdicts, Verdict::Kind::kMachine, &Verdict::kind) > 0)
    words += " The last good commit now fails too, so suspect the machine and not the code.";
  return words;
}

}  // namespace tcid::history
