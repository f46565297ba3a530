#include "views/site/frame.h"

#include <fmt/core.h>

#include <algorithm>

#include "text/dates.h"
#include "text/strings.h"
#include "version.h"
#include "views/document/writers.h"
#include "views/embedded_files.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

// This page for other streams. What names a hardware or suite that they lack is dropped.
std::string UrlNarrowedTo(const Asked& asked, std::string StreamId::*field, const std::string& name) {
  StreamId to = asked.selection.wanted;
  to.*field = name;
  for (const auto other : {&StreamId::suite, &StreamId::hardware}) {
    const auto fits = [&to](const history::Stream& it) { return Selection{to}.Covers(it.id); };
    if (other != field && std::ranges::none_of(asked.timeline.streams, fits)) (to.*other).clear();
  }
  Parameters changes{{"hardware", to.hardware}, {"suite", to.suite}, {"branch", to.branch}};
  for (const char* of_these_streams : {"sort", "from", "from_hardware", "cause"}) changes[of_these_streams] = "";
  if (field == &StreamId::branch) changes["to"] = "";
  return asked.UrlWith(std::move(changes));
}

Html BranchMenu(const Asked& asked) {
  const std::string& current = asked.selection.wanted.branch;
  const std::vector<std::string> branches = asked.timeline.Branches();
  if (asked.path == "/gate" || asked.path == "/pull-requests" || branches.size() < 2) return {};
  Choices menu{"branch"};
  for (const std::string& branch : branches) {
    menu.choices.push_back(
        {NameOfBranch(asked, branch), UrlNarrowedTo(asked, &StreamId::branch, branch), branch == current});
  }
  return {"details",
          {{"class", "menu"}, {"id", "branches"}},
          Html("summary", {}, Html(NameOfBranch(asked, current))) + HtmlOf(menu)};
}

Html Navigation(const Asked& asked) {
  Choices tabs{"Pages"};
  for (const Question& question : Questions()) {
    if (question.tab.empty()) continue;
    tabs.choices.push_back(
        {std::string(question.tab), asked.Url(question.page_path), question.page_path == asked.path});
  }
  const StreamId& kept = asked.selection.wanted;
  const Form search{.url = asked.prefix + "/search",
                    .inputs = {{"q", "Search", asked.Parameter("q"), "search", "Search tests and messages"}},
                    .hidden = {{"at", asked.selection.when},
                               {"branch", kept.branch},
                               {"hardware", kept.hardware},
                               {"suite", kept.suite}},
                    .id = "search"};
  const Html brand("a", {{"class", "brand"}, {"href", asked.prefix + "/"}}, Html("tcid_exporter"));
  return {"header", {{"class", "site"}}, brand + HtmlOf(tabs) + BranchMenu(asked) + HtmlOf(search)};
}

// About the exporter and its sources.
Document OwnNotices(const Asked& asked) {
  Document notices;
  const metrics::DaemonStatus& status = asked.status;
  if (!status.store_problem.empty()) {
    notices.Warn("The store cannot be written, so new drops wait: " + status.store_problem, Tone::kBad);
  }
  if (!status.reload_problem.empty()) {
    notices.Warn("The old configuration is still in force: " + status.reload_problem, Tone::kBad);
  }
  for (const ingest::SourceStatus& source : status.sources) {
    if (source.up == false) notices.Warn(fmt::format("Source {} is down: {}", source.name, source.problem), Tone::kBad);
    if (source.rejected.empty()) continue;
    notices.Warn(fmt::format("Source {} has {}. ", source.name, Count(source.rejected.size(), "rejected file")) +
                 Link("Details", asked.prefix + "/#rejected"));
  }
  for (const history::Stream& stream : asked.timeline.streams) {
    for (const std::string& warning : stream.warnings)
      notices.Warn(fmt::format("{}: {}.", stream.id.Describe(), warning));
  }
  for (const std::string& warning : UnmatchedSettings(history::LatestRuns(asked.timeline))) notices.Warn(warning);
  return notices;
}

Html Footer(const Asked& asked) {
  const std::string_view route = SiteRouteOf(asked.path);
  const Question& question = *std::ranges::find(Questions(), route, &Question::page_path);
  const std::string json_path = std::string(question.api_path) + asked.path.substr(route.size());
  const std::string& grafana = asked.timeline.config->grafana_url;
  return {"footer",
          {},
          HtmlOf(Joined({Link("This page as JSON", question.api_path.empty() ? "" : asked.Url(json_path, asked.query)),
                         Link("API", asked.prefix + "/api/v1/openapi.json"), Link("Metrics", asked.prefix + "/metrics"),
                         Link("Grafana", grafana.empty() ? "" : grafana + "/d/tcid-summary"),
                         Link("Runbooks", asked.prefix + "/runbooks"),
                         Dim(fmt::format("Times are UTC · version {}", kVersion))}))};
}

