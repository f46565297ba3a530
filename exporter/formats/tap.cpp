#include <fmt/core.h>

#include <utility>
#include <vector>

#include "formats/parsers.h"
#include "formats/report_builder.h"
#include "formats/tap_line.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

constexpr std::size_t kSubtestIndent = 4;
constexpr std::size_t kMaxSubtestDepth = 32;
constexpr std::size_t kMaxTapPoints = 1'000'000;  // A point of three bytes takes a hundred times that in memory.

// A test point with its subtests, or the whole file.
struct TapTest {
  TapPoint point;
  std::string_view yaml;
  std::string comments;

  std::vector<TapTest> subtests;
  std::optional<std::uint64_t> plan;
  int plans = 0;
  std::string_view plan_comment;
};

// As many points as the plan has must each have another of its numbers, or some test has no result.
std::string WhyNumbersDoNotFit(const TapTest& test) {
  std::vector<bool> seen(test.subtests.size() + 1);
  for (const TapTest& subtest : test.subtests) {
    if (!subtest.point.number) continue;
    const std::uint64_t number = *subtest.point.number;
    if (number == 0 || number >= seen.size())
      return fmt::format("Test {} is outside the plan 1..{}", number, test.subtests.size());
    if (seen[number]) return fmt::format("Test {} is reported twice", number);
    seen[number] = true;
  }
  return "";
}

std::string WhyPlanIsNotMet(const TapTest& test) {
  if (!test.plan) return "";
  if (*test.plan == test.subtests.size()) return test.plans > 1 ? "" : WhyNumbersDoNotFit(test);
  return fmt::format("The plan is {}, but {} ran", text::Plural(static_cast<std::int64_t>(*test.plan), "test"),
                     test.subtests.size());
}

// Lines to a tree. The line that names a subtest comes after its tests, so nothing can be added to a report on the way.
class TapReader {
 public:
  explicit TapReader(std::string_view text) : rest_(text), open_(1) {}

  Result<TapTest> Read() && {
    while (!rest_.empty() && !bail_out_) {
      const std::string_view line = TakeLine(rest_);
      const std::size_t indent = line.find_first_not_of(' ');
      if (points_ > kMaxTapPoints) {
        return Fail(Fault::kOverLimit, fmt::format("has more than the limit of {} tests", kMaxTapPoints));
      }
      if (indent < line.size() && line[indent] == '\t') continue;
      if (!ReadLine(text::Trim(line), indent)) {
        return Fail(Fault::kOverLimit, fmt::format("nests subtests deeper than the limit of {}", kMaxSubtestDepth));
      }
    }
    TapTest& file = open_.front();
    std::string problem = file.plan ? WhyPlanIsNotMet(file) : "There is no plan, so the output may be cut short";
    if (open_.size() > 1) problem = "The output ends inside a subtest";
    CloseDownTo(0);
    file.comments = bail_out_.value_or(problem);
    file.point.status = file.comments.empty() ? Status::kPassed : Status::kError;
    return std::move(file);
  }

 private:
  // Returns false if the line nests too deeply. What is not TAP is passed over, as the specification demands.
  bool ReadLine(std::string_view line, std::size_t indent) {
    static const text::Pattern kPlan(R"(1\.\.(\d{1,18})\s*(?:#\s*(?i:skip\S*)?\s*(.*)|todo [\d ]*;?)?)");
    static const text::Pattern kBailOut("^(?i)bail out!");
    if (line.empty()) return true;
    const std::size_t depth = indent / kSubtestIndent;
    if (line == "---" && indent > 0) {
      ReadYaml(indent);
    } else if (line.starts_with('#')) {
      if (line.starts_with("# Subtest")) last_ = nullptr;
      const bool is_wanted = last_ != nullptr && IsFailing(last_->point.status);
      if (is_wanted && last_->comments.size() < kMaxMessageBytes) last_->comments += TapCommentText(line);
    } else if (indent % kSubtestIndent != 0) {
      return true;
    } else if (kBailOut.IsFoundIn(line)) {
      bail_out_ = line;
    } else if (line == "}") {
      CloseBraces(depth);
    } else if (auto point = ParseTapPoint(line)) {
      if (depth > kMaxSubtestDepth) return false;
      AddPoint(std::move(*point), depth);
    } else if (const auto plan = kPlan.MatchWhole(line); plan && depth <= kMaxSubtestDepth) {
      CloseDownTo(depth);
      open_.resize(depth + 1);
      // Files that were joined have a plan each.
      open_[depth].plan = open_[depth].plan.value_or(0) + text::ParseNumber<std::uint64_t>((*plan)[1]).value_or(0);
      ++open_[depth].plans;
      open_[depth].plan_comment = (*plan)[2];
    }
    return true;
  }

  // Up to "...", or else to a line that is indented less.
  void ReadYaml(std::size_t indent) {
    const std::string_view start = rest_;
    std::size_t size = 0;
    for (std::string_view ahead = rest_; !ahead.empty();) {
      const std::string_view line = TakeLine(ahead);
      const std::size_t line_indent = line.find_first_not_of(' ');
      if (line_indent < indent && !text::Trim(line).empty()) break;
      rest_ = ahead;
      if (line_indent == indent && text::Trim(line) == "...") break;
      size = start.size() - rest_.size();
    }
    if (last_ != nullptr) last_->yaml = start.substr(0, size);
    last_ = nullptr;
  }

