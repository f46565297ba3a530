#include "views/pages/notices.h"

#include "analysis/classify.h"
#include "text/strings.h"
#include "views/doubts.h"
#include "views/pages/parts.h"

namespace tcid::views {

Html Notices(const PageRequest& request, const history::LatestRuns& latest) {
  Html notices;
  const auto notice = [&notices](std::string_view tone, std::string_view words) {
    notices += Markup(R"(<p class="notice {}">{}</p>)", tone, words);
  };
  if (!request.status.store_problem.empty()) {
    notice("bad", "The store cannot be written, so new drops wait: " + request.status.store_problem);
  }
  if (!request.status.reload_problem.empty()) {
    notice("bad", "The old configuration is still in force: " + request.status.reload_problem);
  }
  for (const ingest::SourceStatus& source : request.status.sources) {
    if (source.up == false) notice("bad", fmt::format("Source {} is down: {}", source.name, source.problem));
    if (source.rejected.empty()) continue;
    notices += Markup(R"(<p class="notice warn">Source {} has <a href="{}/#rejected">{}</a>.</p>)", source.name,
                      request.prefix, text::Plural(std::ssize(source.rejected), "rejected file"));
  }
  for (const history::Stream& stream : request.timeline.streams) {
    for (const std::string& warning : stream.warnings) {
      notice("warn", fmt::format("{}/{}: {}.", stream.id.hardware, stream.id.suite, warning));
    }
  }
  for (const std::string& warning : UnmatchedSettings(latest)) notice("warn", warning);
  return notices;
}

Html RunDoubts(const history::RunView& view, Time now) {
  Html lines;
  for (const std::string& doubt : DoubtsAbout(view, now)) lines += Markup(R"(<p class="notice warn">{}</p>)", doubt);
  return lines;
}

Html ArrivingFailures(const PageRequest& request, const history::RunView& view, std::size_t most,
                      std::string_view model) {
  const StreamId& stream = view.stream().id;
  Html items;
  std::size_t count = 0;
  for (const FailuresSoFar& failures : FailuresOfArrivingRun(view, model)) {
    for (const analysis::FailingTest* test : failures.tests) {
      if (count++ >= most) continue;
      items += Markup(R"(<li>{} <code>{}</code> <span class="dim">{}</span></li>)",
                      model.empty() ? ModelLink(request, stream.suite, failures.model, stream.hardware) : Html(),
                      test->test, text::Abridge(analysis::FinalException(test->message), 120));
    }
  }
  if (count > most) items += Markup("<li>and {} more</li>", count - most);
  if (items.empty()) return {};
  return Markup(R"(<h3 class="bad">Failing so far in run {}</h3><ul>{}</ul>)", view.ArrivingAfter()->summary().id,
                items);
}

}  // namespace tcid::views
