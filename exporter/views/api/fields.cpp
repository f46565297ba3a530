#include "views/api/fields.h"

namespace tcid::views {

Json AnyFields::Write(const void* whole) const {
  Json object = Json::object();
  // An ordered object copies all that it holds when it grows, and this one may hold megabytes.
  object.get_ref<Json::object_t&>().reserve(2 * fields_.size() + 8);
  for (const AnyField& field : fields_) field.write(whole, object);
  return object;
}

Json AnyFields::Properties(Json& schemas) const {
  Json properties = Json::object();
  for (const AnyField& field : fields_) field.describe(properties, schemas);
  return properties;
}

Json AnyFields::Describe(Json& schemas) const {
  Json schema{{"type", "object"}, {"properties", Properties(schemas)}};
  if (name_.empty()) return schema;
  schemas[name_] = std::move(schema);
  return {{"$ref", "#/components/schemas/" + name_}};
}

std::string JsonText(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace tcid::views
