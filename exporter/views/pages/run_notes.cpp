#include "views/pages/run_notes.h"

#include <algorithm>

#include "analysis/classify.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/doubts.h"
#include "views/pages/parts.h"
#include "views/site/links.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

std::string UrlAt(const Request& request, const std::string& when) {
  return when.empty() ? "" : UrlWith(request, {{"at", when}});
}

// Empty for what is over a day old, where the time itself says more.
std::string HowLongAgo(Time time, Time now) {
  const Duration age = std::chrono::floor<std::chrono::minutes>(now - time);
  if (age >= kDay) return "";
  return age <= Duration(0) ? "just now" : text::FormatDuration(age) + " ago";
}

}  // namespace

Json PastBannerData(const Request& request, Time time, const Neighbours& runs) {
  return {{"time", TimeData(time)},
          {"before_url", UrlAt(request, runs.before)},
          {"after_url", UrlAt(request, runs.after)},
          {"present_url", UrlWith(request, {{"at", ""}})}};
}

Json PastBannerData(const Request& request, const Summary& summary) {
  if (!summary.past) return {};
  return PastBannerData(request, summary.past->time, NeighboursOf(*summary.past->stream, summary.past->position));
}

Json DateFormData(const Request& request, const Summary& summary) {
  if (summary.selection.streams.empty()) return {};
  Time first = Time::max();
  Time last = Time::min();
  for (const history::Stream* stream : summary.selection.streams) {
    first = std::min(first, stream->runs.front().time);
    last = std::max(last, stream->runs.back().time);
  }
  return {{"url", Url(request, request.path, {{"branch", ""}})},
          {"hidden", HiddenFields(request, {"at"})},
          {"first", text::FormatDate(first)},
          {"last", text::FormatDate(last)},
          {"shown", text::FormatDate(summary.past ? summary.past->time : last)}};
}

Json RunLineData(const Request& request, const history::RunView& view) {
  const analysis::RunSummary& run = view.summary();
  const bool id_is_date = run.id.starts_with(text::FormatDate(run.time));
  return {{"id", run.id},
          {"time", id_is_date ? Json() : TimeData(run.time)},
          {"commit", ShortCommit(run.Info("commit"))},
          {"arrived", TimeData(view.run().arrived_at)},
          {"ago", HowLongAgo(view.run().arrived_at, request.now)},
          {"job_url", run.job_url}};
}

Json RunStepsData(const Request& request, const Summary& summary, const history::RunView& view) {
  const history::Stream& stream = summary.WholeStream(view);
  const std::size_t position = view.stream().runs.size() - 1;
  const Neighbours runs = NeighboursOf(stream, position);
  return {{"before_url", UrlAt(request, runs.before)},
          {"after_url", UrlAt(request, runs.after)},
          {"compare_url",
           runs.before.empty() ? "" : CompareUrl(request, stream.id, runs.before, history::WhenOf(stream, position))}};
}

Json DoubtsData(const Request& request, const Summary& summary, const history::RunView& view) {
  Json tests = Json::array();
  for (const FailuresSoFar& failures : FailuresOfArrivingRun(view, summary.model)) {
    for (const analysis::FailingTest* test : failures.tests) {
      tests.push_back({{"model", summary.model.empty() ? failures.model : ""},
                       {"model_url", ModelUrl(request, view.stream().id, failures.model)},
                       {"test", test->test},
                       {"message", text::Abridge(analysis::FinalException(test->message.Text()), 120)}});
    }
  }
  return {{"sentences", DoubtsAbout(view, summary.now)},
          {"arriving_run", view.ArrivingAfter() == nullptr ? "" : view.ArrivingAfter()->summary().id},
          {"failing_so_far", FoldedList(std::move(tests), summary.model.empty() ? 5 : 50)}};
}

Json HiddenFields(const Request& request, std::initializer_list<std::string_view> except) {
  Json fields = Json::array();
  for (const auto& [name, value] : request.query) {
    const bool is_kept = !value.empty() && name != "page" && std::ranges::count(except, name) == 0;
    if (is_kept) fields.push_back({{"name", name}, {"value", value}});
  }
  return fields;
}

}  // namespace tcid::views
