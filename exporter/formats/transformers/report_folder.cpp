#include <fmt/core.h>

#include <algorithm>

#include "formats/parsers.h"
#include "formats/transformers/artifact_name.h"
#include "formats/transformers/summary_rows.h"
#include "results/limits.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// Where a runner keeps the slash of "models/bert", the name is spread over two folders.
std::string ArtifactOf(std::string_view path) {
  static const text::Pattern kNested("(?:^|/)((?:single|multi)-gpu_[^/]*)/([^/]+)$");
  const auto nested = kNested.Find(path);
  if (!nested || text::Contains((*nested)[2], "-gpu_")) return std::string(text::FileName(path));
  return fmt::format("{}_{}", (*nested)[1], (*nested)[2]);
}

struct Stats {
  Counts counts = Counts::Zero();
  double seconds = 0;
};

// "== 2 failed, 9 passed, 1 xfailed, 1 error in 75.20s (0:01:15) =="
Result<Stats> ParseStats(std::string_view stats_text) {
  static const text::Pattern kLine(R"((?m)^[= ]*(.*) in (\d{1,9}(?:\.\d+)?) ?s)");
  static const text::Pattern kItem(R"((\d+) (passed|failed|skipped|error)s?)");
  const auto line = kLine.Find(stats_text);
  if (!line) return Fail(Fault::kTruncated, "stats.txt does not hold pytest's last line");
  Stats stats{.seconds = text::ParseNumber<double>((*line)[2]).value_or(0)};
  for (const std::string_view words : text::Split((*line)[1], ',')) {
    const auto item = kItem.MatchWhole(text::Trim(words));
    if (!item) continue;
    const int count = text::ParseNumber<int>((*item)[1]).value_or(kMaxCount + 1);
    if (count > kMaxCount) {
      return Fail(Fault::kOverLimit, fmt::format("stats.txt: a count is over the limit of {}", kMaxCount));
    }
    for (const Status status : kStatuses) {
      if ((*item)[2] == Name(status)) stats.counts.Set(status, count);
    }
  }
  return stats;
}

struct Row {
  std::string_view word;  // PASSED, SUBFAILED and so on.
  std::string_view text;  // With the further lines of its message.
};

// pytest writes its rows in blocks, in this order.
int BlockOf(std::string_view word) {
  constexpr std::array kBlocks{"PASSED", "SKIPPED", "XFAIL", "XPASS", "ERROR"};
  return static_cast<int>(std::ranges::find(kBlocks, word) - kBlocks.begin());
}

// A line starts a row only if it has a row's whole form and does not go back to an earlier block. Otherwise it
// continues a message, whatever its first word.
std::vector<Row> SplitRows(std::string_view summary) {
  static const text::Pattern kStart(R"(^(?:(PASSED|XFAIL|XPASS|ERROR|FAILED) +|(SKIPPED) +\[)"
                                    R"(|(SUBFAIL)(?:ED)?(?:.*?[\])])? +(\S+::)|(SUBPASS|SUBSKIP|SUBXFAIL)))");
  static const text::Pattern kTestPath(R"(^(?:\S+::|\S+\.py(?: - |$)|[\w./-]+/[\w.-]+(?: - [\w.]+:|$)))");
  std::vector<Row> rows;
  for (const std::string_view line : text::Split(summary, '\n')) {
    const auto start = kStart.Find(line);
    Row row;
    if (start && !(*start)[1].empty() && kTestPath.IsFoundIn(line.substr((*start)[0].size()))) {
      row = {(*start)[1], line.substr((*start)[0].size())};
    } else if (start && !(*start)[2].empty()) {
      row = {(*start)[2], line.substr((*start)[0].size() - 1)};
    } else if (start && !(*start)[3].empty()) {
      row = {(*start)[3], line.substr((*start)[4].data() - line.data())};
    } else if (start && !(*start)[5].empty()) {
      continue;
    }
    // Failures and errors are accepted in either order, since pytest's own default puts errors last.
    const bool in_order = rows.empty() || row.word == "ERROR" || BlockOf(row.word) >= BlockOf(rows.back().word);
    if (!row.word.empty() && in_order) {
      rows.push_back(row);
    } else if (!rows.empty()) {
      rows.back().text = {rows.back().text.data(), line.data() + line.size()};
    }
  }
  return rows;
}

// Returns the rows by status, as pytest's last line counts them.
Counts AddRows(const std::vector<Row>& rows, const std::optional<Stats>& stats, SummaryRows& summary) {
  Counts listed = Counts::Zero();
  for (const Row& row : rows) {
    const auto add = [&](Status status, int count) {
      // More rows than pytest counted are quoted output of some other pytest.
      if (stats && IsFailing(status) && listed.Of(status) >= stats->counts.Of(status)) return;
      listed.Add(status, count);
      summary.Add(status, row.text, count);
    };
    if (row.word == "PASSED") add(Status::kPassed, 1);
    if (row.word == "FAILED") add(Status::kFailed, 1);
    if (row.word == "ERROR") add(Status::kError, 1);
    if (row.word == "SKIPPED") {
      const int count = text::ParseNumber<int>(text::Before(row.text.substr(1), "]")).value_or(1);
      add(Status::kSkipped, std::clamp(count, 0, kMaxCount));
    }
    if (row.word == "SUBFAIL") {
      listed.Add(Status::kFailed, 1);
      summary.AddSubtestFailure(row.text);
    }
  }
  return listed;
}

}  // namespace

bool IsReportFolder(const Input& input) { return input.drop().kind == DropKind::kReportFolder; }

Result<Report> ParseReportFolder(const Input& input) {
  const Drop& drop = input.drop();
  Report report{.jobs = {JobNamedBy(ArtifactOf(drop.path))}};
  Job& job = report.jobs.front();
  report.header.mode = job.mode;
  if (!drop.bytes) {
    job.ending = JobEnding::kCrashed;
    job.counts = Counts::Zero();
    return report;
  }
  std::optional<Stats> stats;
  if (drop.stats) {
    const auto parsed = ParseStats(PlainText(*drop.stats));
    if (!parsed) return Fail(parsed.error());
    stats = *parsed;
  }
  const std::string summary_text = PlainText(*drop.bytes);
  SummaryRows summary;
  const Counts listed = AddRows(SplitRows(summary_text), stats, summary);
  const int not_passes = std::move(summary).MoveInto(report);
  if (stats) {
    if (listed.Failing() < stats->counts.Failing()) {
      return Fail(Fault::kTruncated,
                  fmt::format("summary_short.txt names {} of the {} failures and errors in stats.txt", listed.Failing(),
                              stats->counts.Failing()));
    }
    // The summary names passes and skips only if pytest was asked to.
    job.counts.Set(Status::kPassed, std::max(0, static_cast<int>(stats->counts.Of(Status::kPassed)) - not_passes));
    job.counts.Set(Status::kSkipped, static_cast<int>(stats->counts.Of(Status::kSkipped)));
    job.seconds = stats->seconds;
  } else if (job.counts.Total() > kMaxCount) {
    return Fail(Fault::kOverLimit, fmt::format("summary_short.txt: a count is over the limit of {}", kMaxCount));
  } else {
    report.header.notes.emplace_back("there is no stats.txt, so the counts come from summary_short.txt alone");
  }
  return report;
}

}  // namespace tcid::formats
