#include "formats/transformers/summary_rows.h"

#include "results/limits.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

constexpr std::string_view kMessageSeparator = " - ";

// A parameter may hold the separator too, so the id of a parametrized test ends only at its bracket.
std::string_view TestIdOf(std::string_view row) {
  const std::string_view line = text::Before(row, "\n");
  const std::string_view plain = text::Before(line, kMessageSeparator);
  if (!text::Contains(plain, "[") || plain.ends_with(']')) return text::Trim(plain);
  if (const std::size_t end = line.find("] - "); end != std::string_view::npos) return line.substr(0, end + 1);
  return text::Trim(line.ends_with(']') ? line : plain);
}

// "[3] tests/test_x.py:120: needs two devices". The line number is missing when a whole class is skipped.
std::string_view SkipReasonOf(std::string_view row) {
  if (row.starts_with('[')) row = text::Trim(row.substr(row.find(']') + 1));
  const std::string_view place = text::Before(row, ": ");
  if (place.size() < row.size() && text::Contains(place, ".")) row.remove_prefix(place.size() + 2);
  return text::Trim(row);
}

constexpr std::string_view kSubprocessEcho = "Failed: (subprocess)";

}  // namespace

bool StartsWithTestId(std::string_view row) {
  const std::string_view word = text::Before(row, " ");
  if (text::Contains(word, "::") || word.ends_with(".py")) return true;
  const std::string_view stem = text::Before(TestIdOf(row), "[");
  return !stem.empty() && !text::Contains(stem, " ") && !text::Contains(stem, ":");
}

void SummaryRows::Add(Status status, std::string_view row, int count) {
  if (IsFailing(status)) return AddFailure(status, row, count);
  counts_.Add(status, count);
  if (status == Status::kPassed) {
    passes_.push_back(text::Trim(text::Before(row, "\n")));
    return;
  }
  const std::string_view reason = SkipReasonOf(row);
  const auto known = skips_.find(reason);
  int& skipped = known != skips_.end() ? known->second : skips_[text::Abridge(reason, kMaxLabelBytes)];
  skipped = std::min(skipped + count, kMaxCount + 1);
}

void SummaryRows::AddSubtestFailure(std::string_view row) {
  with_failed_subtests_.emplace(TestIdOf(row));
  AddFailure(Status::kFailed, row, 1);
}

void SummaryRows::AddFailure(Status status, std::string_view row, int count) {
  const std::string_view test = TestIdOf(row);
  if (test.empty()) return counts_.Add(status, count);
  std::string_view message = row.substr(test.data() + test.size() - row.data());
  text::ConsumePrefix(message, kMessageSeparator);
  // A test that runs in a subprocess is listed twice: by the child with its message, and by the parent without.
  const auto [failure, is_new] = failures_.try_emplace({std::string(test), status});
  if (is_new) counts_.Add(status, count);
  if (is_new || failure->second.starts_with(kSubprocessEcho)) {
    failure->second = text::Abridge(text::Trim(message), kMaxMessageBytes);
  }
}

int SummaryRows::MoveInto(Report& report) && {
  Job& job = report.jobs.back();
  const auto group = static_cast<std::uint32_t>(report.jobs.size() - 1);
  int not_passes = 0;
  for (const std::string_view test : passes_) {
    if (with_failed_subtests_.contains(test)) {
      ++not_passes;
    } else {
      report.Add({.group = group, .name = test});
    }
  }
  job.counts = counts_;
  job.counts.Set(Status::kPassed, std::max(0, static_cast<int>(counts_.Of(Status::kPassed)) - not_passes));
  for (const auto& [key, message] : failures_) {
    report.Add({.group = group, .name = key.first, .status = key.second, .message = message});
  }
  for (const auto& [reason, count] : skips_) job.skips.push_back({report.AddText(reason), count});
  return not_passes;
}

}  // namespace tcid::formats
