#include "web/triage/triage_route.h"

#include <fmt/core.h>

#include "logging/log.h"
#include "text/encoding.h"
#include "text/percent.h"
#include "text/strings.h"
#include "web/triage/fields.h"
#include "web/triage/guard.h"

namespace tcid::web {
namespace {

constexpr std::string_view kApi = "/api/v1";

}  // namespace

std::string_view MethodOfChange(std::string_view route) {
  const bool is_api = text::ConsumePrefix(route, kApi);
  if (route == "/known-issues/") return is_api ? "DELETE" : "POST";  // A form cannot send DELETE.
  return route == "/known-issues" || route == "/incidents/" ? "POST" : "";
}

views::OrRefusal<TriageRoute::Done> TriageRoute::Change(const http::Request& request, std::string_view route,
                                                        const views::Request& site) {
  const std::string id = text::RepairUtf8(site.path.substr(route.size()));
  const bool is_api = text::ConsumePrefix(route, kApi);
  TriageChanges::Order order{site.timeline,
                             is_api ? views::Parameters() : FieldsOfForm(request.body),
                             {site.now, text::RepairUtf8(request.user)}};
  const auto token = order.fields.extract("token");
  if (const auto allowed = CheckMayChange(request, token ? token.mapped() : "", *site.timeline.config); !allowed)
    return views::Refuse(allowed.error());
  if (site.timeline.store == nullptr) return views::Refuse({503, "the store is still being opened"});
  if (route == "/known-issues/")
    return changes_.RemoveKnownIssue(id, order).map([] { return Done{204, "/known-issues"}; });
  // The form sends the assignee that its page showed, who may have changed since.
  if (route == "/incidents/" && !is_api) {
    const auto shown = order.fields.extract("assignee_shown");
    if (order.fields["assignee"] == (shown ? shown.mapped() : "")) order.fields.erase("assignee");
  }
  if (is_api) {
    views::OrRefusal<views::Parameters> fields = FieldsOfJson(request.body);
    if (!fields) return views::Refuse(fields.error());
    order.fields = std::move(*fields);
  }
  if (route == "/incidents/")
    return changes_.NoteOnIncident(id, std::move(order)).map([](const history::Incident& it) {
      return Done{200, "/incidents/" + it.id, it.parts.front().stream.branch};
    });
  return changes_.AddKnownIssue(std::move(order)).map([](TriageChanges::Added it) {
    return Done{it.is_new ? 201 : 200, fmt::format("/known-issues/{}", it.number)};
  });
}

TriageRoute::Answer TriageRoute::Handle(const http::Request& request, std::string_view route,
                                        const views::Request& site) {
  const bool is_api = route.starts_with(kApi);
  views::OrRefusal<Done> done = Change(request, route, site);
  if (!done) {
    // A browser takes 401 to mean that its password is wrong.
    if (!is_api && done.error().status == 401) done.error() = {403, "the triage token is missing or wrong"};
    return {is_api ? views::JsonError(done.error()) : views::RefusedChange(site, done.error())};
  }
  logging::Info("triage: {} {}{}", request.method, site.path, request.user.empty() ? "" : " by " + request.user);
  const std::shared_ptr<const history::Timeline> served = await_change_();
  const std::size_t name = done->page.rfind('/') + 1;
  const views::Parameters query{{"branch", done->branch}};
  const std::string location =
      text::WithQuery(site.prefix + std::string(is_api ? kApi : "") + done->page.substr(0, name) +
                          text::PercentEncoded(done->page.substr(name)),
                      query);
  if (!is_api) return {{303, "text/plain"}, location};
  if (done->status == 204) return {{204, "text/plain"}};

  // The answer must have the change even if a long analysis keeps it from being served yet.
  history::Timeline changed = *served;
  changed.triage = std::make_shared<const Triage>(changed.store->LoadTriage());
  changed.known_issues = history::ListKnownIssues(changed);
  views::Reply reply =
      views::ReplyTo({changed, site.status, site.prefix, std::string(kApi) + done->page, query, site.now});
  reply.status = done->status;
  return {std::move(reply), location};
}

}  // namespace tcid::web
