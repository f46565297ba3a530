#include "config/repository.h"

#include <fmt/core.h>

#include "text/commits.h"
#include "text/pattern.h"

namespace tcid::config {
namespace {

std::string PagesOf(const Repository& repository) {
  return repository.IsOnGitLab() && !repository.url.ends_with("/-") ? repository.url + "/-" : repository.url;
}

}  // namespace

bool Repository::IsOnGitLab() const {
  static const text::Pattern kGitLab(R"((?i)^https?://(?:[^/]*gitlab|[^/]+/[^/]+/[^/]+/))");
  return kGitLab.IsFoundIn(url);
}

std::string Repository::CommitUrl(std::string_view commit) const {
  return url.empty() || !text::IsCommitHash(commit) ? "" : fmt::format("{}/commit/{}", PagesOf(*this), commit);
}

std::string Repository::RangeUrl(std::string_view good, std::string_view bad) const {
  if (CommitUrl(good).empty() || CommitUrl(bad).empty() || text::AreSameCommit(good, bad)) return "";
  return fmt::format("{}/compare/{}...{}", PagesOf(*this), good, bad);
}

}  // namespace tcid::config
