#include "runs/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sources/archive/names.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

std::string Literally(std::string_view text) {
  static const text::Pattern kSpecial(R"([\\.^$*+?()\[\]{}|])");
  std::string quoted(text);
  kSpecial.ReplaceAll(quoted, R"(\\\0)");
  return quoted;
}

// The same text, with any number in place of each of its numbers.
std::string WithAnyNumbers(std::string_view text) {
  static const text::Pattern kNumber(R"(\d+)");
  std::string expression = Literally(text);
  kNumber.ReplaceAll(expression, R"(\\d+)");
  return expression;
}

// Where two paths part: at a folder's or a file's name, which it is split around.
struct Fork {
  std::string_view before;
  std::string_view name;
  bool is_folder = false;
};

Fork ForkOf(std::string_view path, std::string_view other) {
  const std::size_t start = std::string_view(path.begin(), std::ranges::mismatch(path, other).in1).rfind('/') + 1;
  const std::string_view rest = path.substr(start);
  const bool is_folder = text::Contains(rest, "/");
  return {path.substr(0, start), is_folder ? text::Before(rest, "/") : rest.substr(0, rest.rfind('.')), is_folder};
}

class Advisor {
 public:
  Advisor(const Ambiguity& ambiguity, const config::Source& source, const FileVersions& versions)
      : source_(source),
        first_(sources::archive::AsUnpacked(ambiguity.first_path, source)),
        second_(sources::archive::AsUnpacked(ambiguity.second_path, source)),
        fork_(ForkOf(second_, first_)) {
    std::set<std::string> endings;
    for (const auto& file : versions) {
      if (file->source != source.StoreKey()) continue;
      paths_.push_back(sources::archive::AsUnpacked(file->path, source));
      endings.insert(Literally(std::filesystem::path(paths_.back()).extension().string()));
    }
    ending_ = fmt::format(fmt::runtime(endings.size() == 1 ? "{}" : "(?:{})"), fmt::join(endings, "|"));
  }

  std::vector<std::string> Advise() const {
    std::vector<std::string> advice;
    const auto offer = [&](std::string_view reading, const std::vector<std::string>& patterns, const auto& reads_so) {
      for (const std::string& pattern : patterns) {
        const std::optional<Trial> trial = Try(pattern);
        if (!trial || !reads_so(trial->first, trial->second)) continue;
        advice.push_back(fmt::format("If {}, give the source pattern: '{}'{}", reading, pattern,
                                     trial->runs == 0 ? "" : ", which makes " + text::Plural(trial->runs, "run")));
        return;
      }
    };
    using Place = const sources::Placement&;
    offer("each is a run", PatternsOfRuns(), [](Place a, Place b) { return a.folder != b.folder; });
    offer("the second is a retry", PatternsWith("attempt"),
          [](Place a, Place b) { return a.folder == b.folder && a.attempt < b.attempt; });
    offer("they are parts of one run", PatternsWith("shard"),
          [](Place a, Place b) { return a.folder == b.folder && a.shard != b.shard; });
    return advice;
  }

 private:
  struct Trial {
    sources::Placement first;
    sources::Placement second;
    std::int64_t runs = 0;  // 0 if some file has no run folder.
  };

  // Empty if the pattern would leave out a file.
  std::optional<Trial> Try(const std::string& expression) const {
    config::Source source = source_;
    const Result<text::Pattern> pattern = text::Pattern::Compile(expression);
    if (!pattern || text::Contains(expression, "'")) return std::nullopt;
    source.pattern = *pattern;
    std::set<std::string> folders;
    for (const std::string& path : paths_) {
      const auto place = sources::PlaceAsWritten(path, source);
      if (!place) return std::nullopt;
      folders.insert(place->folder);
    }
    return Trial{sources::PlaceAsWritten(first_, source).value(), sources::PlaceAsWritten(second_, source).value(),
                 folders.contains("") ? 0 : std::ssize(folders)};
  }

  // The neatest comes first.
  std::vector<std::string> PatternsOfRuns() const {
    const std::string rest = fork_.is_folder ? "/.*" + ending_ : ending_;
    const std::size_t digit = std::min(fork_.name.find_first_of("0123456789"), fork_.name.size());
    const std::string numbered =
        fmt::format("{}(?P<run>{})", Literally(fork_.name.substr(0, digit)), WithAnyNumbers(fork_.name.substr(digit)));
    std::string folders_above;
    for (std::ptrdiff_t left = std::ranges::count(fork_.before, '/'); left > 0; --left) folders_above += "[^/]+/";
    return {Literally(fork_.before) + numbered + rest, fmt::format("(?P<run>{}[^/]+){}", folders_above, rest),
            "(?P<run>.*)" + ending_};
  }

  // These give the second file a value in the group, and leave every other file as it is.
  std::vector<std::string> PatternsWith(std::string_view group) const {
    const auto around = [&](const std::string& name) {
      return fmt::format("(?:.*/)?{}{}{}|.*{}", name, fork_.is_folder ? "/.*" : "", ending_, ending_);
    };
    const std::size_t digit = fork_.name.find_last_not_of("0123456789") + 1;
    std::vector<std::string> patterns;
    if (digit < fork_.name.size()) {
      patterns.push_back(around(fmt::format(R"({}(?P<{}>\d+))", WithAnyNumbers(fork_.name.substr(0, digit)), group)));
    }
    patterns.push_back(around(
        fmt::format("(?P<{}>{})", group, group == "shard" && !fork_.is_folder ? "[^/]+" : Literally(fork_.name))));
    return patterns;
  }

  const config::Source& source_;
  const std::string first_;
  const std::string second_;
  const Fork fork_;
  std::vector<std::string> paths_;
  std::string ending_;  // Matches the extension of each of the source's files.
};

}  // namespace

std::vector<std::string> Advise(const Ambiguity& ambiguity, const config::Source& source,
                                const FileVersions& versions) {
  if (source.upload) return {"Give each upload its own job or shard, or give the retry a higher attempt"};
  if (source.github) return {"Name the shard or the attempt in each artifact's name"};
  std::vector<std::string> advice = Advisor(ambiguity, source, versions).Advise();
  if (source.pattern) advice.emplace_back("Such a pattern replaces the source's own, so carry over its other groups");
  return advice;
}

}  // namespace tcid::runs
