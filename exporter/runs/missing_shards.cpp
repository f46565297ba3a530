#include "runs/missing_shards.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "sources/cell.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

constexpr std::size_t kMostShardsNamed = 5;

// Shards are named if they are numbered, from 0 or from 1.
std::string DescribeMissing(const std::set<std::string>& present, std::ptrdiff_t missing, int declared) {
  std::set<int> numbers;
  for (const std::string& shard : present) numbers.insert(text::ParseNumber<int>(shard).value_or(-1));
  std::vector<int> absent;
  const int first = numbers.contains(0) ? 0 : 1;
  for (int shard = first; shard < first + declared && absent.size() <= kMostShardsNamed; ++shard) {
    if (!numbers.contains(shard)) absent.push_back(shard);
  }
  if (present.empty() || std::ssize(absent) != missing) return fmt::format("{} of {} shards", missing, declared);
  return fmt::format("{} {} of {}", missing == 1 ? "shard" : "shards", fmt::join(absent, ", "), declared);
}

// The files of one attempt of one job's shard.
struct ShardAttempt {
  int announced = 0;
  std::set<std::string_view> names;  // Of those that have come, readable or not.
};

// "2 of the 3 files of shard 1". Empty if every file that an upload announced has come.
std::string MissingFiles(const RunFiles& run) {
  std::map<std::pair<std::string_view, std::string_view>, std::map<int, ShardAttempt>> by_job_and_shard;
  const auto add = [&by_job_and_shard](const StatedPlace& file) {
    ShardAttempt& attempt = by_job_and_shard[{file.job, file.shard}][file.attempt];
    attempt.announced = std::max(attempt.announced, file.files);
    attempt.names.insert(file.name);
  };
  for (const RunFile& file : run.files) {
    // The transformers CI's files of one job can be of several suites, and so of several runs.
    if (file.place.stated && HasCases(file.version->header.format)) add(*file.place.stated);
  }
  for (const StatedPlacePtr& file : run.unread) add(*file);

  for (const auto& [job_and_shard, attempts] : by_job_and_shard) {
    const auto& [job, shard] = job_and_shard;
    const ShardAttempt& last = attempts.rbegin()->second;
    if (std::ssize(last.names) >= last.announced) continue;
    return fmt::format("{} of the {} files{}{}", last.announced - std::ssize(last.names), last.announced,
                       shard.empty() ? "" : fmt::format(" of shard {}", shard),
                       job.empty() ? "" : fmt::format(" of job {}", job));
  }
  return "";
}

// Each job, and each cell of its matrix, has shards of its own. But if none has them all, they share the shards.
std::string MissingStatedShards(const RunFiles& run) {
  std::map<int, std::map<std::string, std::set<std::string>>> by_total_and_job;
  for (const RunFile& file : run.files) {
    if (!file.place.stated || file.place.shards == 0) continue;
    std::string job = file.place.stated->job;
    for (const std::string& word : sources::Cell(file.place.stated->name).platform) job += " " + word;
    by_total_and_job[file.place.shards][job].insert(file.place.shard);
  }
  for (const auto& [total, jobs] : by_total_and_job) {
    std::set<std::string> of_all;
    bool has_whole_job = false;
    for (const auto& [job, shards] : jobs) {
      of_all.insert(shards.begin(), shards.end());
      has_whole_job = has_whole_job || std::ssize(shards) >= total;
    }
    if (std::ssize(of_all) < total) return DescribeMissing(of_all, total - std::ssize(of_all), total);
    for (const auto& [job, shards] : jobs) {
      if (!has_whole_job || std::ssize(shards) >= total) continue;
      return DescribeMissing(shards, total - std::ssize(shards), total) +
             (job.empty() ? "" : fmt::format(" of {}", text::Trim(job)));
    }
  }
  return MissingFiles(run);
}

}  // namespace

std::string MissingShards(const RunFiles& run) {
  const int declared = run.ShardsDeclared();
  if (declared == 0 || (run.place().stated && run.source().shards == 0)) return MissingStatedShards(run);
  // Each cell of a matrix has shards of its own. Where no path names a shard, each job's folder or file is one.
  std::map<std::vector<std::string>, std::set<std::string>> by_platform;
  std::set<std::string> jobs;
  for (const RunFile& file : run.files) {
    const StatedPlacePtr& stated = file.place.stated;
    const std::string job = stated ? stated->job + "/" + stated->name : std::string(text::Before(file.place.job, "/"));
    const bool is_file = stated || job == file.place.job;
    // "unit.xml" and "unit.trx" are one job's.
    jobs.insert(is_file ? std::filesystem::path(job).replace_extension().native() : job);
    if (!file.place.shard.empty()) by_platform[sources::Cell(file.place.job).platform].insert(file.place.shard);
  }
  const std::ptrdiff_t in_all = by_platform.empty() ? std::ssize(jobs) : std::ssize(run.ShardsIn());
  if (in_all < declared) return DescribeMissing(run.ShardsIn(), declared - in_all, declared);
  for (const auto& [platform, shards] : by_platform) {
    // If no cell has them all, the shards are spread over the platforms.
    const auto is_whole = [declared](const auto& cell) { return std::ssize(cell.second) >= declared; };
    if (std::ssize(shards) >= declared || std::ranges::none_of(by_platform, is_whole)) continue;
    return fmt::format("{} on {}", DescribeMissing(shards, declared - std::ssize(shards), declared),
                       fmt::join(platform, "-"));
  }
  return MissingFiles(run);
}

}  // namespace tcid::runs
