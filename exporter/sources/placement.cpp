#include "sources/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "results/limits.h"
#include "sources/archive/names.h"
#include "sources/default_patterns.h"
#include "sources/path_names.h"
#include "sources/transformers_layout.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::sources {
namespace {

void SetRunFolder(const RunFolder& found, Placement& place) {
  const std::string_view name = text::FileName(found.folder);
  place.folder = found.folder;
  place.run_id = name;
  place.date = found.date;
  place.time_of_day = TimeOfDayIn(found.date_text);
  for (const std::string_view folder : text::Split(found.folder, '/')) {
    if (const std::string_view commit = CommitIn(folder); !commit.empty()) place.commit = commit;
  }
  place.numbers = NumbersIn(name.substr(0, name.size() - CommitIn(name).size()));
  if (!found.date) return;
  if (found.folder.ends_with(found.date_text) && text::ParseDate(found.date_text)) {
    place.run_id = text::FormatDate(*found.date);
    place.numbers.clear();
  } else if (found.folder.ends_with(fmt::format("/runs/{}", name)) && !place.numbers.empty()) {
    place.numbers = {place.numbers.back()};  // The run id. The run number before it is per workflow.
  }
}

// `path` must be without its attempt, so that "build-7-attempt-2" is build-7.
void PlaceByFolders(std::string_view path, Placement& place) {
  const std::optional<RunFolder> found = FindRunFolder(path);
  place.job = path.substr(found ? found->folder.size() + 1 : 0);
  if (found) return SetRunFolder(*found, place);
  if (const auto date = text::FindDate(text::FileName(path))) place.date = date->midnight;
  place.time_of_day = TimeOfDayIn(text::FileName(path));
}

Result<void> SetLabelsByGroups(const text::Pattern::Match& match, Placement& place) {
  if (!match.Named("hardware").empty()) place.hardware = match.Named("hardware");
  if (place.hardware.empty()) return Fail(Fault::kForeign, "the pattern finds no hardware in it");
  place.suite = SuiteOfJobName(match.Named("suite"));
  place.model = text::Abridge(ModelOfFolderName(match.Named("model")), kMaxModelNameBytes);
  place.mode = GpuModeNamed(text::Lowercase(match.Named("gpu_mode")));
  return {};
}

// `path` without the groups that differ from run to run or from attempt to attempt.
std::string WithoutGroups(std::string_view path, const text::Pattern::Match& match,
                          std::initializer_list<const char*> groups) {
  static const text::Pattern kAttemptWord(R"((?i)(?:attempt|retry|rerun|try)[-_ /#=]?$)");
  std::vector<std::pair<std::size_t, std::size_t>> spans;
  for (const std::string group : groups) {
    const std::string_view text = match.Named(group);
    if (text.empty()) continue;
    const std::size_t begin = text.data() - path.data();
    const auto word = group == "attempt" ? kAttemptWord.Find(path.substr(0, begin)) : std::nullopt;
    spans.emplace_back(begin - (word ? (*word)[0].size() : 0), begin + text.size());
  }
  // From the back, so that the earlier positions stay right. Groups may be nested.
  std::ranges::sort(spans, std::greater());
  std::string rest(path);
  std::size_t untouched = path.size();
  for (const auto& [begin, end] : spans) {
    if (begin > rest.size()) continue;
    rest = Without(rest, std::string_view(rest).substr(begin, std::min(end, untouched) - begin));
    untouched = begin;
  }
  return rest;
}

Result<void> SetRunByGroups(const text::Pattern::Match& match, Placement& place) {
  const std::string_view date = match.Named("date");
  const std::string_view commit = match.Named("commit");
  const std::string_view named_run = match.Named("run");
  const std::string_view run = named_run.empty() ? commit : named_run;
  if (date.empty() && run.empty()) return {};
  if (!date.empty()) {
    place.date = DateIn(date);
    place.time_of_day = TimeOfDayIn(date);
    if (!place.date) {
      return Fail(Fault::kForeign, fmt::format(R"(the pattern's date, "{}", is not like 2026-03-01)", date));
    }
  }
  place.folder = fmt::format("{}/{}", date, run);
  place.run_id = run.empty() ? date : run;
  place.commit = commit.empty() ? CommitIn(run) : commit;
  if (!place.run_id.ends_with(place.commit) || place.commit.empty() || IsBuildFolder(run)) {
    place.numbers = NumbersIn(place.run_id.substr(0, place.run_id.size() - CommitIn(run).size()));
  }
  return {};
}

Result<void> PlaceByPattern(std::string_view path, const text::Pattern& pattern, Placement& place) {
  const auto match = pattern.MatchWhole(path);
  if (!match) return Fail(Fault::kForeign, "does not match the source's pattern");
  auto placed = SetLabelsByGroups(*match, place).and_then([&] { return SetRunByGroups(*match, place); });
  if (!placed) return placed;

  const Attempt attempt = SplitOffAttempt(WithoutGroups(path, *match, {"date", "run", "branch", "commit", "attempt"}));
  const std::vector<std::uint64_t> numbers = NumbersIn(match->Named("attempt"));
  place.attempt = numbers.empty() ? attempt.number : static_cast<int>(std::min<std::uint64_t>(numbers[0], INT_MAX));
  if (numbers.empty() && !match->Named("attempt").empty()) place.attempt = 2;  // A word, such as "again".
  place.job = attempt.rest;
  if (place.folder.empty()) PlaceByFolders(attempt.rest, place);
  place.branch = match->Named("branch");
  // Each branch may count its builds from 1.
  if (!place.branch.empty() && !place.folder.empty()) place.folder = fmt::format("{}/{}", place.branch, place.folder);

  const std::string_view named_shard = match->Named("shard");
  const Shard shard = ShardIn(place.job);
  place.shard = named_shard.empty() ? shard.name : named_shard;
  place.shards = shard.out_of;
  return {};
}

// The numbers that order a run whose id is like "42" or "build-42.1". A hash or a UUID has none.
std::vector<std::uint64_t> NumbersOfStatedRun(const StatedPlace& stated) {
  static const text::Pattern kNumbered(R"((?:.*[-_ #./])?\pL*\d+)");
  static const text::Pattern kRandom(R"((?i)(?:^|[^\pL\d])[\da-f]*(?:\d[a-f]|[a-f]\d)[\da-f]{3,}(?:[^\pL\d]|$))");
  const bool is_hash =
      stated.commit.starts_with(stated.run) || !CommitIn(stated.run).empty() || kRandom.IsFoundIn(stated.run);
  const bool is_short = stated.run.size() < 7;
  return kNumbered.MatchesWhole(stated.run) && (is_short || !is_hash) ? NumbersIn(stated.run)
                                                                      : std::vector<std::uint64_t>();
}

std::string PathInStatedRun(const StatedPlace& stated) {
  std::vector<std::string> parts{stated.job, stated.shard.empty() ? "" : "shard-" + stated.shard, stated.name,
                                 stated.member};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "/"));
}

}  // namespace

