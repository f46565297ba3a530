#include "web/secrets_route.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "views/api/posts.h"

namespace tcid::web {

views::Reply FindSecrets(const std::string& body, const text::Redactor& redactor) {
  const nlohmann::json texts = nlohmann::json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (!texts.is_array() || !std::ranges::all_of(texts, &nlohmann::json::is_string)) {
    return views::JsonError({400, "the body must be a JSON list of texts"});
  }
  views::FoundSecrets found;
  for (const nlohmann::json& text : texts) found.secrets.merge(redactor.FindOwnSecrets(text.get<std::string>()));
  return {.content_type = "application/json", .body = views::JsonLine(found)};
}

}  // namespace tcid::web