Html WhenAndWhere(const Asked& asked) {
  Html controls;
  const Selection& selection = asked.selection;
  const Selection branch = Select(asked.timeline, {.branch = selection.wanted.branch}, "", asked.now).value();
  for (const auto& [label, field] :
       {std::pair("suite", &StreamId::suite), std::pair("hardware", &StreamId::hardware)}) {
    Choices choices{label, {{"all", UrlNarrowedTo(asked, field, ""), (selection.wanted.*field).empty()}}};
    for (const std::string& name : branch.Names(field)) {
      choices.choices.push_back({name, UrlNarrowedTo(asked, field, name), selection.wanted.*field == name});
    }
    if (choices.choices.size() > 2) controls += HtmlOf(choices);
  }
  const auto last = history::LastRunBefore(selection.streams, Time::max());
  if (!last) return controls;
  const Time shown = selection.past ? selection.now : text::ParseDate(asked.Parameter("at")).value_or(last->run().time);
  Form day = asked.FormWith({{"at", "Day", text::FormatDate(shown), "date"}}, "Show");
  day.hidden.erase("from");
  day.hidden.erase("to");
  day.id = "date";
  return {"div", {{"class", "where"}}, controls + HtmlOf(day)};
}

}  // namespace

Notice PastNotice(const Asked& asked) {
  if (!asked.selection.past) return {};
  const auto [stream, position] = asked.selection.past->run;
  const auto link_to = [&, own = stream](std::string_view side, std::size_t to) -> Text {
    if (to >= own->runs.size()) return {};
    const std::string url = asked.UrlWith({{"at", history::LastingWhenOf({own, to})}, {"from", ""}, {"to", ""}});
    return fmt::format("The run {} is ", side) + Text(history::WhenOf(*own, to)).To(url) + ".";
  };
  return {Joined({Strong(fmt::format("This is the past, as of {}.", DescribeTime(asked.selection.now))),
                  link_to("before", position - 1), link_to("after", position + 1),
                  Link("Back to the latest", asked.UrlWith({{"at", ""}, {"from", ""}, {"to", ""}}))}),
          Tone::kPlain, "past"};
}

Reply PageReply(const Asked& asked, const std::string& title, const Html& content) {
  std::string style;
  for (const EmbeddedFile& file : EmbeddedFiles()) style += file.name.ends_with(".css") ? file.text : "";
  Html skips("a", {{"class", "skip"}, {"href", "#content"}}, Html("Skip to the content"));
  if (text::Contains(content.markup(), R"(id="filter")")) {
    skips += Html("a", {{"class", "skip"}, {"href", "#filter"}}, Html("Skip to the filter"));
  }
  const Html head =
      Html::Trusted(R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">)"
                    R"(<link rel="icon" href="data:,">)") +
      Html("title", {}, Html(text::Abridge(title, 300) + " · tcid_exporter")) + Html("style", {}, Html::Trusted(style));
  const Html main("main", {{"id", "content"}}, Html::Trusted(AsHtml(OwnNotices(asked))) + content);
  const Html page("html", {{"lang", "en"}},
                  Html("head", {}, head) + Html("body", {}, skips + Navigation(asked) + main + Footer(asked)));
  return {.content_type = "text/html; charset=utf-8", .body = "<!doctype html>\n" + page.markup() + "\n"};
}

Reply PageReply(const Question& question, const Asked& asked, Document document) {
  if (question.takes == Question::Takes::kNothing)
    return PageReply(asked, document.title.Words(), Html::Trusted(AsHtml(document)));
  document.blocks.push_front({PastNotice(asked)});
  return PageReply(asked, document.title.Words(), WhenAndWhere(asked) + Html::Trusted(AsHtml(document)));
}

Reply RefusalReply(const Question& question, const Asked& asked, const Refusal& refusal) {
  Document document{refusal.status == 404 ? "Not found" : "That cannot be shown"};
  Section& card = document.Add(Section{.id = "refusal", .layout = Section::Layout::kCard});
  card.Say(refusal.message);
  for (const auto& [label, url] : refusal.suggestions) card.Say(Link(label, url));
  const std::string when = question.takes == Question::Takes::kStreamsAndTime ? asked.Parameter("at") : "";
  if (!when.empty() && !asked.selection.past) {
    const Time day = text::ParseDate(when).value_or(Time::min());
    for (const auto& run :
         {history::LastRunBefore(asked.selection.streams, day), history::FirstRunFrom(asked.selection.streams, day)}) {
      if (!run) continue;
      card.Say(Link("Go to " + DescribeRun(run->run().summary->Mark()),
                    asked.UrlWith({{"at", history::LastingWhenOf(*run)}})));
    }
  }
  card.Say(Joined({Link("Go to the start page", asked.Url("/")), Link("See which runs there are", asked.Url("/runs"))},
                  " · "));
  std::vector<Form::Input> typed;
  for (const Parameter& parameter : question.parameters) {
    const std::string name(parameter.name);
    if (parameter.is_required || asked.query.contains(name)) typed.push_back({name, name, asked.Parameter(name)});
  }
  if (!typed.empty()) card.Add(asked.FormWith(std::move(typed), "Try again"));
  Reply reply = PageReply(question, asked, std::move(document));
  reply.status = refusal.status;
  return reply;
}

}  // namespace tcid::views
