#pragma once

#include <string_view>

#include "history/timeline.h"
#include "http/message.h"

namespace tcid::web {

// Answers a Prometheus remote read request with what /metrics would have shown. Thread-safe.
http::Response AnswerRemoteRead(std::string_view body, const history::Timeline& timeline, Time now);

}  // namespace tcid::web
