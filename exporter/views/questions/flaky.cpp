#include <fmt/core.h>

#include <algorithm>

#include "analysis/outcomes.h"
#include "history/flakiness.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

// What is flakiest?
namespace tcid::views {
namespace {

struct FlakyAnswer {
  Listed<InStream<analysis::FlakyTest>> tests;
  int unranked = 0;
  bool is_pending = false;
};

Fields<FlakyAnswer> FieldsOf(Of<FlakyAnswer>) {
  return {
      "",
      {{"tests", &FlakyAnswer::tests},
       {"unranked", &FlakyAnswer::unranked, "How many more there are beyond the first 100 of each hardware and suite."},
       {"pending", &FlakyAnswer::is_pending, kPendingMeans}}};
}

OrRefusal<FlakyAnswer> AnswerFlaky(Asked& asked) {
  FlakyAnswer answer{.is_pending = asked.selection.IsPending()};
  std::vector<InStream<analysis::FlakyTest>> tests;
  std::set<StreamId> quiet;
  for (const history::RunView* view : asked.selection.runs) {
    if (view->stream().findings_pending) continue;
    if (asked.selection.IsQuiet(*view)) quiet.insert(view->stream().id);
    auto ranking = history::FlakiestTests(view->latest().timeline(), view->stream().id, view->run(), Time::max());
    answer.unranked += ranking.total - static_cast<int>(ranking.items.size());
    for (analysis::FlakyTest& test : ranking.items) tests.push_back({view->stream().id, std::move(test)});
  }
  std::ranges::stable_sort(tests, std::greater(),
                           [&](const auto& it) { return std::pair(!quiet.contains(it.stream), it.entry.Score()); });
  answer.tests = asked.paging.Cut(std::move(tests));
  return answer;
}

TestResult ResultOfLetter(char letter) {
  if (analysis::IsFailure(letter)) return {.outcome = Outcome::kFailed};
  if (letter == analysis::kNotRun) return {.outcome = Outcome::kNotRun};
  return {.outcome = letter == analysis::kUnseen ? Outcome::kNoResult : Outcome::kPassed,
          .flaky = letter == analysis::kRetried};
}

Document ShowFlaky(const Asked& asked, const FlakyAnswer& answer) {
  using Width = Column::Width;
  const int window = asked.timeline.config->analysis.thresholds.flaky_record_runs;
  Document document{"Flaky tests",
                    fmt::format("{} in the last {} runs, the flakiest first", answer.tests.total, window)};
  WarnIfPending(asked, document);
  document.Say(
      Dim("A flake is a failure that went away by itself: on a retry, in a re-run of the commit, or in the next runs "
          "time and again. The order allows for the number of runs, so a high rate in few runs ranks lower."));
  Table& table = document.Add(Section{.id = "flaky"})
                     .Add(Table{{{"Test", Width::kLong},
                                 {"Hardware"},
                                 {"Rate", Width::kNumber},
                                 {"Flakes"},
                                 {"Recent runs, oldest first", Width::kShort},
                                 {"Last flake", Width::kShort}}});
  std::vector<TestResult> drawn;
  for (const auto& [stream, test] : answer.tests.items) {
    std::vector<Text> causes;
    for (const std::string& cause : test.causes) causes.emplace_back(text::Abridge(cause, 120));
    Strip strip;
    for (const char letter : test.recent) strip.squares.push_back(SquareOf(drawn.emplace_back(ResultOfLetter(letter))));
    const Text proof = Joined({test.retries == 0 ? "" : fmt::format("{} passed on a retry", test.retries),
                               test.reruns == 0 ? "" : fmt::format("{} passed in a re-run of the commit", test.reruns)},
                              ", ");
    table.rows.push_back({Lines({TestText(asked, test.test), Dim(Joined(std::move(causes), "; "))}),
                          PlaceOf(asked, stream), Strong(fmt::format("{:.0f}%", 100 * test.Ratio())),
                          Lines({DescribeFlakes(test), Dim(proof)}), Picture(std::move(strip)),
                          text::FormatDate(test.last_flake)});
  }
  if (answer.tests.total == 0 && !answer.is_pending) document.Say("No test has failed by chance lately.");
  if (!drawn.empty()) document.Say(Legend(drawn));
  document.Add(asked.Pager(answer.tests.total));
  if (answer.unranked > 0) {
    document.Say(Dim(fmt::format("Only the first {} of each hardware and suite are ranked, which leaves out {}.",
                                 analysis::kMostRanked, Count(answer.unranked, "flaky test"))));
  }
  return document;
}

}  // namespace

std::string DescribeFlakes(const analysis::FlakyTest& test) {
  std::string words = fmt::format("{} in {}", Count(test.flakes, "flake"), Count(test.runs, "run"));
  if (test.recent.empty()) return words + " of other branches";
  if (test.flakes_on_other_branches > 0)
    words += fmt::format(", and {} on other branches", test.flakes_on_other_branches);
  if (!test.rise) return words;
  return fmt::format("{} (flakier since {}; {:.0f}% before)", words, text::FormatDate(test.rise->since),
                     100 * test.rise->ratio_before);
}

Fields<analysis::RiseInFlakes> FieldsOf(Of<analysis::RiseInFlakes>) {
  return {"", {{"since", &analysis::RiseInFlakes::since}, {"ratio_before", &analysis::RiseInFlakes::ratio_before}}};
}

Fields<analysis::FlakyTest> FieldsOf(Of<analysis::FlakyTest>) {
  using It = analysis::FlakyTest;
  return {
      "",
      {{"model", &It::model},
       {"test", &It::test},
       {"flake_ratio", &It::Ratio, "flakes / runs"},
       {"score", &It::Score, "The lowest ratio that the counts make likely, which gives the order."},
       {"runs", &It::runs, "The recent runs in which it has a result."},
       {"flakes", &It::flakes, "Those in which it failed by chance."},
       {"retries", &It::retries, "The flakes that passed on a retry within their run."},
       {"reruns", &It::reruns, "The flakes whose commit passed in another run."},
       {"recent", &It::recent, "As in FailingTest, and R passed on a retry."},
       {"causes", &It::causes, "An exception for each of its first three causes."},
       {"flakes_on_other_branches", &It::flakes_on_other_branches, "In pull requests and other untracked branches."},
       {"flakier", &It::rise, "Set if it flakes far more often than it did. The counts above are then those since."},
       {"last_flake", &It::last_flake}}};
}

Fields<InStream<analysis::FlakyTest>> FieldsOf(Of<InStream<analysis::FlakyTest>>) {
  using It = InStream<analysis::FlakyTest>;
  return {"FlakyTest", {{&It::stream}, {&It::entry}}};
}

Question FlakyQuestion() {
  return Answered({.page_path = "/flaky",
                   .api_path = "/api/v1/flaky",
                   .name = "flaky",
                   .tab = "Flaky",
                   .summary = "The tests that fail by chance, the flakiest first. `report --flaky` prints the same."},
                  AnswerFlaky, ShowFlaky);
}

}  // namespace tcid::views
