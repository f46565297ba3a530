#include "sources/cell.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "results/sorted.h"
#include "sources/path_names.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

bool IsPlatformWord(std::string_view word) {
  static const text::Pattern kPlatform(
      R"((linux|ubuntu|debian|alpine|windows|win|macos|mac|osx|darwin|android|ios|x86|x64|amd64|arm|aarch|)"
      R"(cpu|gpu|cuda|rocm|chrome|chromium|firefox|webkit|safari|edge|gcc|clang|msvc|debug|release)-?[\d.]*|)"
      R"((py|python|pypy|cp|node|jdk|java|go|ruby|php)-?\d\d+|(\pL+-?)?\d+(\.\d+)+)");
  return kPlatform.MatchesWhole(word);
}

// A hash, a random suffix, or a number as long as a timestamp or a process id.
bool IsRandomWord(std::string_view word) {
  static const text::Pattern kRandom(R"(\d{5,}|[\da-f]{8,}|[a-z]*(\d+[a-z]+){2,}\d*)");
  static const text::Pattern kShortHash(R"([\da-f]{6,7})");
  return kRandom.MatchesWhole(word) || (kShortHash.MatchesWhole(word) && word.find_first_of("0123456789") != word.npos);
}

// A dot divides words, except inside a version such as 3.11.
std::vector<std::string> WordsOfPath(std::string_view path) {
  static const text::Pattern kUuid(R"(([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12})");
  static const text::Pattern kDivider(R"([^\pL\pN.]|(\pL)\.|\.(\pL))");
  std::string divided = text::Lowercase(path);
  kUuid.ReplaceAll(divided, R"(\1)");
  kDivider.ReplaceAll(divided, R"(\1 \2)");
  std::vector<std::string> words;
  for (const std::string_view word : text::Split(divided, ' ')) {
    if (word.find_first_not_of('.') != word.npos) words.emplace_back(word);
  }
  return words;
}

void AppendWord(std::string_view word, std::string& name) { name.append(name.empty() ? "" : "-").append(word); }

// The word without its number, if any path may have it: "shard" of "shard2". Otherwise empty.
std::string_view GeneralWord(std::string_view word) {
  static const text::Pattern kGeneral(R"((shard|split|part|chunk|group|batch|worker|gw|job|run|build|of|attempts|)"
                                      R"(results?|reports?|junit|tests?|output)\d*)");
  const auto match = kGeneral.MatchWhole(word);
  return match ? (*match)[1] : "";
}

// A number stays where it may be a version, as in "node-18" or "django-4". It goes from "shard-2" and "results-7".
std::vector<std::string> StableWords(const std::vector<std::string>& words) {
  static const text::Pattern kNumber(R"([\d.]+|\d+of\d+)");
  std::vector<std::string> stable;
  bool may_take_version = false;
  for (const std::string& word : words) {
    const bool after_name = std::exchange(may_take_version, false);
    if (const std::string_view general = GeneralWord(word); !general.empty()) {
      stable.emplace_back(general);
    } else if (!kNumber.MatchesWhole(word)) {
      may_take_version = !IsRandomWord(word);
      if (may_take_version) stable.push_back(word);
    } else if (after_name && word.size() > 1 && word[0] != '0' && !IsRandomWord(word) &&
               IsPlatformWord(stable.back() + "-" + word)) {
      AppendWord(word, stable.back());
    } else if (IsPlatformWord(word) || (after_name && word.size() <= 2)) {
      stable.push_back(word);
    }
  }
  return stable;
}

}  // namespace

Cell::Cell(std::string_view path) {
  static const text::Pattern kRetry(
      R"((?i)(?:^|[^\pL\pN])((?:retry|retries|retried|re-?runs?|last[-_]?failed)(?:[-_/]?(\d{1,3}))?)(?:[^\pL\pN]|$))");
  const auto join = [](std::string_view part) {
    return fmt::format("{}", fmt::join(StableWords(WordsOfPath(part)), "-"));
  };
  // An upload has an attempt of its own, and so may a run folder. The one in this path counts within that.
  constexpr int kMostAttempts = 999;
  static const text::Pattern kPackedAttempt(R"((attempt-\d+)\.tar\.gz/)");  // As `upload reports/*` sends that folder.
  std::string unpacked(path);
  kPackedAttempt.ReplaceAll(unpacked, R"(\1/)");
  const Attempt attempt = SplitOffAttempt(unpacked);
  if (attempt.number > 1) retry = std::min(attempt.number, kMostAttempts);
  path = attempt.rest;
  text::ConsumeSuffix(path, ".xml");
  const std::string_view name = text::FileName(path);
  folder = join(path.substr(0, path.size() - name.size()));
  stem = join(name);

  const auto named_retry = kRetry.Find(path);
  if (named_retry) retry += 1 + text::ParseNumber<int>((*named_retry)[2]).value_or(0);
  const std::string rest = named_retry ? Without(path, (*named_retry)[1]) : std::string(path);
  for (const std::string_view part : text::Split(rest, '/')) {
    for (std::string& word : StableWords(WordsOfPath(part))) {
      if (GeneralWord(word).empty()) words.push_back(std::move(word));
    }
  }
  SortUnique(words);
  std::ranges::copy_if(words, std::back_inserter(platform), IsPlatformWord);
}

bool OnDifferentPlatforms(const Cell& a, const Cell& b) {
  return !std::ranges::includes(a.platform, b.platform) && !std::ranges::includes(b.platform, a.platform);
}

bool IsRunnerName(std::string_view hostname) {
  static const text::Pattern kRunner(
      R"((?i)\S*(runner|agent|localhost|\pL\.\pL|\d\S*\d\S*\d|-[a-z\d]{5}-[a-z\d]{5}$)\S*)");
  return kRunner.MatchesWhole(hostname) || IsRandomWord(hostname);
}

}  // namespace tcid::sources
