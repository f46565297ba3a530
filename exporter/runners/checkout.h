#pragma once

#include <optional>
#include <string>

#include "runners/children.h"

namespace tcid::runners {

// The git checkout that the process is in. Commits are whole hashes. Failed git commands leave an empty answer.
class Checkout {
 public:
  explicit Checkout(Children& children) : children_(children) {}
  Checkout(const Checkout&) = delete;
  Checkout& operator=(const Checkout&) = delete;

  // Call this first. It fails outside a checkout, and if a tracked file has changes.
  Result<void> Open();
  // Goes back to the branch or commit that Open found.
  Result<void> Restore();

  // The whole hash of a commit that this clone has. `stated` may be any text: only a hash reaches git.
  std::optional<std::string> Find(const std::string& stated);
  bool IsShallow();
  bool IsAncestor(const std::string& older, const std::string& newer);
  // From `newest` back along first parents, without `excluded` and its ancestors.
  Words FirstParents(const std::string& newest, const std::string& excluded);
  Words Parents(const std::string& commit);
  std::string Subject(const std::string& commit);

  // It drops what tests have done to tracked files, and never overwrites any other file.
  Result<void> Switch(const std::string& commit);

 private:
  Result<std::string> Git(Words arguments);  // Its output. An error has what it said.
  Words GitLines(Words arguments);
  Result<void> SwitchTo(const std::string& flag, Words target);

  Children& children_;
  Words original_;  // The arguments for `git checkout`.
  bool has_moved_ = false;
};

}  // namespace tcid::runners