  void AddPoint(TapPoint point, std::size_t depth) {
    ++points_;
    CloseDownTo(depth + 1);
    open_.resize(depth + 2);
    TapTest test = TakeInnermost();
    test.point = std::move(point);
    last_ = &open_.back().subtests.emplace_back(std::move(test));
  }

  void CloseBraces(std::size_t depth) {
    if (open_.size() != depth + 2 || open_[depth].subtests.empty() || !open_[depth].subtests.back().subtests.empty()) {
      return;
    }
    TapTest inner = TakeInnermost();
    TapTest& test = open_[depth].subtests.back();
    test.subtests = std::move(inner.subtests);
    test.plan = inner.plan;
  }

  // A subtest that no line ends gets no name, and no outcome of its own.
  void CloseDownTo(std::size_t depth) {
    last_ = nullptr;
    while (open_.size() > depth + 1) {
      TapTest test = TakeInnermost();
      test.plan.reset();
      if (!test.subtests.empty()) open_.back().subtests.push_back(std::move(test));
    }
  }

  TapTest TakeInnermost() {
    last_ = nullptr;
    TapTest test = std::move(open_.back());
    open_.pop_back();
    return test;
  }

  std::string_view rest_;
  std::vector<TapTest> open_;  // The file, and then the subtests that have begun, outermost first.
  TapTest* last_ = nullptr;    // The test that a YAML block or a comment would belong to.
  std::optional<std::string> bail_out_;
  std::size_t points_ = 0;
};

class TapReport {
 public:
  explicit TapReport(std::string_view path) : classname_(TapClassOf(path)), file_(text::FileName(path)) {}

  Result<Report> Of(const TapTest& file) && {
    AddSubtests(file, "", false);
    if (IsFailing(file.point.status)) {
      builder_.AddContainer(classname_, classname_, Status::kError, file.comments);
    } else if (file.subtests.empty()) {
      Add("(all tests)", {.status = Status::kSkipped, .message = file.plan_comment});
    }
    return std::move(builder_).Finish();
  }

 private:
  void AddSubtests(const TapTest& parent, const std::string& prefix, bool is_expected_to_fail) {
    for (std::size_t index = 0; index < parent.subtests.size(); ++index) {
      const TapTest& test = parent.subtests[index];
      // Numbers shift when a test is added, so one is used only where there is no name.
      const std::string name =
          prefix + (test.point.name.empty()
                        ? std::to_string(parent.plans > 1 ? index + 1 : test.point.number.value_or(index + 1))
                        : test.point.name);
      AddTest(test, name, is_expected_to_fail || test.point.is_todo);
    }
  }

  void AddTest(const TapTest& test, const std::string& name, bool is_expected_to_fail) {
    const TapPoint& point = test.point;
    const std::string unmet = WhyPlanIsNotMet(test);
    Status status = point.status;
    if (!unmet.empty() || (IsFailing(status) && !test.subtests.empty())) status = Status::kError;
    if (IsFailing(status) && is_expected_to_fail) status = Status::kSkipped;
    std::string message = point.reason;
    if (IsFailing(status)) message = test.yaml.empty() ? test.comments : TapYamlMessage(test.yaml);
    if (IsFailing(status) && !unmet.empty()) message = unmet;

    if (test.subtests.empty()) {
      const auto milliseconds = text::ParseNumber<double>(TapYamlValue(test.yaml, "duration_ms"));
      return Add(
          name, {.status = status, .seconds = milliseconds ? *milliseconds / 1000 : point.seconds, .message = message});
    }
    const std::int64_t failures_before = builder_.failures();
    AddSubtests(test, text::Abridge(name, kMaxLabelBytes) + " > ", is_expected_to_fail);
    if (builder_.failures() > failures_before) return;
    builder_.AddContainer(classname_, classname_.empty() ? name : fmt::format("{}::{}", classname_, name), status,
                          message);
  }

  // The file's whole name keeps "1.tap" and "2.tap" from being taken for copies or retries of each other.
  void Add(std::string_view name, Case test) {
    test.classname = classname_;
    test.name = name;
    test.file = file_;
    builder_.AddTest(classname_, test);
  }

  ReportBuilder builder_;
  std::string classname_;
  std::string_view file_;
};

}  // namespace

bool IsTap(const Input& input) {
  static const text::Pattern kFirstLine(
      R"(^(?:\s*#.*\n)*\s*(?:TAP [Vv]ersion \d|1\.\.\d+(?:\s|$)|(?:not )?ok(?: \d| - |\r?\n)|Bail out!))");
  static const text::Pattern kAnyLine(R"((?m)^(?:TAP [Vv]ersion \d+|1\.\.\d+(?: #.*)?)\r?$)");
  if (input.syntax() != Input::Syntax::kText) return false;
  if (text::Lowercase(input.drop().path).ends_with(".tap") || kFirstLine.IsFoundIn(input.start())) return true;
  // A build tool may write before the tests do. But a log that lies among the results is not a report.
  return input.drop().kind != DropKind::kMaybeResults && kAnyLine.IsFoundIn(input.start());
}

Result<Report> ParseTap(const Input& input) {
  return TapReader(input.text()).Read().and_then([&input](const TapTest& file) {
    return TapReport(input.drop().path).Of(file);
  });
}

}  // namespace tcid::formats
