#include "runners/checkout.h"

#include <fmt/core.h>

#include <thread>

#include "sources/folder/files.h"
#include "text/commits.h"
#include "text/strings.h"

namespace tcid::runners {

Result<std::string> Checkout::Git(Words arguments) {
  const std::string action = arguments.front();
  arguments.insert(arguments.begin(), "git");
  const Launch launch{.words = std::move(arguments),
                      .output = children_.scratch() / "git-output",
                      .errors = children_.scratch() / "git-errors"};
  return children_.RunToEnd(launch).and_then([&](Children::Ending ending) -> Result<std::string> {
    const bool has_succeeded = ending == Children::Ending::kSucceeded;
    std::string said(text::Trim(sources::ReadFile(has_succeeded ? launch.output : launch.errors, {}).value_or("")));
    if (has_succeeded) return said;
    return Fail(Fault::kUnreadable, fmt::format("git {} failed: {}", action, text::Abridge(said, 1000)));
  });
}

Words Checkout::GitLines(Words arguments) {
  const std::string output = Git(std::move(arguments)).value_or("");
  if (output.empty()) return {};
  const std::vector<std::string_view> lines = text::Split(output, '\n');
  return {lines.begin(), lines.end()};
}

Result<void> Checkout::Open() {
  const auto changes = Git({"status", "--porcelain", "--untracked-files=no"});
  if (!changes) return Fail(changes.error());
  if (!changes->empty()) {
    return Fail(Fault::kMalformed, fmt::format("the checkout has uncommitted changes ({}); commit or stash them first",
                                               text::Before(*changes, "\n")));
  }
  const auto commit = Git({"rev-parse", "--verify", "HEAD"});
  if (!commit) return Fail(commit.error());
  const std::string reference = Git({"symbolic-ref", "HEAD"}).value_or("");
  std::string_view branch = reference;
  original_ = text::ConsumePrefix(branch, "refs/heads/") ? Words{std::string(branch)} : Words{"--detach", *commit};
  return {};
}

Result<void> Checkout::Restore() {
  if (!has_moved_) return {};
  // Whatever is in the way of a file that was tracked at the start is a test's doing.
  return SwitchTo("--force", original_).map_error([this](Error error) {
    error.message = fmt::format("could not go back to {}: {}", original_.back(), error.message);
    return error;
  });
}

std::optional<std::string> Checkout::Find(const std::string& stated) {
  if (!text::IsCommitHash(stated)) return std::nullopt;
  const std::string whole = Git({"rev-parse", "--verify", "--quiet", stated + "^{commit}"}).value_or("");
  // A branch or a tag may be named like a hash.
  return whole.starts_with(text::Lowercase(stated)) ? std::optional(whole) : std::nullopt;
}

bool Checkout::IsShallow() { return Git({"rev-parse", "--is-shallow-repository"}).value_or("") == "true"; }

bool Checkout::IsAncestor(const std::string& older, const std::string& newer) {
  return Git({"merge-base", "--is-ancestor", older, newer}).has_value();
}

Words Checkout::FirstParents(const std::string& newest, const std::string& excluded) {
  return GitLines({"rev-list", "--first-parent", newest, "^" + excluded, "--"});
}

Words Checkout::Parents(const std::string& commit) { return GitLines({"rev-parse", commit + "^@"}); }

std::string Checkout::Subject(const std::string& commit) {
  return Git({"log", "-1", "--no-show-signature", "--format=%s", commit, "--"}).value_or("");
}

Result<void> Checkout::Switch(const std::string& commit) {
  // Some caches know a file by the second in which it was written, and the job's own checkout may be of this one.
  constexpr Duration kCoarsestTick{20};
  if (!std::exchange(has_moved_, true))
    std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(Now()) + kCoarsestTick);
  return SwitchTo("--no-overwrite-ignore", {"--detach", commit});
}

Result<void> Checkout::SwitchTo(const std::string& flag, Words target) {
  target.insert(target.begin(), {"checkout", "--quiet", "--recurse-submodules", flag});
  target.emplace_back("--");
  return Git({"reset", "--quiet", "--hard"}).and_then([&](const std::string&) { return Git(target); }).map([](auto&&) {
  });
}

}  // namespace tcid::runners
