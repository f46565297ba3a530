#include "formats/json_document.h"

#include "formats/json_repair.h"
#include "results/drop.h"
#include "results/limits.h"
#include "text/encoding.h"

namespace tcid::formats {
namespace {

static_assert(kDropPadding >= simdjson::SIMDJSON_PADDING);

// Finds the items by their brackets alone, and checks nothing else. Empty unless all are objects.
std::vector<std::string_view> ItemsUnder(std::string_view key, std::string& json) {
  json.reserve(json.size() + kDropPadding);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document;
  simdjson::ondemand::array list;
  if (parser.iterate(json).get(document) != simdjson::SUCCESS || document[key].get(list) != simdjson::SUCCESS) {
    return {};
  }
  std::vector<std::string_view> items;
  for (auto item : list) {
    simdjson::ondemand::object object;
    std::string_view item_text;
    if (item.get(object) != simdjson::SUCCESS || object.raw_json().get(item_text) != simdjson::SUCCESS) return {};
    items.push_back(item_text.substr(0, item_text.rfind('}') + 1));
  }
  return items;
}

std::string WithNullsFor(const std::vector<std::string_view>& items, std::string_view json) {
  std::string rest;
  const char* copied = json.data();
  for (const std::string_view item : items) {
    rest.append(copied, item.data()).append("null");
    copied = item.data() + item.size();
  }
  rest.append(copied, json.data() + json.size());
  return rest;
}

Error WhatIsWrongWith(std::string_view json) {
  const auto repaired = RepairJson(json);
  return repaired ? Error{Fault::kMalformed, DescribeSyntaxError(*repaired)} : repaired.error();
}

}  // namespace

Result<JsonDocument> JsonDocument::Parse(std::string bytes, std::string_view long_list) {
  JsonDocument document;
  document.long_list_ = long_list;
  document.text_ = std::make_unique<std::string>(text::Transcode(std::move(bytes)));
  if (document.TryToParse()) return document;

  auto repaired = RepairJson(text::RepairUtf8(std::move(*document.text_)));
  if (!repaired) return Fail(repaired.error());
  *document.text_ = std::move(*repaired);
  if (document.TryToParse()) return document;
  return Fail(Fault::kMalformed, DescribeSyntaxError(*document.text_));
}

bool JsonDocument::TryToParse() {
  if (!long_list_.empty()) unparsed_items_ = ItemsUnder(long_list_, *text_);
  const std::string rest = unparsed_items_.empty() ? "" : WithNullsFor(unparsed_items_, *text_);
  const std::string& json = unparsed_items_.empty() ? *text_ : rest;
  simdjson::dom::parser parser;
  return parser.allocate(json.size(), kMaxJsonDepth + 1) == simdjson::SUCCESS &&
         parser.parse_into_document(tree_, json).error() == simdjson::SUCCESS;
}

Result<void> JsonDocument::ForEachItemOfLongList(const std::function<void(Json)>& visit) const {
  if (unparsed_items_.empty()) root()[long_list_].ForEachItem(visit);
  simdjson::dom::parser parser;
  if (parser.allocate(0, kMaxJsonDepth - 1) != simdjson::SUCCESS) throw std::bad_alloc();
  for (const std::string_view item : unparsed_items_) {
    // No copy is needed: the rest of the text is the item's padding.
    if (simdjson::dom::element parsed; parser.parse(item.data(), item.size(), false).get(parsed) == simdjson::SUCCESS) {
      visit(Json(parsed));
    } else if (const auto repaired = Parse(std::string(item))) {
      visit(repaired->root());
    } else {
      return Fail(WhatIsWrongWith(*text_));
    }
  }
  return {};
}

}  // namespace tcid::formats
