#include "config/codeowners.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <fstream>

#include "results/limits.h"
#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::config {
namespace {

// GitLab's "[Name]", "^[Name]" and "[Name][2]", with the owners that its rules have by default.
const text::Pattern& SectionHeading() {
  static const text::Pattern kHeading(R"((?m)^[ \t]*\^?\[([^\]\n]+)\](?:\[\d+\])?([ \t].*)?$)");
  return kHeading;
}

// A backslash keeps a space within its word.
std::vector<std::string_view> WordsOfLine(std::string_view line) {
  static const text::Pattern kWord(R"((?:\\.|\S)+)");
  return kWord.FindAll(line);
}

bool IsOwnerName(std::string_view word) {
  static const text::Pattern kName(R"(@@?[\w./-]+|[^@\s#]+@[^@\s]+)");
  return word.size() <= kMaxModelNameBytes && kName.MatchesWhole(word);
}

Owners OwnersAmong(std::span<const std::string_view> words) {
  Owners owners;
  for (const std::string_view word : words) {
    if (IsOwnerName(word)) owners.emplace(word);
  }
  return owners;
}

std::vector<std::string> PartsOfPath(std::string_view path) {
  std::vector<std::string> parts;
  for (const std::string_view part : text::Split(path, '/')) {
    if (!part.empty() && part != ".") parts.emplace_back(part);
  }
  return parts;
}

}  // namespace

Result<std::string> CodeOwners::Read(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMostBytes = 3 << 20;  // GitHub's own limit.
  const auto refuse = [&file](Fault fault, std::string_view why) {
    return Fail(fault, fmt::format("{}: {}", file.string(), why));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) return refuse(Fault::kUnreadable, error.message());
  if (size > kMostBytes) return refuse(Fault::kOverLimit, "larger than the limit of 3 MiB for CODEOWNERS");
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return refuse(Fault::kUnreadable, "cannot be read");
  static const text::Pattern kLineEnd("\r\n?");
  std::string text = text::Decode(std::move(bytes));
  kLineEnd.ReplaceAll(text, "\n");
  if (text.find('\0') != std::string::npos) return refuse(Fault::kMalformed, "is not text; save it as UTF-8");
  return text;
}

CodeOwners::CodeOwners(std::filesystem::path file, std::string text, Syntax usual)
    : file_(std::move(file)), text_(std::move(text)), syntax_(usual) {
  const std::filesystem::path folder = file_.parent_path().filename();
  if (folder == ".gitlab" || SectionHeading().IsFoundIn(text_)) syntax_ = Syntax::kGitLab;
  if (folder == ".github") syntax_ = Syntax::kGitHub;

  std::string section;
  Owners by_default;
  int number = 0;
  for (const std::string_view line : text::Split(text_, '\n')) {
    ++number;
    std::vector<std::string_view> words = WordsOfLine(line);
    if (words.empty() || words.front().starts_with('#')) continue;
    if (syntax_ == Syntax::kGitHub) {
      words.erase(std::ranges::find_if(words, [](auto word) { return word.starts_with('#'); }), words.end());
      const auto stray = std::find_if_not(words.begin() + 1, words.end(), IsOwnerName);
      if (words.front().starts_with('!') || stray != words.end()) {
        skipped_lines_.push_back(fmt::format(
            "{}:{}: {}, so the line is skipped", file_.string(), number,
            stray == words.end() ? R"(GitHub's syntax has no "!")" : text::Abridge(*stray, 80) + " is not an owner"));
        continue;
      }
    } else if (const auto heading = SectionHeading().Find(line)) {
      section = text::Lowercase((*heading)[1]);
      by_default = OwnersAmong(WordsOfLine((*heading)[2]));
      continue;
    }
    Rule& rule = sections_[section].emplace_back(RuleFor(words.front()));
    rule.owners = OwnersAmong(std::span(words).subspan(1));
    if (rule.owners.empty()) rule.owners = by_default;
    names_.insert(rule.owners.begin(), rule.owners.end());
  }
}

CodeOwners::Rule CodeOwners::RuleFor(std::string_view pattern) const {
  Rule rule{.excludes = text::ConsumePrefix(pattern, "!")};
  std::string glob(pattern);
  // GitHub has no classes of characters, and folders such as [id] are common.
  static const text::Pattern kBracket(R"(\\?\[)");
  if (syntax_ == Syntax::kGitHub) kBracket.ReplaceAll(glob, R"(\\[)");
  rule.globs = PartsOfPath(glob);
  const bool starts_at_root = pattern.starts_with('/') || (syntax_ == Syntax::kGitHub && rule.globs.size() > 1);
  if (!starts_at_root) rule.globs.insert(rule.globs.begin(), "**");
  if (pattern.ends_with('/')) rule.globs.emplace_back("**");
  if (!rule.globs.empty() && rule.globs.back() == "**") rule.globs.emplace_back("*");
  rule.covers_content = syntax_ == Syntax::kGitHub && !pattern.ends_with("/*");
  return rule;
}

bool CodeOwners::Rule::Matches(Path path) const {
  // Whether the globs so far match exactly the first 0, 1, 2... parts of the path.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& glob : globs) {
    std::vector<bool> next(reached.size());
    for (std::size_t parts = 0; parts < reached.size(); ++parts) {
      next[parts] = glob == "**"
                        ? reached[parts] || (parts > 0 && next[parts - 1])
                        : parts > 0 && reached[parts - 1] && fnmatch(glob.c_str(), path[parts - 1].c_str(), 0) == 0;
    }
    reached = std::move(next);
  }
  return covers_content ? std::count(reached.begin(), reached.end(), true) > 0 : reached.back();
}

// The root is the first folder from which a rule that names something in the root matches.
CodeOwners::Path CodeOwners::FromRoot(Path absolute) const {
  for (Path path = absolute; !path.empty(); path = path.subspan(1)) {
    const auto starts_here = [path](const Rule& it) {
      return !it.globs.empty() && it.globs.front() == path.front() && it.Matches(path);
    };
    for (const auto& [name, rules] : sections_) {
      if (std::ranges::any_of(rules, starts_here)) return path;
    }
  }
  return absolute;
}

Owners CodeOwners::Find(const std::string& path) const {
  const std::vector<std::string> parts = path.empty() ? std::vector<std::string>{"", ""} : PartsOfPath(path);
  const Path from_root = path.starts_with('/') ? FromRoot(parts) : Path(parts);
  Owners owners;
  for (const auto& [name, rules] : sections_) {
    const auto matches = [from_root](const Rule& it) { return it.Matches(from_root); };
    if (std::ranges::any_of(rules, [&](const Rule& it) { return it.excludes && matches(it); })) continue;
    const auto last = std::find_if(rules.rbegin(), rules.rend(), matches);
    if (last != rules.rend()) owners.insert(last->owners.begin(), last->owners.end());
  }
  return owners;
}

Owners CodeOwners::Of(const std::string& path) const {
  constexpr std::size_t kMostRemembered = 20'000;
  const std::scoped_lock lock(mutex_);
  if (by_path_.size() == kMostRemembered) by_path_.clear();
  const auto known = by_path_.find(path);
  return known != by_path_.end() ? known->second : by_path_[path] = Find(path);
}

}  // namespace tcid::config
