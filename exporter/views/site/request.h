#pragma once

#include <string>
#include <vector>

#include "history/timeline.h"
#include "metrics/status.h"
#include "views/document/document.h"

namespace tcid::views {

// A request for a page or for its JSON, with all that is needed to answer it.
struct Request {
  const history::Timeline& timeline;
  const metrics::DaemonStatus& status;
  std::string prefix;  // Of every link: "/tcid", or empty.
  std::string path;    // Without the prefix, and not percent-encoded.
  Parameters query;
  Time now;

  // Empty if it was not given. An empty parameter counts as left out, since that is what a blank form field sends.
  std::string Parameter(const std::string& name) const {
    const auto found = query.find(name);
    return found == query.end() ? "" : found->second;
  }
};

// Why a request has no answer. It becomes an error page, a JSON error or a command's message.
struct Refusal {
  struct Suggestion {
    std::string label;
    std::string url;
  };

  int status = 400;
  std::string message;                  // The cause and the way out, in lower case and with no full stop.
  std::vector<Suggestion> suggestions;  // Links that the error page offers.
};

template <typename T>
using OrRefusal = tl::expected<T, Refusal>;

inline tl::unexpected<Refusal> Refuse(Refusal refusal) { return tl::unexpected(std::move(refusal)); }
// A parameter is missing, or has the wrong form.
inline tl::unexpected<Refusal> BadRequest(std::string message) { return Refuse({400, std::move(message)}); }
// A parameter names something that is not there.
inline tl::unexpected<Refusal> NotFound(std::string message) { return Refuse({404, std::move(message)}); }

}  // namespace tcid::views
