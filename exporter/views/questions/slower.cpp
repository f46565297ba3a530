#include "views/questions/slower.h"

#include <fmt/core.h>

#include <algorithm>

#include "history/when.h"
#include "text/strings.h"
#include "views/pages/parts.h"
#include "views/site/links.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

void AddRanking(const history::Stream* stream, analysis::Ranking<analysis::Slowdown> ranking, SlowerList& list) {
  list.unranked += ranking.total - static_cast<int>(ranking.items.size());
  for (analysis::Slowdown& slowdown : ranking.items) list.items.push_back({stream, std::move(slowdown)});
  list.ranked = list.items.size();
  std::ranges::stable_sort(list.items, std::greater(),
                           [](const SlowerInStream& it) { return it.slowdown.AddedSeconds(); });
}

// Empty if retention has removed the run.
std::optional<std::size_t> FirstSlowRun(const SlowerInStream& slower) {
  const history::RunList& runs = slower.stream->runs;
  const RunMark& mark = slower.slowdown.first_slow;
  auto run = std::ranges::lower_bound(runs, mark.time, {}, &history::PastRun::time);
  for (; run != runs.end() && run->time == mark.time; ++run) {
    if (run->id == mark.id) return static_cast<std::size_t>(run - runs.begin());
  }
  return std::nullopt;
}

std::string FormatRatio(const analysis::Slowdown& slowdown) {
  return fmt::format("{:.{}f}×", slowdown.Ratio(), slowdown.Ratio() < 10 ? 1 : 0);
}

std::string DescribeUnranked(const SlowerList& list) {
  if (list.unranked == 0) return "";
  return fmt::format("Only the first {} of each hardware and suite are listed, which leaves out {}.",
                     analysis::kMostRanked, list.unranked);
}

Json SlowerListJson(const SlowerList& list) {
  Json items = Json::array();
  for (const auto& [stream, slowdown] : list.items) items.push_back(SlowdownJson(stream->id, slowdown));
  return items;
}

Json SlowerListData(const Request& request, const AskedRuns& asked, const SlowerList& list, std::string_view noun) {
  Json rows = Json::array();
  for (const SlowerInStream& slower : list.items) {
    const history::Stream& stream = *slower.stream;
    const analysis::Slowdown& slowdown = slower.slowdown;
    const std::optional<std::size_t> first = FirstSlowRun(slower);
    const bool can_compare = first && *first > 0;
    rows.push_back({{"test", TestLinkData(request, stream.id, slowdown.test)},
                    {"model", slowdown.model},
                    {"model_url", ModelUrl(request, stream.id, slowdown.model, asked.WhenFor(&stream))},
                    {"place", PlaceOf(request.timeline, stream.id)},
                    {"ratio", FormatRatio(slowdown)},
                    {"usual", FormatSeconds(slowdown.usual_seconds)},
                    {"now", FormatSeconds(slowdown.seconds)},
                    {"began", RunLinkData(request, stream, first, slowdown.model)},
                    {"began_words", DescribeRunAndCommit(slowdown.first_slow)},
                    {"slow_runs", text::Plural(slowdown.runs, "slow run")},
                    {"compare_url", can_compare ? CompareUrl(request, stream.id, history::WhenOf(stream, *first - 1),
                                                             history::WhenOf(stream, *first))
                                                : ""}});
  }
  return {{"noun", noun},
          {"count", text::Plural(static_cast<std::int64_t>(list.ranked), fmt::format("slower {}", noun))},
          {"rows", std::move(rows)},
          {"is_empty", list.ranked == 0},
          {"unranked", DescribeUnranked(list)}};
}

void WriteSlowerList(const Request& request, const SlowerList& list, std::string_view noun, Document& document) {
  document.Heading(fmt::format("Slower {}s", noun));
  if (list.ranked == 0) document.Line(fmt::format("No {} stays above its usual time.", noun), Tone::kPlain);
  for (const auto& [stream, slowdown] : list.items) {
    document.Item(
        slowdown.test.empty() ? slowdown.model : slowdown.test,
        {fmt::format("from {} to {} on {}: {}", FormatSeconds(slowdown.usual_seconds), FormatSeconds(slowdown.seconds),
                     PlaceOf(request.timeline, stream->id), DescribeSlowdown(slowdown))},
        "");
  }
  NoteUnlisted(list.items.size(), list.ranked, document);
  if (list.unranked > 0) document.Line(DescribeUnranked(list), Tone::kDim);
}

}  // namespace

OrRefusal<SlowerAnswer> AnswerSlower(const Request& request, Paging paging) {
  auto asked = RunsAskedFor(request);
  if (!asked) return Refuse(asked.error());
  SlowerAnswer answer{.asked = std::move(*asked), .paging = paging};
  for (const history::RunInStream& run : answer.asked.runs) {
    analysis::Rankings rankings = request.timeline.findings->RankingsOf(run.run().findings);
    AddRanking(run.stream, std::move(rankings.slower_models), answer.models);
    AddRanking(run.stream, std::move(rankings.slower_tests), answer.tests);
  }
  answer.paging.Cut(answer.models.items);
  answer.paging.Cut(answer.tests.items);
  return answer;
}

std::string DescribeSlowdown(const analysis::Slowdown& slowdown) {
  return fmt::format("{} its usual time since {}", FormatRatio(slowdown), DescribeRunAndCommit(slowdown.first_slow));
}

Json SlowdownJson(const StreamId& stream, const analysis::Slowdown& slowdown) {
  return StreamJson(stream, {{"model", slowdown.model},
                             {"test", TextOrNull(slowdown.test)},
                             {"slowdown_ratio", slowdown.Ratio()},
                             {"usual_seconds", slowdown.usual_seconds},
                             {"seconds", slowdown.seconds},
                             {"first_slow", MarkJson(slowdown.first_slow)},
                             {"slow_runs", slowdown.runs}});
}

Json SlowerJson(const Request& request, const SlowerAnswer& answer) {
  return {{"models", SlowerListJson(answer.models)},
          {"tests", SlowerListJson(answer.tests)},
          {"unranked", answer.models.unranked + answer.tests.unranked},
          {"pending", answer.asked.IsPending()},
          {"paging", PagingJson(request, answer.paging)}};
}

Page SlowerPage(const Request& request, const SlowerAnswer& answer) {
  return {"Slower",
          "slower",
          {{"past", PastBannerData(request, answer.asked)},
           {"pending", answer.asked.IsPending()},
           {"lists", Json::array({SlowerListData(request, answer.asked, answer.models, "model"),
                                  SlowerListData(request, answer.asked, answer.tests, "test")})},
           {"pager", PagerData(request, answer.paging)}}};
}

void WriteSlower(const Request& request, const SlowerAnswer& answer, Document& document) {
  NoteIfPending(answer.asked.IsPending(), document);
  WriteSlowerList(request, answer.models, "model", document);
  WriteSlowerList(request, answer.tests, "test", document);
}

}  // namespace tcid::views
