#pragma once

#include <string>

#include "text/redactor.h"
#include "views/site/site.h"

namespace tcid::web {

// POST /api/v1/secrets: what the `redact` patterns match in a JSON list of texts. `gate` asks this, because a pattern
// may spell out its secret, and so must not be given to it.
views::Reply FindSecrets(const std::string& body, const text::Redactor& redactor);

}  // namespace tcid::web
