#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/time.h"

// The words and numbers that CI systems put in the names of files and folders.
namespace tcid::sources {

// All of them, so that "2026-03-01_08-45-30" is ordered by its time of day.
std::vector<std::uint64_t> NumbersIn(std::string_view name);

// "results-12.xml" and "results-13.xml" both give "results-#.xml", and so does "results-3f9c2ab.xml".
std::string WithoutNumbers(std::string_view name);

// "build-7", "run_7", "build-7-3f9c2ab", in any letter case.
inline constexpr std::string_view kBuildFolder =
    R"((?:build|run|pipeline|nightly|ci)[-_ #.]?\d+(?:[-_][0-9a-f]{7,40})?)";
bool IsBuildFolder(std::string_view folder);

// The hash in "3f9c2ab", "commit-3f9c2ab" or "build-7-3f9c2ab". Empty if there is none.
std::string_view CommitIn(std::string_view folder);

// Like text::FindDate, but it also finds what a clock that was never set writes, such as 1970-01-01.
std::optional<Time> DateIn(std::string_view folder);

// The time that follows the date in "2026-03-01_17-21-44" or "20260301T1721". Empty if there is none.
std::optional<Duration> TimeOfDayIn(std::string_view name);

struct Attempt {
  int number = 0;    // 0 if the path names none.
  std::string rest;  // "shard-2/a.xml" for "shard-2-attempt-3/a.xml" and for "attempt-3/shard-2/a.xml".
};
Attempt SplitOffAttempt(std::string_view path);

// The path without `part`, which must be a view into it, and without a separator that would then be left over.
std::string Without(std::string_view path, std::string_view part);

struct Shard {
  std::string name;  // Empty if the text names none.
  int out_of = 0;
};
// Finds "shard-2" or "2-of-4".
Shard ShardIn(std::string_view path);

}  // namespace tcid::sources
