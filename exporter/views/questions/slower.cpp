#include <fmt/core.h>

#include <algorithm>

#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

// What got slower?
namespace tcid::views {
namespace {

using Slowdowns = Listed<InStream<analysis::Slowdown>>;

struct SlowerAnswer {
  Slowdowns models;
  Slowdowns tests;
  int unranked = 0;
  bool is_pending = false;
};

Fields<SlowerAnswer> FieldsOf(Of<SlowerAnswer>) {
  return {"",
          {{"models", &SlowerAnswer::models, "What adds the most time comes first."},
           {"tests", &SlowerAnswer::tests},
           {"unranked", &SlowerAnswer::unranked,
            "How many more there are beyond the first 100 of each hardware and suite."},
           {"pending", &SlowerAnswer::is_pending, kPendingMeans}}};
}

OrRefusal<SlowerAnswer> AnswerSlower(Asked& asked) {
  SlowerAnswer answer{.is_pending = asked.selection.IsPending()};
  const auto list = [&](analysis::Ranking<analysis::Slowdown> analysis::Rankings::*ranking) {
    std::vector<InStream<analysis::Slowdown>> all;
    std::set<StreamId> quiet;
    for (const history::RunView* view : asked.selection.runs) {
      if (asked.selection.IsQuiet(*view)) quiet.insert(view->stream().id);
      auto own = asked.timeline.findings->RankingsOf(view->run().findings).*ranking;
      answer.unranked += own.total - static_cast<int>(own.items.size());
      for (analysis::Slowdown& slowdown : own.items) all.push_back({view->stream().id, std::move(slowdown)});
    }
    std::ranges::stable_sort(all, std::greater(), [&](const auto& it) {
      return std::pair(!quiet.contains(it.stream), it.entry.AddedSeconds());
    });
    return asked.paging.Cut(std::move(all));
  };
  answer.models = list(&analysis::Rankings::slower_models);
  answer.tests = list(&analysis::Rankings::slower_tests);
  return answer;
}

Section SlowerSection(const Asked& asked, const Slowdowns& list, const std::string& noun, const std::string& id) {
  using Width = Column::Width;
  Section section{Count(list.total, "slower " + noun), {}, id};
  Table& table = section.Add(Table{{{"Name", Width::kLong},
                                    {"Hardware"},
                                    {"Usually", Width::kNumber},
                                    {"Now", Width::kNumber},
                                    {"", Width::kShort},
                                    {"Since"},
                                    {"", Width::kShort}}});
  for (const auto& [stream, slowdown] : list.items) {
    const history::Stream& whole = *asked.selection.InWholeStream(stream, 0).stream;
    const auto first = history::FindRun(whole, history::LastingWhenOf(slowdown.first_slow));
    table.rows.push_back(
        {slowdown.test.empty() ? Text(slowdown.model).To(asked.ModelUrl(stream, slowdown.model))
                               : TestText(asked, slowdown.test),
         PlaceOf(asked, stream), FormatSeconds(slowdown.usual_seconds), FormatSeconds(slowdown.seconds),
         Strong(DescribeSlowdown(slowdown)),
         Lines({RunText(asked, slowdown.first_slow, stream, slowdown.model), Dim(Count(slowdown.runs, "slow run"))}),
         Link("changes", first ? asked.ChangesUrl({&whole, *first}) : "")});
  }
  if (list.total == 0) section.Say(Dim(fmt::format("No {} stays above its usual time.", noun)));
  section.Add(asked.Pager(list.total, "#" + id));
  return section;
}

Document ShowSlower(const Asked& asked, const SlowerAnswer& answer) {
  Document document{"What got slower"};
  WarnIfPending(asked, document);
  document.Say(
      Dim("These have taken at least 1.5 times their own usual time in three runs in a row. Those that add the most "
          "time come first."));
  document.Add(SlowerSection(asked, answer.models, WordForModel(asked), "models"));
  document.Add(SlowerSection(asked, answer.tests, "test", "tests"));
  if (answer.unranked > 0) {
    document.Say(Dim(fmt::format("Only the first {} of each hardware and suite are listed, which leaves out {}.",
                                 analysis::kMostRanked, answer.unranked)));
  }
  return document;
}

}  // namespace

std::string DescribeSlowdown(const analysis::Slowdown& slowdown) {
  // A time of zero says only that the clock could not show it.
  if (slowdown.usual_seconds == 0) return "far above its usual time";
  return fmt::format("{:.{}f}× its usual time", slowdown.Ratio(), slowdown.Ratio() < 10 ? 1 : 0);
}

Fields<InStream<analysis::Slowdown>> FieldsOf(Of<InStream<analysis::Slowdown>>) {
  return {"Slowdown",
          {{&InStream<analysis::Slowdown>::stream},
           {"model", [](auto& it) { return it.entry.model; }},
           {"test", [](auto& it) { return OrNull(it.entry.test); }, "Null for a whole model."},
           {"slowdown_ratio", [](auto& it) { return it.entry.Ratio(); }, "seconds / usual_seconds"},
           {"usual_seconds", [](auto& it) { return it.entry.usual_seconds; }, "The median before it began."},
           {"seconds", [](auto& it) { return it.entry.seconds; }, "The median of its last slow runs."},
           {"first_slow", [](auto& it) { return it.entry.first_slow; }},
           {"slow_runs", [](auto& it) { return it.entry.runs; }}}};
}

Question SlowerQuestion() {
  return Answered(
      {.page_path = "/slower",
       .api_path = "/api/v1/slower",
       .name = "slower",
       .tab = "Slower",
       .summary = "The models and tests that stay above their usual time. `report --slower` prints the same."},
      AnswerSlower, ShowSlower);
}

}  // namespace tcid::views
