#include "formats/json.h"

#include <cmath>

#include "formats/json_repair.h"
#include "results/drop.h"
#include "results/limits.h"
#include "text/encoding.h"

namespace tcid::formats {
namespace {

static_assert(kDropPadding >= simdjson::SIMDJSON_PADDING);

std::optional<JsonDocument> ParseStrictly(const std::string& json) {
  simdjson::dom::parser parser;
  simdjson::dom::document document;
  if (parser.allocate(json.size(), kMaxJsonDepth + 1) != simdjson::SUCCESS ||
      parser.parse_into_document(document, json).error() != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return JsonDocument(std::move(document));
}

}  // namespace

std::optional<int> Json::count() const {
  const auto value = number();
  if (!value || *value < 0 || *value > kMaxCount || *value != std::floor(*value)) return std::nullopt;
  return static_cast<int>(*value);
}

Result<JsonDocument> ParseJson(std::string bytes) {
  std::string json = text::Transcode(std::move(bytes));
  if (auto document = ParseStrictly(json)) return std::move(*document);

  const auto repaired = RepairJson(text::RepairUtf8(std::move(json)));
  if (!repaired) return Fail(repaired.error());
  if (auto document = ParseStrictly(*repaired)) return std::move(*document);
  return Fail(Fault::kMalformed, DescribeSyntaxError(*repaired));
}

}  // namespace tcid::formats
