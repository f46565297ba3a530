#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "history/verdict_text.h"
#include "results/time.h"
#include "text/dates.h"
#include "views/site/paging.h"

// One list of fields gives both a type's JSON and its OpenAPI schema:
//
//   Fields<Fruit> FieldsOf(Of<Fruit>) {
//     return {"Fruit", {{"name", &Fruit::name},
//                       {"ripe", [](auto& it) { return it.days > 3; }, "Whether it can be eaten."}}};
//   }
//
// A field's C++ type gives its schema. It may be a text, a number, a Time, an optional or a pointer (which may be
// null), a range, a map by name, one of the wrappers below, or another type with fields. FieldsOf is found by its
// argument, so for a type from another folder it must not be in an anonymous namespace.
namespace tcid::views {

using Json = nlohmann::ordered_json;

template <typename T>
struct Of {};

// What is unknown is null, never an empty string.
inline std::optional<std::string> OrNull(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

// An enumerator, by its name. `Last` is the last that there is. An empty name is null.
template <auto Last>
struct Named {
  static constexpr auto kLast = Last;
  decltype(Last) value;
};

// Its key is left out while it has no value.
template <typename T>
struct IfSet {
  explicit IfSet(std::optional<T> value) : if_set(std::move(value)) {}
  std::optional<T> if_set;
};

template <typename Value>
Json ToJson(const Value& value) {
  using history::Name;
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    return std::string_view(value);
  } else if constexpr (std::is_same_v<Value, Time>) {
    return text::FormatTime(value);
  } else if constexpr (requires { Value::kLast; }) {
    return ToJson(OrNull(Name(value.value)));
  } else if constexpr (requires { *value; }) {
    return value ? ToJson(*value) : Json();
  } else if constexpr (requires { typename Value::mapped_type; }) {
    Json object = Json::object();
    for (const auto& [name, member] : value) object[std::string(name)] = ToJson(member);
    return object;
  } else if constexpr (std::ranges::range<Value>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(ToJson(item));
    return list;
  } else {
    static const auto kFields = FieldsOf(Of<Value>());
    return kFields.Write(&value);
  }
}

// Adds the types that have a name to `schemas`, and refers to them.
template <typename Value>
Json SchemaOf(Json& schemas) {
  using history::Name;
  if constexpr (std::is_arithmetic_v<Value>) {
    return {{"type", std::is_same_v<Value, bool> ? "boolean" : (std::is_integral_v<Value> ? "integer" : "number")}};
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    return {{"type", "string"}};
  } else if constexpr (std::is_same_v<Value, Time>) {
    return {{"type", "string"}, {"format", "date-time"}};
  } else if constexpr (requires { Value::kLast; }) {
    Json names = Json::array();
    for (int at = 0; at <= static_cast<int>(Value::kLast); ++at)
      names.push_back(ToJson(Value{static_cast<std::remove_const_t<decltype(Value::kLast)>>(at)}));
    return {{"enum", names}};
  } else if constexpr (requires(Value value) { *value; }) {
    Json schema = SchemaOf<std::remove_cvref_t<decltype(*std::declval<Value>())>>(schemas);
    if (!schema.contains("type")) return {{"anyOf", Json::array({schema, {{"type", "null"}}})}};
    schema["type"] = Json::array({schema["type"], "null"});
    return schema;
  } else if constexpr (requires { typename Value::mapped_type; }) {
    return {{"type", "object"}, {"additionalProperties", SchemaOf<typename Value::mapped_type>(schemas)}};
  } else if constexpr (std::ranges::range<Value>) {
    return {{"type", "array"}, {"items", SchemaOf<std::ranges::range_value_t<Value>>(schemas)}};
  } else {
    return FieldsOf(Of<Value>()).Describe(schemas);
  }
}

// A field of any type, so that the lists can share their code.
struct AnyField {
  std::function<void(const void* whole, Json& object)> write;
  std::function<void(Json& properties, Json& schemas)> describe;
};

// These put a value, or its schema, under its key. A list that is Listed gets a second key with its whole length.
template <typename Value>
void Put(const std::string& key, const Value& value, Json& object) {
  if constexpr (requires { value.if_set; }) {
    if (value.if_set) Put(key, *value.if_set, object);
  } else if constexpr (requires { value.items, value.total; }) {
    object[key] = ToJson(value.items);
    object[key + "_total"] = value.total;
  } else {
    object[key] = ToJson(value);
  }
}

template <typename Value>
void PutSchema(const std::string& key, Json& properties, Json& schemas) {
  if constexpr (requires(Value value) { value.if_set; }) {
    Json own;
    PutSchema<typename decltype(Value::if_set)::value_type>(key, own, schemas);
    for (Json& schema : own) schema["x-optional"] = true;
    properties.update(own);
  } else if constexpr (requires(Value value) { value.items, value.total; }) {
    properties[key] = SchemaOf<decltype(Value::items)>(schemas);
    properties[key + "_total"] = {{"type", "integer"}, {"description", "The length of the whole list."}};
  } else {
    properties[key] = SchemaOf<Value>(schemas);
  }
}

template <typename T>
struct Field : AnyField {
  // `get` is a member or a function of a T.
  template <typename Get>
  Field(const std::string& key, Get get, const char* description = "")
      : AnyField{[key, get](const void* whole, Json& object) {
                   Put(key, std::invoke(get, *static_cast<const T*>(whole)), object);
                 },
                 [key, description](Json& properties, Json& schemas) {
                   PutSchema<ResultOf<Get>>(key, properties, schemas);
                   if (*description != '\0') properties[key]["description"] = description;
                 }} {}

  // With no key, all the fields of what `get` gives. If that is an optional, they are left out while it is empty.
  template <typename Get, typename = std::invoke_result_t<Get, const T&>>
  Field(Get get)  // NOLINT(google-explicit-constructor)
      : AnyField{[get](const void* whole, Json& object) {
                   Json part = ToJson(std::invoke(get, *static_cast<const T*>(whole)));
                   for (auto it = part.begin(); it != part.end(); ++it) object[it.key()] = std::move(*it);
                 },
                 DescribeAll<ResultOf<Get>>} {}

 private:
  template <typename Get>
  using ResultOf = std::remove_cvref_t<std::invoke_result_t<Get, const T&>>;

  template <typename Part>
  static void DescribeAll(Json& properties, Json& schemas) {
    if constexpr (requires(Part part) { *part; }) {
      Json own;
      DescribeAll<typename Part::value_type>(own, schemas);
      for (Json& schema : own) schema["x-optional"] = true;
      properties.update(own);
    } else {
      properties.update(FieldsOf(Of<Part>()).Properties(schemas));
    }
  }
};

class AnyFields {
 public:
  Json Write(const void* whole) const;
  Json Properties(Json& schemas) const;
  Json Describe(Json& schemas) const;

 protected:
  std::string name_;
  std::vector<AnyField> fields_;
};

template <typename T>
struct Fields : AnyFields {
  // With an empty name, its schema stands where it is used.
  Fields(std::string_view name, std::initializer_list<Field<T>> fields) {
    name_ = name;
    fields_.assign(fields.begin(), fields.end());
  }

  void Add(Field<T> field) { fields_.push_back(std::move(field)); }
};

// Indented, with a newline at the end. Invalid UTF-8, which a request or a path may hold, is replaced.
std::string JsonText(const Json& json);

}  // namespace tcid::views
