#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/result.h"

namespace tcid::config {

using Owners = std::set<std::string>;

// The rules of a CODEOWNERS file. Thread-safe.
class CodeOwners {
 public:
  enum class Syntax : std::uint8_t { kGitHub, kGitLab };

  // The file's text, in UTF-8. The error names the file.
  static Result<std::string> Read(const std::filesystem::path& file);

  // `usual` holds unless the file's folder, or a section in it, tells the syntax. A bad line is skipped, as GitHub
  // does.
  CodeOwners(std::filesystem::path file, std::string text, Syntax usual);

  // `path` starts at the repository's root, or with a slash if the root is somewhere within it. An empty path is an
  // unknown file, which only a rule for all files matches.
  Owners Of(const std::string& path) const;

  const std::filesystem::path& file() const { return file_; }
  const std::string& text() const { return text_; }
  Syntax syntax() const { return syntax_; }
  const Owners& names() const { return names_; }
  const std::vector<std::string>& skipped_lines() const { return skipped_lines_; }  // For a person.

 private:
  using Path = std::span<const std::string>;
  struct Rule {
    std::vector<std::string> globs;  // One for each part of a path. "**" stands for any number of parts.
    bool covers_content = false;     // If it names a folder.
    bool excludes = false;
    Owners owners;

    bool Matches(Path path) const;
  };

  Rule RuleFor(std::string_view pattern) const;
  Path FromRoot(Path absolute) const;
  Owners Find(const std::string& path) const;

  const std::filesystem::path file_;
  const std::string text_;
  Syntax syntax_;
  std::map<std::string, std::vector<Rule>> sections_;  // By name, in lower case.
  Owners names_;
  std::vector<std::string> skipped_lines_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Owners> by_path_;  // Each scrape asks for the same few files.
};

}  // namespace tcid::config
