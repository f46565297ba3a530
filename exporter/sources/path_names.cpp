#include "sources/path_names.h"

#include <fmt/core.h>

#include "text/dates.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

constexpr std::string_view kDigits = "0123456789";

int SmallNumber(std::string_view digits) { return text::ParseNumber<int>(digits).value_or(0); }

}  // namespace

std::vector<std::uint64_t> NumbersIn(std::string_view name) {
  std::vector<std::uint64_t> numbers;
  for (std::size_t at = name.find_first_of(kDigits); at != std::string_view::npos; at = name.find_first_of(kDigits)) {
    name.remove_prefix(at);
    const std::string_view digits = name.substr(0, name.find_first_not_of(kDigits));
    numbers.push_back(text::ParseNumber<std::uint64_t>(digits).value_or(UINT64_MAX));
    name.remove_prefix(digits.size());
  }
  return numbers;
}

std::string WithoutNumbers(std::string_view name) {
  static const text::Pattern kNumber(R"([0-9a-f]{7,}|\d+)");
  std::string rest(name);
  kNumber.ReplaceAll(rest, "#");
  return rest;
}

bool IsBuildFolder(std::string_view folder) {
  static const text::Pattern kBuild(fmt::format("(?i){}", kBuildFolder));
  return kBuild.MatchesWhole(folder);
}

std::string_view CommitIn(std::string_view folder) {
  // 32 or 64 digits are more likely a build tool's own hash.
  static const text::Pattern kCommit(
      R"((?i)(?:(commit|sha|git|rev)[-_]|(?:build|run|pipeline|nightly|ci)[-_ #.]?\d+[-_])?([0-9a-f]{7,20}|[0-9a-f]{40}))");
  const auto match = kCommit.MatchWhole(folder);
  if (!match) return {};
  const bool is_plain_number = (*match)[1].empty() && text::ParseNumber<std::uint64_t>((*match)[2]).has_value();
  return is_plain_number ? std::string_view() : (*match)[2];
}

std::optional<Time> DateIn(std::string_view folder) {
  static const text::Pattern kNeverSet(R"((?:^|\D)(?:19[678]\d[-_.][01]\d[-_.][0-3]\d|19700101)(?:\D|$))");
  if (const auto found = text::FindDate(folder)) return found->midnight;
  return kNeverSet.IsFoundIn(folder) ? std::optional(Time()) : std::nullopt;
}

std::optional<Duration> TimeOfDayIn(std::string_view name) {
  // Four digits alone, as in 2026-03-01-1234, are more likely a build's number.
  static const text::Pattern kShape(
      R"(^(?:[-_. ]?\d{6}|T\d{4}(?:\d\d)?|[-_. T]\d\d?[-_:.h]\d\d(?:[-_:.m]\d\d)?)(?:\D|$))");
  static const text::Pattern kFields(R"(^\D?(\d\d?)\D?(\d\d)(?:\D?(\d\d))?)");
  const auto date = text::FindDate(name);
  if (!date) return std::nullopt;
  const std::string_view rest = name.substr(date->text.data() + date->text.size() - name.data());
  const auto fields = kShape.IsFoundIn(rest) ? kFields.Find(rest) : std::nullopt;
  if (!fields) return std::nullopt;
  const std::chrono::hours hours(SmallNumber((*fields)[1]));
  const std::chrono::minutes minutes(SmallNumber((*fields)[2]));
  const std::chrono::seconds seconds(SmallNumber((*fields)[3]));
  if (hours.count() > 23 || minutes.count() > 59 || seconds.count() > 60) return std::nullopt;
  return hours + minutes + seconds;
}

Attempt SplitOffAttempt(std::string_view path) {
  // .NET's test platform files every attempt under Retries/ID/NUMBER/.
  static const text::Pattern kAttempt(
      R"((?:^|[-_. /])((?:(?i:(?:run[-_])?attempts?)[-_ /#=]?|Retries/[^/]+/)(\d{1,4}))(?:[-_. /]|$))");
  const auto match = kAttempt.Find(path);
  if (!match) return {.rest = std::string(path)};
  return {SmallNumber((*match)[2]), Without(path, (*match)[1])};
}

std::string Without(std::string_view path, std::string_view part) {
  std::string_view before = path.substr(0, part.data() - path.data());
  std::string_view after = path.substr(before.size() + part.size());
  const auto is_separator = [](char c) { return text::Contains("-_. ", {&c, 1}); };
  if (!before.empty() && is_separator(before.back())) {
    before.remove_suffix(1);
  } else if ((before.empty() || before.ends_with('/')) && !after.empty() && after.front() != '.' &&
             (after.front() == '/' || is_separator(after.front()))) {
    after.remove_prefix(1);
  }
  return fmt::format("{}{}", before, after);
}

Shard ShardIn(std::string_view path) {
  static const text::Pattern kOutOf(R"((?i)(?:^|\D)(\d{1,4})[-_ ]?of[-_ ]?(\d{1,4})(?:\D|$))");
  static const text::Pattern kShard(R"((?i)(?:^|[^a-z])shard[-_ =]?(\d{1,4})(?:\D|$))");
  if (const auto match = kOutOf.Find(path); match && SmallNumber((*match)[1]) <= SmallNumber((*match)[2])) {
    return {std::to_string(SmallNumber((*match)[1])), SmallNumber((*match)[2])};
  }
  const auto match = kShard.Find(path);
  return {.name = match ? std::to_string(SmallNumber((*match)[1])) : ""};
}

}  // namespace tcid::sources
