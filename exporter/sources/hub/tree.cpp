#include "sources/hub/tree.h"

#include <simdjson.h>

#include <algorithm>
#include <limits>

#include "text/strings.h"

namespace tcid::sources::hub {
namespace {

constexpr std::size_t kLongestPath = 1024;
constexpr std::size_t kLongestId = 128;

bool IsId(std::string_view text) {
  return !text.empty() && text.size() <= kLongestId && std::ranges::all_of(text, [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

// Empty if there is no such text.
std::string TextOfField(simdjson::dom::element object, std::string_view key) {
  std::string_view value;
  return object[key].get(value) == simdjson::SUCCESS ? std::string(value) : "";
}

tl::unexpected<Error> NotFromAHub(const std::string& expected) {
  return Fail(Fault::kMalformed, "the answer is not " + expected + "; check hub.endpoint and any proxy");
}

}  // namespace

Result<std::string> ParseCommit(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::element revision;
  const bool parsed = parser.parse(simdjson::padded_string(json)).get(revision) == simdjson::SUCCESS;
  std::string commit = parsed ? TextOfField(revision, "sha") : "";
  if (!IsId(commit)) return NotFromAHub("a dataset's revision");
  return commit;
}

Result<std::vector<Node>> ParseTreePage(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::array entries;
  if (parser.parse(simdjson::padded_string(json)).get(entries) != simdjson::SUCCESS)
    return NotFromAHub("a list of files");
  std::vector<Node> nodes;
  for (const simdjson::dom::element entry : entries) {
    std::uint64_t size = 0;
    const bool has_size = entry["size"].get(size) == simdjson::SUCCESS;
    size = std::min<std::uint64_t>(size, std::numeric_limits<std::int64_t>::max());
    Node node{TextOfField(entry, "path"), TextOfField(entry, "oid"), static_cast<std::int64_t>(size),
              TextOfField(entry, "type") == "file"};
    if (node.path.empty() || !IsId(node.oid) || (node.is_file && !has_size)) return NotFromAHub("a list of files");
    nodes.push_back(std::move(node));
  }
  return nodes;
}

bool IsPlainPath(std::string_view path) {
  const auto is_odd = [](unsigned char c) { return c < ' ' || c == 0x7f || c == '\\'; };
  const auto leads_elsewhere = [](std::string_view part) { return part.empty() || part == "." || part == ".."; };
  return !path.empty() && path.size() <= kLongestPath && std::ranges::none_of(path, is_odd) &&
         std::ranges::none_of(text::Split(path, '/'), leads_elsewhere);
}

}  // namespace tcid::sources::hub
