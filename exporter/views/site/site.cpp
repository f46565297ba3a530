#include "views/site/site.h"

#include <fmt/format.h>

#include <algorithm>

#include "text/strings.h"
#include "views/questions/questions.h"
#include "views/site/frame.h"

namespace tcid::views {
namespace {

bool Serves(std::string_view route, std::string_view path) {
  const bool takes_name = route.size() > 1 && route.ends_with('/');
  return takes_name ? path.starts_with(route) : !route.empty() && path == route;
}

// Null if there is none.
const Question* QuestionAt(std::string_view path) {
  const auto serves = [path](const Question& it) {
    return it.method == "get" && (Serves(it.page_path, path) || Serves(it.api_path, path));
  };
  const auto found = std::ranges::find_if(Questions(), serves);
  return found == Questions().end() ? nullptr : &*found;
}

OrRefusal<void> ReadCount(const Request& request, const std::string& name, std::size_t most, std::size_t& count) {
  const std::string given = request.Parameter(name);
  const std::size_t number = given.empty() ? count : text::ParseNumber<std::size_t>(given).value_or(0);
  if (!given.empty() && (number < 1 || number > most)) {
    return BadRequest(fmt::format("{} must be a whole number from 1 to {}, and not {}", name, most, given));
  }
  count = number;
  return {};
}

OrRefusal<void> CheckParameters(const Question& question, Asked& asked) {
  for (const Parameter& parameter : question.parameters) {
    const std::string value = asked.Parameter(std::string(parameter.name));
    if (parameter.is_required && text::Trim(value).empty()) {
      const std::string_view meaning = text::Before(parameter.description, ".");
      return BadRequest(fmt::format("{} must be given: {}", parameter.name, text::Lowercase(meaning)));
    }
    if (!value.empty() && !parameter.values.empty() && std::ranges::count(parameter.values, value) == 0) {
      return BadRequest(fmt::format("{} {} {}, and not {}", parameter.name,
                                    parameter.values.size() == 1 ? "can be" : "must be one of",
                                    fmt::join(parameter.values, ", "), value));
    }
  }
  return ReadCount(asked, "page", 1'000'000, asked.paging.page).and_then([&asked] {
    return ReadCount(asked, "per_page", kLongestPage, asked.paging.per_page);
  });
}

// If it refuses, `asked` has as much of the selection as could be found, so that the error's page can keep that.
OrRefusal<void> LookUp(const Question& question, std::size_t per_page, Asked& asked) {
  asked.paging.per_page = std::max<std::size_t>(per_page, 1);
  const StreamId wanted{asked.Parameter("hardware"), asked.Parameter("suite"), asked.Parameter("branch")};
  // A page that has no past still hands the day on to the pages that it links to.
  const bool hands_on = question.takes == Question::Takes::kNothing && asked.path == question.page_path;
  const bool has_time = question.takes == Question::Takes::kStreamsAndTime || hands_on;
  const std::string when(has_time ? text::Trim(asked.Parameter("at")) : "");
  auto selection = Select(asked.timeline, wanted, when, asked.now);
  const OrRefusal<void> found = selection.map([](const Selection&) {});
  for (const StreamId& fewer : {wanted, StreamId{.branch = wanted.branch}, StreamId()}) {
    if (!selection) selection = Select(asked.timeline, fewer, "", asked.now);
  }
  asked.selection = std::move(selection.value());
  return found || question.takes == Question::Takes::kNothing ? CheckParameters(question, asked) : found;
}

OrRefusal<Reply> Answer(const Question& question, Asked& asked) {
  const bool is_api = Serves(question.api_path, asked.path);
  const auto found = LookUp(question, is_api ? question.per_page_in_json : question.per_page, asked);
  if (!found) return Refuse(found.error());
  if (is_api && question.api_reply) return question.api_reply(asked);
  if (is_api) {
    return question.json(asked).map([&](Json json) {
      return JsonReply(question.per_page_in_json == 0 ? json : WithPaging(std::move(json), asked));
    });
  }
  if (question.page_reply) return question.page_reply(asked);
  return question.show(asked).map([&](Document document) { return PageReply(question, asked, std::move(document)); });
}

}  // namespace

const std::vector<Question>& Questions() {
  static const std::vector<Question> kQuestions{
      OverviewQuestion(),      IncidentsQuestion(),  IncidentQuestion(),      RunsQuestion(),
      ModelQuestion(),         TestQuestion(),       CompareQuestion(),       FlakyQuestion(),
      SlowerQuestion(),        SearchQuestion(),     PullRequestsQuestion(),  KnownIssuesQuestion(),
      KnownIssueQuestion(),    WeeklyQuestion(),     GateQuestion(),          BaselineQuestion(),
      BadgeQuestion(),         RunbooksQuestion(),   OpenApiQuestion(),       UploadQuestion(),
      SecretsQuestion(),       BisectionsQuestion(), AddKnownIssueQuestion(), RemoveKnownIssueQuestion(),
      NoteOnIncidentQuestion()};
  return kQuestions;
}

std::string_view SiteRouteOf(std::string_view path) {
  const Question* question = QuestionAt(path);
  if (question == nullptr) return "";
  return Serves(question->page_path, path) ? question->page_path : question->api_path;
}

Reply ReplyTo(const Request& request) {
  Asked asked{request};
  // An untracked branch has only its verdict. Showing that here makes an upload's link right for any branch.
  if ((request.path == "/" || request.path == "/runs") && AsksForUntrackedBranch(request)) asked.path = "/gate";
  const Question* question = QuestionAt(asked.path);
  if (question == nullptr) return JsonError({404, "there is nothing at " + request.path});
  OrRefusal<Reply> reply = Answer(*question, asked);
  if (reply) return std::move(*reply);
  return request.path.starts_with("/api/") ? JsonError(reply.error()) : RefusalReply(*question, asked, reply.error());
}

Reply RefusedChange(const Request& request, const Refusal& refusal) {
  Asked asked{request};
  asked.selection = Select(asked.timeline, {}, "", asked.now).value();
  Document document{"Nothing was changed"};
  Section& card = document.Add(Section{.id = "refusal", .layout = Section::Layout::kCard});
  card.Say(refusal.message);
  card.Say(Dim("The browser's Back button leads to the form, with what you typed."));
  Reply reply = PageReply(*QuestionAt("/known-issues"), asked, std::move(document));
  reply.status = refusal.status;
  return reply;
}

Json WithPaging(Json json, const Asked& asked) {
  Paging paging = asked.paging;
  if (paging.End(paging.total) < paging.total)
    paging.next_url = asked.UrlWith({{"page", std::to_string(paging.page + 1)}});
  json["paging"] = ToJson(paging);
  return json;
}

Reply JsonReply(const Json& json) { return {.content_type = "application/json", .body = JsonText(json)}; }

Reply JsonError(const Refusal& refusal) {
  Reply reply = JsonReply(ToJson(refusal));
  reply.status = refusal.status;
  return reply;
}

OrRefusal<Document> ReportDocument(const Request& request) {
  Asked asked{request};
  const Question& question = *QuestionAt(request.path);
  return LookUp(question, request.Parameter("all").empty() ? question.per_page : kWholeList, asked)
      .and_then([&] { return question.show(asked); })
      .map([&asked](Document document) {
        document.blocks.push_front({PastNotice(asked)});
        return document;
      });
}

OrRefusal<std::string> ReportJson(const Request& request) {
  Asked asked{request};
  const Question& question = *QuestionAt(request.path);
  return LookUp(question, kWholeList, asked).and_then([&] { return question.json(asked); }).map(JsonText);
}

}  // namespace tcid::views
