#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/result.h"
#include "text/pattern.h"

namespace tcid::metrics {

// A PromQL label matcher. A label that a series lacks has the empty value.
class Matcher {
 public:
  // Numbered as in Prometheus's remote read protocol.
  enum class Kind { kEqual, kNotEqual, kRegex, kNotRegex };

  static Result<Matcher> Make(Kind kind, std::string name, std::string value);

  const std::string& name() const { return name_; }
  bool is_regex() const { return pattern_.has_value(); }

  bool Accepts(std::string_view value) const {
    return (pattern_ ? pattern_->MatchesWhole(value) : value == value_) != negated_;
  }

 private:
  std::string name_;
  std::string value_;
  std::optional<text::Pattern> pattern_;
  bool negated_ = false;
};

}  // namespace tcid::metrics
