#include "sources/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "results/limits.h"
#include "results/suites.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

using Folders = std::span<const std::string_view>;

bool IsBuildFolder(std::string_view folder) {
  static const text::Pattern kBuild(R"((?i)(?:build|run|pipeline|nightly|ci)[-_ #.]?\d+)");
  return kBuild.MatchesWhole(folder);
}

bool IsNumber(std::string_view folder) { return text::ParseNumber<std::uint64_t>(folder).has_value(); }

// All of them, so that "2026-03-01_08-45-30" is ordered by its time of day.
std::vector<std::uint64_t> NumbersIn(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  std::vector<std::uint64_t> numbers;
  for (std::size_t at = name.find_first_of(kDigits); at != std::string_view::npos; at = name.find_first_of(kDigits)) {
    name.remove_prefix(at);
    const std::string_view digits = name.substr(0, name.find_first_not_of(kDigits));
    numbers.push_back(text::ParseNumber<std::uint64_t>(digits).value_or(UINT64_MAX));
    name.remove_prefix(digits.size());
  }
  return numbers;
}

void SetRunFolder(Folders folders, Placement& place) {
  place.folder = fmt::format("{}", fmt::join(folders, "/"));
  place.run_id = folders.back();
  place.numbers = NumbersIn(folders.back());
}

// The date that ends at folders[index]: in its name, or spread over three as 2026/03/01.
std::optional<Time> DateAt(Folders folders, std::size_t index) {
  if (const auto found = text::FindDate(folders[index])) return found->midnight;
  if (index < 2 || folders[index].size() != 2) return std::nullopt;
  return text::ParseDate(fmt::format("{}", fmt::join(folders.subspan(index - 2, 3), "/")));
}

void PlaceBelowDate(Folders folders, std::size_t date_index, Placement& place) {
  const Folders below = folders.subspan(date_index + 1);
  if (below.size() >= 2 && below[0] == "runs" && !NumbersIn(below[1]).empty()) {
    SetRunFolder(folders.first(date_index + 3), place);
    place.numbers = {place.numbers.back()};  // The run id. The run number before it is per workflow.
    place.level = HubLevel::kRuns;
  } else if (!below.empty() && (IsBuildFolder(below[0]) || IsNumber(below[0]))) {
    SetRunFolder(folders.first(date_index + 2), place);
  } else {
    SetRunFolder(folders.first(date_index + 1), place);
    if (place.run_id.size() == 2 || text::ParseDate(place.run_id)) {
      place.run_id = text::FormatDate(*place.date);
      place.numbers.clear();
      place.level = HubLevel::kDate;
    }
  }
}

void PlaceByFolders(std::string_view path, Placement& place) {
  const std::vector<std::string_view> parts = text::Split(path, '/');
  const Folders folders = Folders(parts).first(parts.size() - 1);
  const auto build = std::ranges::find_if(folders, IsBuildFolder);
  for (std::size_t index = folders.size(); index-- > 0;) {
    // Below build-7, "unit-2026-03-01" is a part of that build.
    if (std::cmp_greater(index, build - folders.begin()) && !text::ParseDate(folders[index])) continue;
    place.date = DateAt(folders, index);
    if (place.date) return PlaceBelowDate(folders, index, place);
  }
  // A bare number may be a year, so it counts only where no folder says more.
  const auto numbered = build == folders.end() ? std::ranges::find_if(folders, IsNumber) : build;
  if (numbered != folders.end()) {
    SetRunFolder(folders.first(numbered - folders.begin() + 1), place);
  } else if (const auto found = text::FindDate(parts.back())) {
    place.date = found->midnight;
  }
}

Result<void> PlaceByGroups(const text::Pattern::Match& match, Placement& place) {
  if (!match.Named("hardware").empty()) place.hardware = match.Named("hardware");
  if (place.hardware.empty()) return Fail(Fault::kForeign, "the pattern finds no hardware in it");
  place.suite = match.Named("suite");
  if (const auto* job = std::ranges::find(kCiJobs, place.suite, &CiJob::name); job != kCiJobs.end()) {
    place.suite = job->suite;
  }
  std::string_view model = match.Named("model");
  text::ConsumePrefix(model, "models_");
  place.model = text::Abridge(model, kMaxModelNameBytes);
  place.mode = GpuModeNamed(text::Lowercase(match.Named("gpu_mode")));

  const std::string_view date = match.Named("date");
  const std::string_view run = match.Named("run");
  if (date.empty() && run.empty()) return {};
  if (!date.empty()) {
    const auto found = text::FindDate(date);
    if (!found) return Fail(Fault::kForeign, fmt::format(R"(the pattern's date, "{}", is not like 2026-03-01)", date));
    place.date = found->midnight;
  }
  place.folder = fmt::format("{}/{}", date, run);
  place.run_id = run.empty() ? date : run;
  place.numbers = NumbersIn(place.run_id);
  return {};
}

}  // namespace

Result<Placement> Place(std::string_view path, const config::Source& source) {
  const std::string valid_path = text::RepairUtf8(std::string(path));
  Placement place{.hardware = source.hardware};
  if (source.pattern) {
    const auto match = source.pattern->MatchWhole(valid_path);
    if (!match) return Fail(Fault::kForeign, "does not match the source's pattern");
    if (const auto placed = PlaceByGroups(*match, place); !placed) return Fail(placed.error());
  }
  if (place.folder.empty()) PlaceByFolders(valid_path, place);
  return place;
}

}  // namespace tcid::sources
