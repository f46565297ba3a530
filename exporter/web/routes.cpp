#include "web/routes.h"

#include <algorithm>
#include <thread>

#include "metrics/exposition.h"
#include "metrics/family.h"
#include "text/encoding.h"
#include "text/strings.h"
#include "views/site/site.h"
#include "web/remote_read.h"
#include "web/secrets_route.h"

namespace tcid::web {
namespace {

constexpr std::string_view kMetricsRoute = "/metrics";
constexpr std::string_view kReadRoute = "/api/v1/read";
constexpr std::string_view kUploadRoute = "/api/v1/upload";
constexpr std::string_view kSecretsRoute = "/api/v1/secrets";
constexpr std::string_view kHealthyRoute = "/-/healthy";
constexpr std::string_view kReadyRoute = "/-/ready";
constexpr std::string_view kHomeRoute = "/";
constexpr std::string_view kNoRoute = "other";

std::string_view RouteOf(std::string_view path) {
  for (const std::string_view route :
       {kMetricsRoute, kReadRoute, kUploadRoute, kSecretsRoute, kHealthyRoute, kReadyRoute}) {
    if (path == route) return route;
  }
  const std::string_view route = views::SiteRouteOf(path);
  return route.empty() ? kNoRoute : route;
}

std::string_view WithoutPrefix(std::string_view path, std::string_view prefix) {
  if (path == prefix && RouteOf(path) == kNoRoute) return kHomeRoute;
  std::string_view rest = path;
  return text::ConsumePrefix(rest, prefix) && RouteOf(rest) != kNoRoute ? rest : path;
}

http::Response SiteResponse(views::Reply reply) {
  http::Response response{
      .status = reply.status,
      .content_type = std::string(reply.content_type),
      .headers = {{"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:"},
                  {"X-Content-Type-Options", "nosniff"},
                  {"Cache-Control", "no-cache"}},
      .body = {http::Share(std::move(reply.body))}};
  if (response.status == 503) response.headers.emplace_back("Retry-After", "5");
  return response;
}

bool WaitForTimeline(const Routes::SnapshotSource& snapshot,
                     const std::function<bool(const history::Timeline&)>& is_ready) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (!is_ready(*snapshot()->timeline)) {
    if (std::chrono::steady_clock::now() > until) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

// A job asks for its verdict right after its upload, which the timeline takes in a moment later.
bool WaitForStoredFiles(const Routes::SnapshotSource& snapshot) {
  store::Store* store = snapshot()->timeline->store;
  const std::int64_t last_file = store == nullptr ? 0 : store->LastVersion();
  return WaitForTimeline(snapshot, [last_file](const history::Timeline& it) { return it.last_file >= last_file; });
}

// So that the page which a form leads to has the change.
void WaitForStoredChanges(const Routes::SnapshotSource& snapshot) {
  const std::int64_t writes = snapshot()->timeline->store->triage_writes();
  WaitForTimeline(snapshot, [writes](const history::Timeline& it) { return it.triage->writes >= writes; });
}

// Scripts get JSON. Prometheus, which puts remote read's errors in its own messages, and people get a line of text.
http::Response RefusalResponse(std::string_view path, int status, const std::string& message) {
  const bool as_json = text::Contains(path, "/api/") && path != kReadRoute;
  return as_json ? SiteResponse(views::JsonError({status, message})) : http::TextResponse(status, message);
}

}  // namespace

std::string PathPrefixOf(std::string_view external_url) {
  external_url = text::WithoutTrailingSlashes(external_url);
  const std::size_t slash = external_url.find('/', external_url.find("//") + 2);
  return slash == std::string_view::npos ? "" : std::string(external_url.substr(slash));
}

bool NeedsNoPassword(const http::Request& request, std::string_view prefix) {
  const std::string_view route = RouteOf(WithoutPrefix(request.path, prefix));
  return route == kHealthyRoute || route == kReadyRoute || route == kUploadRoute ||
         (route.starts_with("/api/") && request.method == MethodOfChange(route));
}

bool StreamsBody(std::string_view path, std::string_view prefix) {
  return RouteOf(WithoutPrefix(path, prefix)) == kUploadRoute;
}

Routes::Routes(std::string prefix, SnapshotSource snapshot, RefusalSource refusals, UploadRoute& uploads,
               const std::function<void()>& on_change)
    : prefix_(std::move(prefix)),
      snapshot_(std::move(snapshot)),
      refusals_(std::move(refusals)),
      uploads_(uploads),
      triage_([this, on_change] {
        on_change();
        WaitForStoredChanges(snapshot_);
        return snapshot_()->timeline;
      }) {}

http::Response Routes::Handle(const http::Request& request) {
  const std::string_view path = WithoutPrefix(request.path, prefix_);
  const std::string_view route = RouteOf(path);
  http::Response response = Dispatch(route, path, request);
  const std::scoped_lock lock(mutex_);
  ++requests_[{route, response.status}];
  return response;
}

http::Response Routes::Dispatch(std::string_view route, std::string_view path, const http::Request& request) {
  if (route == kNoRoute) {
    return RefusalResponse(path, 404, "There is nothing here. The start page is " + prefix_ + "/");
  }
  const std::string change(MethodOfChange(route));
  if (request.method == change) return Change(route, path, request);
  const std::string method = route == kReadRoute || route == kUploadRoute || route == kSecretsRoute ? "POST" : "GET";
  if (request.method != method) {
    http::Response refusal =
        RefusalResponse(path, 405, "Use " + method + (change.empty() ? "" : " or ") + change + " here.");
    refusal.headers.emplace_back("Allow",
                                 (method == "GET" ? "GET, HEAD" : method) + (change.empty() ? "" : ", ") + change);
    return refusal;
  }
  if (route == kUploadRoute) return uploads_.Handle(request);
  if (route == kHealthyRoute) return http::TextResponse(200, "Healthy.");
  if (route == kReadyRoute) {
    return snapshot_()->status.ready ? http::TextResponse(200, "Ready.")
                                     : http::TextResponse(503, "The first scan is not done yet.");
  }
  if (route == kMetricsRoute) return Scrape(*snapshot_(), request);
  return InTurn(route == kReadRoute ? read_turns_ : page_turns_, path, [&](const Snapshot& snapshot) {
    if (route == kReadRoute) return AnswerRemoteRead(request.body, *snapshot.timeline, Now());
    if (route == kSecretsRoute) return SiteResponse(FindSecrets(request.body, snapshot.timeline->config->redactor));
    return SiteResponse(
        views::ReplyTo({*snapshot.timeline, snapshot.status, prefix_, std::string(path), request.query, Now()}));
  });
}

http::Response Routes::Change(std::string_view route, std::string_view path, const http::Request& request) {
  try {
    WaitForStoredFiles(snapshot_);  // A change may be about a run that has just been uploaded.
    const std::shared_ptr<const Snapshot> snapshot = snapshot_();
    auto [reply, location] =
        triage_.Handle(request, route, {*snapshot->timeline, snapshot->status, prefix_, std::string(path), {}, Now()});
    http::Response response = SiteResponse(std::move(reply));
    if (!location.empty()) response.headers.emplace_back("Location", location);
    if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", R"(Bearer realm="tcid_exporter")");
    return response;
  } catch (const store::StoreError& error) {
    return RefusalResponse(path, 503, "The store cannot take the change: " + text::Printable(error.what()));
  }
}

http::Response Routes::Scrape(const Snapshot& snapshot, const http::Request& request) {
  metrics::Family answered("tcid_exporter_http_requests_total", "Requests that reached a route.");
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [kind, count] : requests_) {
      answered.Add({{"route", kind.first}, {"code", std::to_string(kind.second)}}, static_cast<double>(count));
    }
  }
  metrics::Family refused("tcid_exporter_http_refused_total", "Connections and requests that the server turned away.");
  for (const auto& [reason, count] : refusals_()) refused.Add({{"reason", reason}}, static_cast<double>(count));

