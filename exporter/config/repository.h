#pragma once

#include <string>
#include <string_view>

namespace tcid::config {

// The pages of the tested code on GitHub or GitLab. A link is empty if there is no address, or a commit is no hash.
struct Repository {
  std::string url;  // No trailing slash. May be empty.

  // It says so, it has subgroups, or the address ends in GitLab's "/-".
  bool IsOnGitLab() const;
  std::string CommitUrl(std::string_view commit) const;
  // The commits after `good`, up to `bad`. Empty if both are the same.
  std::string RangeUrl(std::string_view good, std::string_view bad) const;
};

}  // namespace tcid::config
