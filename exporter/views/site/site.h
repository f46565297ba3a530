#pragma once

#include <string>
#include <string_view>

#include "views/document/document.h"
#include "views/site/request.h"

// The pages, their JSON and the badge, by path. The pages need no script and load nothing from elsewhere.
// Anything here may throw StoreError.
namespace tcid::views {

struct Reply {
  int status = 200;
  std::string_view content_type;
  std::string body;
};

// The route that serves a path: the path itself, or "/models/" for "/models/bert". Empty if none does.
// The result is never freed.
std::string_view SiteRouteOf(std::string_view path);

// A refusal is JSON below /api/, and otherwise a page.
Reply ReplyTo(const Request& request);

Reply JsonError(const Refusal& refusal);
// The page for a form that was refused.
Reply RefusedChange(const Request& request, const Refusal& refusal);

// For `report`: the answer of the page at the request's path. With the parameter `all`, no list is cut.
OrRefusal<Document> ReportDocument(const Request& request);
OrRefusal<std::string> ReportJson(const Request& request);

}  // namespace tcid::views
