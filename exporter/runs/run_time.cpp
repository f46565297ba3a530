#include "runs/run_time.h"

#include <fmt/format.h>

#include <algorithm>

#include "text/dates.h"

namespace tcid::runs {
namespace {

using std::chrono::floor;
using std::chrono::seconds;
using Evidence = RunTime::Evidence;

constexpr Duration kWidestZone = std::chrono::hours(14);

struct Timestamp {
  Time time;
  const RunFile* file;
};

class RunClock {
 public:
  RunClock(const RunFiles& run, Time now, Time latest_possible, const IsInAnotherRun& is_in_another_run,
           std::vector<std::string>& warnings)
      : run_(run),
        now_(now),
        latest_possible_(latest_possible),
        is_in_another_run_(is_in_another_run),
        warnings_(warnings) {}

  RunTime Read() {
    const RunFile& first = run_.files.front();
    const sources::Placement& place = first.place;
    // Whole seconds, so that folders which were copied in one go count as being of the same time.
    RunTime when{.written = floor<seconds>(Written(first))};
    if (place.stated) when.order_in_day = Written(first);
    if (const auto stated = run_.StatedTime(); stated && IsPossible(*stated)) {
      when.evidence = Evidence::kStated;
      when.time = when.sort_time = NotAfterReading(*stated, first);
      return when;
    }
    const bool has_date = place.date && IsPossible(*place.date);
    if (has_date && (!place.folder.empty() || place.time_of_day)) {
      when.time = when.sort_time = *place.date + place.time_of_day.value_or(Duration(0));
      // Commits have no number to order them within their day.
      if (place.commit.empty() || !place.numbers.empty() || !place.run_id.ends_with(place.commit)) return when;
      const std::vector<Timestamp> timestamps = BestTimestamps();
      when.order_in_day = timestamps.empty() ? when.written : timestamps.front().time;
      return when;
    }
    ReadFromFiles(when);
    if (has_date && Midnight(when.time) != *place.date) when.time = *place.date;
    if (has_date) when.sort_time = when.time;
    if (place.date && !has_date) {
      if (when.evidence != Evidence::kTimestamp) when.evidence = Evidence::kNone;
      warnings_.push_back(fmt::format("the date in {} cannot be right{}", first.version->path,
                                      when.evidence == Evidence::kNone ? ", so the run is left out" : ""));
    }
    return when;
  }

 private:
  bool IsPossible(Time time) const { return time >= kEarliestPossibleTime && time <= latest_possible_; }
  Time Written(const RunFile& file) const { return file.Written(latest_possible_); }

  // Tests cannot start after their report was read. A runner whose clock is some hours fast would hide later runs.
  Time NotAfterReading(Time time, const RunFile& file) const {
    return IsALittleAhead(time, file.version->backfilled ? now_ : file.version->arrived) ? Written(file) : time;
  }

  // The timestamps that can be right, earliest first. Those that belong to another run or a later attempt are left
  // out, unless there are no others.
  std::vector<Timestamp> BestTimestamps() const {
    std::vector<Timestamp> best;
    std::pair fewest_doubts(true, true);
    for (const RunFile& file : run_.files) {
      const ReportHeader& header = file.version->header;
      const std::optional<Time> stated = header.AnyTimestamp();
      if (!stated || !IsPossible(*stated)) continue;
      const bool was_run_again = file.place.attempt > 1 || *stated > Written(file) + kDay;
      const std::pair doubts(run_.files.size() > 1 && is_in_another_run_(file), was_run_again);
      if (doubts < fewest_doubts) best.clear();
      fewest_doubts = std::min(fewest_doubts, doubts);
      if (doubts == fewest_doubts) best.push_back({header.timestamp ? NotAfterReading(*stated, file) : *stated, &file});
    }
    std::ranges::stable_sort(best, {}, &Timestamp::time);
    return best;
  }

  // The start of the last day of testing. Earlier reports were left over from another job.
  Timestamp StartOf(std::vector<Timestamp> timestamps) {
    constexpr Duration kFarAhead = 90 * kDay;
    const auto warn = [this](const Timestamp& it, std::string_view where) {
      warnings_.push_back(fmt::format("{} is dated {}, {} the rest of its run; that time is not used",
                                      it.file->version->path, text::FormatTime(it.time), where));
    };
    const Time median = timestamps[(timestamps.size() - 1) / 2].time;
    for (; timestamps.back().time > median + kFarAhead; timestamps.pop_back()) warn(timestamps.back(), "months after");
    const auto start = std::ranges::lower_bound(timestamps, timestamps.back().time - kDay, {}, &Timestamp::time);
    if (start != timestamps.begin()) warn(timestamps.front(), "over a day before");
    return *start;
  }

  // Of one file only, since one clock is usually to blame for all of a run's.
  void WarnOfImpossibleTime(Evidence evidence) {
    for (const RunFile& file : run_.files) {
      std::optional<Time> claimed = file.version->header.AnyTimestamp();
      if (!claimed && evidence == Evidence::kModificationTime) claimed = file.version->modified;
      if (!claimed || IsPossible(*claimed)) continue;
      warnings_.push_back(fmt::format("{} is dated {}, which cannot be right; that time is not used",
                                      file.version->path, text::FormatTime(*claimed)));
      return;
    }
  }

  void ReadFromFiles(RunTime& when) {
    const std::vector<Timestamp> timestamps = BestTimestamps();
    when.evidence = timestamps.empty() ? Evidence::kModificationTime : Evidence::kTimestamp;
    when.time = when.sort_time = when.written;
    WarnOfImpossibleTime(when.evidence);
    if (timestamps.empty()) return;
    const Timestamp start = StartOf(timestamps);
    when.sort_time = start.time;
    // Without a zone the modification time is more exact, unless the file was copied long afterwards.
    const Time written = floor<seconds>(Written(*start.file));
    const bool has_zone = start.file->version->header.timestamp.has_value();
    when.time = has_zone || written > start.time + kWidestZone ? start.time : written;
  }

  const RunFiles& run_;
  const Time now_;
  const Time latest_possible_;
  const IsInAnotherRun& is_in_another_run_;
  std::vector<std::string>& warnings_;
};

}  // namespace

RunTime TimeOfRun(const RunFiles& run, Time now, Time latest_possible, const IsInAnotherRun& is_in_another_run,
                  std::vector<std::string>& warnings) {
  return RunClock(run, now, latest_possible, is_in_another_run, warnings).Read();
}

}  // namespace tcid::runs
