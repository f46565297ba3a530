#include "web/triage/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/encoding.h"
#include "text/percent.h"
#include "text/strings.h"

namespace tcid::web {
namespace {

// A test's id is exact, spaces and all.
std::string ValueOfField(const std::string& name, std::string value) {
  if (name == "test") return value;
  std::erase(value, '\r');
  return std::string(text::Trim(value));
}

}  // namespace

views::OrRefusal<views::Parameters> FieldsOfJson(const std::string& body) {
  const nlohmann::json object = nlohmann::json::parse(text::Decode(body), nullptr, /*allow_exceptions=*/false);
  if (!object.is_object()) return views::BadRequest("the body must be a JSON object");
  views::Parameters fields;
  for (const auto& [name, value] : object.items()) {
    if (!value.is_string() && !value.is_null())
      return views::BadRequest(fmt::format("{} must be a text", text::Abridge(name, 40)));
    fields[name] = value.is_null() ? "" : ValueOfField(name, value.get<std::string>());
  }
  return fields;
}

views::Parameters FieldsOfForm(std::string_view body) {
  const auto decode = [](std::string_view encoded) {
    std::string spaced(encoded);
    std::ranges::replace(spaced, '+', ' ');
    return text::RepairUtf8(text::PercentDecoded(spaced));
  };
  views::Parameters fields;
  for (std::string_view pair : text::Split(body, '&')) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string name = decode(pair.substr(0, equals));
    fields[name] = ValueOfField(name, decode(pair.substr(equals + 1)));
  }
  return fields;
}

views::OrRefusal<void> CheckFields(const views::Parameters& fields, std::initializer_list<FieldLimit> limits) {
  for (const auto& [name, value] : fields) {
    const auto* limit = std::ranges::find(limits, name, &FieldLimit::name);
    if (limit == limits.end()) {
      std::vector<std::string_view> names;
      for (const FieldLimit& each : limits) names.push_back(each.name);
      return views::BadRequest(
          fmt::format("there is no field called {}; choose from {}", text::Abridge(name, 40), fmt::join(names, ", ")));
    }
    if (text::CountCharacters(value) > limit->characters)
      return views::BadRequest(fmt::format("{} is over the limit of {} characters", name, limit->characters));
  }
  return {};
}

}  // namespace tcid::web
