#include "formats/json_repair.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "results/limits.h"
#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// The code unit of a \uXXXX escape at the start of `text`, or 0.
unsigned EscapedUnit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit;
}

// Whether a bare word is a number that neither a double nor a 64-bit integer holds.
bool IsUnrepresentable(std::string_view word) {
  static const text::Pattern kNumber(R"(-?\d+(\.\d+)?([eE][-+]?\d+)?)");
  if (word == "NaN" || word == "Infinity" || word == "-Infinity") return true;
  if (word.size() < 5 || !kNumber.MatchesWhole(word)) return false;
  if (word.find_first_of(".eE") == std::string_view::npos) return !text::ParseNumber<std::int64_t>(word);
  return !text::ParseNumber<double>(word);
}

class JsonRepair {
 public:
  explicit JsonRepair(std::string_view json) : rest_(json), size_(json.size()) { out_.reserve(size_); }

  Result<std::string> Run() && {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (c == '"') {
        CopyString();
      } else if (kStructure.find(c) == std::string_view::npos) {
        CopyWord();
      } else {
        if (c == '{' || c == '[') ++depth_;
        if (c == '}' || c == ']') --depth_;
        if (depth_ > kMaxJsonDepth) {
          return Fail(Fault::kOverLimit, fmt::format("nests deeper than the limit of {} levels", kMaxJsonDepth));
        }
        Copy(1);
      }
    }
    if (depth_ <= 0) return std::move(out_);
    const std::string where = top_key_.empty() ? "" : " of " + text::Abridge(top_key_, 80);
    return Fail(Fault::kTruncated, fmt::format("ends in the middle{} (byte {})", where, size_));
  }

 private:
  static constexpr std::string_view kStructure = "{}[]:, \t\r\n\"";

  void Copy(std::size_t count) { Replace(count, rest_.substr(0, count)); }

  void Replace(std::size_t count, std::string_view with) {
    out_ += with;
    rest_.remove_prefix(std::min(count, rest_.size()));
  }

  void CopyWord() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(kStructure));
    Replace(word.size(), IsUnrepresentable(word) ? "null" : word);
  }

  void CopyString() {
    const std::string_view start = rest_;
    Copy(1);
    while (!rest_.empty() && rest_.front() != '"') {
      const unsigned unit = EscapedUnit(rest_);
      if ((unit & 0xFC00) == 0xD800 && (EscapedUnit(rest_.substr(6)) & 0xFC00) == 0xDC00) {
        Copy(12);
      } else if ((unit & 0xF800) == 0xD800) {
        Replace(6, "\\ufffd");
      } else if (rest_.front() == '\\') {
        Copy(2);
      } else {
        Copy(std::ranges::find_if(rest_, [](char c) { return c == '"' || c == '\\'; }) - rest_.begin());
      }
    }
    Copy(1);
    if (depth_ == 1 && rest_.starts_with(':')) top_key_ = start.substr(0, start.size() - rest_.size());
  }

  std::string_view rest_;
  std::size_t size_;
  std::string out_;
  int depth_ = 0;
  std::string_view top_key_;  // With its quotes.
};

}  // namespace

Result<std::string> RepairJson(std::string_view json) {
  // A file that was allocated and never filled is all zeros.
  const std::size_t first = json.find_first_not_of(std::string_view(" \t\r\n\0", 5));
  if (first == std::string_view::npos) return Fail(Fault::kTruncated, "the file is empty");
  if (json.starts_with("version https://git-lfs")) {
    return Fail(Fault::kMalformed, "a Git LFS pointer, not the file itself; run git lfs pull");
  }
  if (json[first] != '{' && json[first] != '[') {
    if (json.size() < 3 * text::kReplacementCharacter.size() && json.starts_with(text::kReplacementCharacter)) {
      return Fail(Fault::kTruncated, "ends in its byte-order mark");
    }
    return Fail(Fault::kMalformed, fmt::format(R"(not JSON: it starts with "{}")",
                                               text::Printable(text::Before(json.substr(first, 30), "\n"))));
  }
  return JsonRepair(json).Run();
}

std::string DescribeSyntaxError(std::string_view json) {
  // simdjson does not say where an error is.
  try {
    const auto keep_nothing = [](int, nlohmann::json::parse_event_t, nlohmann::json&) { return false; };
    const auto discarded = nlohmann::json::parse(json, keep_nothing);
  } catch (const nlohmann::json::exception& error) {
    std::string_view message = text::Before(error.what(), "; last read");
    message.remove_prefix(std::min(message.find("] ") + 2, message.size()));
    text::ConsumePrefix(message, "parse error ");
    return "not valid JSON " + text::Printable(text::Abridge(message, 200));
  }
  return "not valid JSON";
}

}  // namespace tcid::formats
