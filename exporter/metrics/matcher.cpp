#include "metrics/matcher.h"

#include <fmt/core.h>

#include "text/strings.h"

namespace tcid::metrics {

Result<Matcher> Matcher::Make(Kind kind, std::string name, std::string value) {
  Matcher matcher;
  matcher.negated_ = kind == Kind::kNotEqual || kind == Kind::kNotRegex;
  if (kind == Kind::kRegex || kind == Kind::kNotRegex) {
    // A dot matches a newline too, as it does in Prometheus 3.
    auto pattern = text::Pattern::Compile("(?s)" + value);
    if (!pattern) {
      return Fail(Fault::kMalformed, fmt::format("the matcher for {} is not a valid pattern: {}",
                                                 text::Abridge(name, 80), text::Abridge(pattern.error().message, 200)));
    }
    matcher.pattern_ = std::move(*pattern);
  }
  matcher.name_ = std::move(name);
  matcher.value_ = std::move(value);
  return matcher;
}

}  // namespace tcid::metrics
