#include "sources/hub/tree.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "text/strings.h"

namespace tcid::sources::hub {
namespace {

constexpr std::size_t kLongestPath = 1024;
constexpr std::size_t kLongestId = 128;
constexpr int kDeepestAnswer = 32;

bool IsId(std::string_view text) {
  return !text.empty() && text.size() <= kLongestId && std::ranges::all_of(text, [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

struct Record {
  std::string type;
  std::string path;
  std::string oid;
  std::string sha;
  std::optional<std::int64_t> size;
};

// Hands over the objects at one depth, which may lie in nothing but arrays. It builds no document, so memory does not
// depend on what else an answer holds.
template <typename Take>
class RecordReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  RecordReader(int record_depth, Take take) : record_depth_(record_depth), take_(std::move(take)) {}

  bool start_array(std::size_t /*size*/) override { return ++depth_ != record_depth_ && depth_ <= kDeepestAnswer; }
  bool end_array() override { return --depth_ >= 0; }
  bool start_object(std::size_t /*size*/) override { return ++depth_ >= record_depth_ && depth_ <= kDeepestAnswer; }
  bool end_object() override { return depth_-- != record_depth_ || take_(std::exchange(record_, {})); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool string(string_t& value) override {
    if (IsField("type")) record_.type = value;
    if (IsField("path")) record_.path = value;
    if (IsField("oid")) record_.oid = value;
    if (IsField("sha")) record_.sha = value;
    return InRecord();
  }

  bool number_unsigned(number_unsigned_t value) override {
    constexpr number_unsigned_t kLargest = std::numeric_limits<std::int64_t>::max();
    if (IsField("size")) record_.size = static_cast<std::int64_t>(std::min(value, kLargest));
    return InRecord();
  }

  bool null() override { return InRecord(); }
  bool boolean(bool /*value*/) override { return InRecord(); }
  bool number_integer(number_integer_t /*value*/) override { return InRecord(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return InRecord(); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  bool InRecord() const { return depth_ >= record_depth_; }
  bool IsField(std::string_view name) const { return depth_ == record_depth_ && key_ == name; }

  int record_depth_;
  Take take_;
  int depth_ = 0;
  std::string key_;
  Record record_;
};

tl::unexpected<Error> NotFromAHub(const std::string& expected) {
  return Fail(Fault::kMalformed, "the answer is not " + expected + "; check hub.endpoint and any proxy");
}

}  // namespace

Result<std::string> ParseCommit(std::string_view json) {
  std::string commit;
  RecordReader reader(1, [&commit](Record record) {
    commit = std::move(record.sha);
    return IsId(commit);
  });
  if (!nlohmann::json::sax_parse(json, &reader)) return NotFromAHub("a dataset's revision");
  return commit;
}

Result<std::vector<Node>> ParseTreePage(std::string_view json) {
  std::vector<Node> nodes;
  RecordReader reader(2, [&nodes](Record record) {
    const bool is_file = record.type == "file";
    if (record.path.empty() || !IsId(record.oid) || (is_file && !record.size)) return false;
    nodes.push_back({std::move(record.path), std::move(record.oid), record.size.value_or(0), is_file});
    return true;
  });
  if (!nlohmann::json::sax_parse(json, &reader)) return NotFromAHub("a list of files");
  return nodes;
}

bool IsPlainPath(std::string_view path) {
  const auto is_odd = [](unsigned char c) { return c < ' ' || c == 0x7f || c == '\\'; };
  const auto leads_elsewhere = [](std::string_view part) { return part.empty() || part == "." || part == ".."; };
  return !path.empty() && path.size() <= kLongestPath && std::ranges::none_of(path, is_odd) &&
         std::ranges::none_of(text::Split(path, '/'), leads_elsewhere);
}

}  // namespace tcid::sources::hub
