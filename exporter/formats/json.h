#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>

#include "results/result.h"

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
  bool is_true() const { return element_ && element_->is_bool() && element_->get_bool().value_unsafe(); }
  bool is_text() const { return element_ && element_->is_string(); }

  std::string_view text() const { return is_text() ? element_->get_string().value_unsafe() : ""; }
  std::optional<double> number() const {
    return element_ && element_->is_number() ? std::optional(element_->get_double().value_unsafe()) : std::nullopt;
  }
  // A whole number from 0 to kMaxCount.
  std::optional<int> count() const;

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

class JsonDocument {
 public:
  explicit JsonDocument(simdjson::dom::document document) : document_(std::move(document)) {}
  Json root() const { return Json(document_.root()); }

 private:
  simdjson::dom::document document_;
};

// Accepts what Python writes: NaN and Infinity become null, and lone surrogates and invalid bytes U+FFFD.
Result<JsonDocument> ParseJson(std::string bytes);

}  // namespace tcid::formats
