#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json.h"
#include "results/result.h"

namespace tcid::formats {

// A parsed JSON text. It accepts what Python writes: NaN and Infinity become null, and lone surrogates and invalid
// bytes U+FFFD.
//
// A tree takes twice the room of its text. So one long list of objects under a top-level key can be left unparsed,
// and is then parsed an item at a time.
class JsonDocument {
 public:
  static Result<JsonDocument> Parse(std::string bytes, std::string_view long_list = "");

  // The items of the long list may be null here.
  Json root() const { return Json(tree_.root()); }

  // An item is valid only during its visit. An error means that the document as a whole is not sound.
  Result<void> ForEachItemOfLongList(const std::function<void(Json)>& visit) const;

 private:
  bool TryToParse();

  std::unique_ptr<std::string> text_;
  std::string long_list_;
  std::vector<std::string_view> unparsed_items_;  // In text_.
  simdjson::dom::document tree_;
};

}  // namespace tcid::formats