Result<Placement> Place(std::string_view path, const StatedPlacePtr& stated, const config::Source& source) {
  if (!stated) return Place(path, source);
  Placement place{.hardware = stated->hardware.empty() ? source.hardware : stated->hardware};
  place.folder = "run:" + stated->run;
  place.run_id = stated->run;
  place.numbers = NumbersOfStatedRun(*stated);
  place.commit = stated->commit;
  place.branch = stated->branch;
  place.shard = stated->shard;
  place.shards = stated->shards;
  place.attempt = stated->attempt;
  place.job = PathInStatedRun(*stated);
  place.suite = stated->suite;
  place.model = stated->model;
  place.mode = stated->mode;
  place.stated = stated;
  return place;
}

Result<Placement> Place(std::string_view path, const config::Source& source) {
  return PlaceAsWritten(archive::AsUnpacked(path, source), source);
}

Placement PlaceWithinRun(std::string_view path) {
  Attempt attempt = SplitOffAttempt(archive::AsUnpacked(path, {}));
  Shard shard = ShardIn(attempt.rest);
  return {.folder = ".",
          .shard = std::move(shard.name),
          .shards = shard.out_of,
          .attempt = attempt.number,
          .job = std::move(attempt.rest)};
}

Result<Placement> PlaceAsWritten(std::string_view path, const config::Source& source) {
  const std::string valid_path = text::RepairUtf8(std::string(path));
  Placement place{.hardware = source.hardware};
  if (source.pattern) {
    if (const auto placed = PlaceByPattern(valid_path, *source.pattern, place); !placed) return Fail(placed.error());
    return place;
  }
  const Attempt attempt = SplitOffAttempt(valid_path);
  place.attempt = attempt.number;
  PlaceByFolders(attempt.rest, place);
  const Shard shard = ShardIn(place.job);
  place.shard = shard.name;
  place.shards = shard.out_of;
  return place;
}

}  // namespace tcid::sources
