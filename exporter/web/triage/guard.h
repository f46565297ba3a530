#pragma once

#include <string>

#include "config/config.h"
#include "http/message.h"
#include "views/site/request.h"

namespace tcid::web {

// Whether the request may change known issues and incidents. Its token is in the Authorization header or, from a form,
// in `form_token`. The token files are read each time, so a new token holds at once.
views::OrRefusal<void> CheckMayChange(const http::Request& request, const std::string& form_token,
                                      const config::Config& config);

}  // namespace tcid::web
