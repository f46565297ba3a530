#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>

#include "results/limits.h"

namespace tcid::formats {

// A view into a JsonDocument that may be absent. Asking it for a type that it does not have gives nothing.
class Json {
 public:
  Json() = default;
  explicit Json(simdjson::dom::element element) : element_(element) {}

  Json operator[](std::string_view key) const {
    simdjson::dom::element member;
    return is_object() && element_->at_key(key).get(member) == simdjson::SUCCESS ? Json(member) : Json();
  }

  bool is_absent() const { return !element_ || element_->is_null(); }
  bool is_object() const { return element_ && element_->is_object(); }
  bool is_array() const { return element_ && element_->is_array(); }
  bool is_empty_array() const { return is_array() && CountItems() == 0; }
  std::size_t CountItems() const { return is_array() ? element_->get_array().value_unsafe().size() : 0; }
  bool is_true() const { return element_ && element_->is_bool() && element_->get_bool().value_unsafe(); }
  bool is_text() const { return element_ && element_->is_string(); }

  std::string_view text() const { return is_text() ? element_->get_string().value_unsafe() : ""; }
  std::optional<double> number() const {
    return element_ && element_->is_number() ? std::optional(element_->get_double().value_unsafe()) : std::nullopt;
  }
  // A whole number from 0 to kMaxCount.
  std::optional<int> count() const {
    const double value = number().value_or(-1);
    const bool is_count = value >= 0 && value <= kMaxCount && value == static_cast<int>(value);
    return is_count ? std::optional(static_cast<int>(value)) : std::nullopt;
  }

  template <typename Visit>
  void ForEachItem(const Visit& visit) const {
    if (!is_array()) return;
    const simdjson::dom::array items = element_->get_array().value_unsafe();
    for (const simdjson::dom::element item : items) visit(Json(item));
  }

  template <typename Visit>
  void ForEachMember(const Visit& visit) const {
    if (!is_object()) return;
    const simdjson::dom::object members = element_->get_object().value_unsafe();
    for (const auto member : members) visit(member.key, Json(member.value));
  }

 private:
  std::optional<simdjson::dom::element> element_;
};

}  // namespace tcid::formats
