#pragma once

// The fields of a change, as a JSON object or as a form sends them. Their values are valid UTF-8, and trimmed.

#include <initializer_list>
#include <string_view>

#include "views/site/request.h"

namespace tcid::web {

// Null counts as an empty text.
views::OrRefusal<views::Parameters> FieldsOfJson(const std::string& body);
views::Parameters FieldsOfForm(std::string_view body);

struct FieldLimit {
  std::string_view name;
  std::size_t characters;
};
// Refuses a field that is not listed, or is too long.
views::OrRefusal<void> CheckFields(const views::Parameters& fields, std::initializer_list<FieldLimit> limits);

}  // namespace tcid::web
