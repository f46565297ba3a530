#include "text/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::text {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view symbol;
  std::string_view spellings;
  Duration length;
};

constexpr std::array<Unit, 7> kUnits{{
    {"", " y year years ", 365 * kDay},
    {"", " w week weeks ", 7 * kDay},
    {"d", " d day days ", kDay},
    {"h", " h hr hrs hour hours ", 1h},
    {"m", " m min mins minute minutes ", 1min},
    {"s", " s sec secs second seconds ", 1s},
    {"ms", " ms ", 1ms},
}};

constexpr Duration kLongestDuration = 100 * 365 * kDay;

int Digits(std::string_view text) { return ParseNumber<int>(text).value_or(0); }

std::optional<Time> ValidDate(std::string_view year, std::string_view month, std::string_view day) {
  const auto date = std::chrono::year(Digits(year)) / Digits(month) / Digits(day);
  if (!date.ok() || Digits(year) < 1990 || Digits(year) > 2199) return std::nullopt;
  return std::chrono::sys_days(date);
}

}  // namespace

std::optional<Time> ParseDate(std::string_view text) {
  if (text.size() == 8) return ValidDate(text.substr(0, 4), text.substr(4, 2), text.substr(6));
  if (text.size() != 10 || text[4] != text[7] || !Contains("-_./", text.substr(4, 1))) return std::nullopt;
  return ValidDate(text.substr(0, 4), text.substr(5, 2), text.substr(8));
}

std::optional<FoundDate> FindDate(std::string_view name) {
  const auto digit_at = [name](std::size_t at) { return at < name.size() && name[at] >= '0' && name[at] <= '9'; };
  for (std::size_t at = 0; at + 8 <= name.size(); ++at) {
    if (!digit_at(at) || (at > 0 && digit_at(at - 1))) continue;
    for (const std::size_t length : {10, 8}) {
      const std::string_view text = name.substr(at, length);
      const std::size_t more_digits =
          std::min(name.find_first_not_of("0123456789", at + text.size()), name.size()) - at - text.size();
      const bool may_be_time_of_day = length == 8 && (more_digits == 4 || more_digits == 6);
      if (const auto date = ParseDate(text); date && (more_digits == 0 || may_be_time_of_day)) {
        return FoundDate{*date, text};
      }
    }
  }
  return std::nullopt;
}

std::optional<Time> ParseZonedTime(std::string_view text) {
  static const Pattern kZoned(R"((?i)(\d{4}-\d\d-\d\d)[T ]+([01]\d|2[0-3]):([0-5]\d)(?::([0-6]\d)(?:[.,]\d+)?)? ?)"
                              R"((?:Z|UTC|GMT|(?:UTC|GMT)?([-+])([01]\d)(?::?([0-5]\d))?))");
  const auto match = kZoned.MatchWhole(Trim(text));
  if (!match) return std::nullopt;
  const auto date = ParseDate((*match)[1]);
  if (!date) return std::nullopt;
  const auto number = [&match](std::size_t group) { return Digits((*match)[group]); };
  const Duration offset = (number(6) * 1h + number(7) * 1min) * ((*match)[5] == "-" ? -1 : 1);
  return *date + number(2) * 1h + number(3) * 1min + number(4) * 1s - offset;
}

std::optional<Duration> ParseDuration(std::string_view text) {
  static const Pattern kPart(R"(^\s*(\d+(?:\.\d+)?)\s*([a-z]+))");
  const std::string lower = Lowercase(Trim(text));
  if (lower == "0") return Duration(0);
  double milliseconds = 0;
  std::string_view rest = lower;
  do {
    const auto part = kPart.Find(rest);
    if (!part) return std::nullopt;
    const std::string spelling = fmt::format(" {} ", (*part)[2]);
    const auto* unit = std::ranges::find_if(kUnits, [&](const Unit& u) { return Contains(u.spellings, spelling); });
    if (unit == kUnits.end()) return std::nullopt;
    milliseconds += ParseNumber<double>((*part)[1]).value_or(INFINITY) * static_cast<double>(unit->length.count());
    rest.remove_prefix((*part)[0].size());
  } while (!rest.empty());
  if (milliseconds > static_cast<double>(kLongestDuration.count())) return std::nullopt;
  return Duration(std::llround(milliseconds));
}

std::string FormatDate(Time time) {
  const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(time));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string FormatTime(Time time) {
  const std::chrono::hh_mm_ss clock(time - Midnight(time));
  return fmt::format("{}T{:02}:{:02}:{:02}Z", FormatDate(time), clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count());
}

std::string FormatDuration(Duration duration) {
  for (const auto* unit = kUnits.begin(); unit != kUnits.end(); ++unit) {
    if (unit->symbol.empty() || duration < unit->length) continue;
    std::string text = fmt::format("{}{}", duration / unit->length, unit->symbol);
    if (const auto* next = unit + 1; unit->length > 1s && duration % unit->length >= next->length) {
      text += fmt::format(" {}{}", duration % unit->length / next->length, next->symbol);
    }
    return text;
  }
  return "0s";
}

}  // namespace tcid::text