  std::string tail =
      snapshot.status_text + answered.Text() + refused.Text() + uploads_.MetricsText() + metrics::RenderProcess();
  return request.accepts_gzip ? snapshot.runs_text->Gzipped(tail) : snapshot.runs_text->Plain(std::move(tail));
}

// Whatever reads the store takes turns, which bounds its memory. Scrapes and probes never wait here.
http::Response Routes::InTurn(Turns& turns, std::string_view path,
                              const std::function<http::Response(const Snapshot&)>& answer) {
  constexpr std::chrono::seconds kLongestWait{20};
  if (!turns.try_acquire_for(kLongestWait))
    return RefusalResponse(path, 429, "Too many reads at once. Try again shortly.");
  const std::unique_ptr<Turns, void (*)(Turns*)> turn(&turns, [](Turns* taken) { taken->release(); });
  try {
    const bool follows_upload = path == "/api/v1/gate" || path == "/api/v1/baseline" || path == "/api/v1/bisections";
    if (follows_upload && !WaitForStoredFiles(snapshot_)) {
      return RefusalResponse(path, 503, "the newest results are still being taken in");
    }
    const std::shared_ptr<const Snapshot> snapshot = snapshot_();
    http::Response response = answer(*snapshot);
    // The link in an upload's receipt may be followed before the timeline has its run.
    const bool may_be_early = response.status == 404 && snapshot->status.ready && WaitForStoredFiles(snapshot_);
    return may_be_early && snapshot_()->timeline != snapshot->timeline ? answer(*snapshot_()) : response;
  } catch (const store::StoreError& error) {
    return RefusalResponse(path, 503, "The store cannot be read: " + text::Printable(error.what()));
  }
}

}  // namespace tcid::web
