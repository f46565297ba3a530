#pragma once

#include "history/timeline.h"
#include "http/message.h"
#include "views/site/site.h"

namespace tcid::web {

// Tells `bisect` what to do: the answer of history::WantedBisections, as JSON. May throw StoreError.
views::Reply ListWantedBisections(const http::Request& request, const history::Timeline& timeline);

}  // namespace tcid::web
