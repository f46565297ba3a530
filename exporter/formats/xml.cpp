#include "formats/xml.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "results/limits.h"
#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

bool IsForbiddenInXml(char32_t code) {
  return (code < 0x20 && code != '\t' && code != '\n' && code != '\r') || code == 0xFFFE || code == 0xFFFF;
}

std::string DecodeXml(std::string bytes) {
  static const text::Pattern kLatinLabel(
      R"((?i)^\s*<\?xml[^>]*encoding\s*=\s*["'](?:iso[-_]?8859[-_]?1|latin[-_]?1|(?:windows|cp)[-_]?1252)["'])");
  const bool is_latin = kLatinLabel.IsFoundIn(std::string_view(bytes).substr(0, 256));
  std::string xml = text::RepairUtf8(
      text::Transcode(std::move(bytes), is_latin ? text::Fallback::kWindows1252 : text::Fallback::kUtf8));
  const auto is_control = [](unsigned char byte) { return IsForbiddenInXml(byte); };
  if (std::ranges::none_of(xml, is_control)) return xml;
  std::string repaired;
  repaired.reserve(xml.size());
  for (const char byte : xml) repaired += is_control(byte) ? text::kReplacementCharacter : std::string_view(&byte, 1);
  return repaired;
}

// The character that "lt" or "#x1B" stands for.
std::optional<char32_t> Referent(std::string_view name) {
  for (const auto& [entity, code] : {std::pair("lt", '<'), {"gt", '>'}, {"amp", '&'}, {"quot", '"'}, {"apos", '\''}}) {
    if (name == entity) return code;
  }
  if (!text::ConsumePrefix(name, "#")) return std::nullopt;
  const int base = text::ConsumePrefix(name, "x") ? 16 : 10;
  std::uint32_t code = 0;  // Stays 0, which is forbidden, if the number is too large.
  if (std::from_chars(name.data(), name.data() + name.size(), code, base).ptr != name.data() + name.size()) {
    return std::nullopt;
  }
  return IsForbiddenInXml(code) ? U'\uFFFD' : code;
}

// pugixml's own unescaping would let &#0; cut a value short, and would hide a raw < in an attribute.
void AppendUnescaped(std::string_view escaped, std::string& out) {
  constexpr std::size_t kLongestReference = 16;
  for (std::size_t at = escaped.find('&'); at != std::string_view::npos; at = escaped.find('&')) {
    out += escaped.substr(0, at);
    escaped.remove_prefix(at + 1);
    const std::size_t end = escaped.substr(0, kLongestReference).find(';');
    const auto code = end == std::string_view::npos ? std::nullopt : Referent(escaped.substr(0, end));
    text::AppendUtf8(code.value_or('&'), out);
    if (code) escaped.remove_prefix(end + 1);
  }
  out += escaped;
}

// The rules of XML that pugixml does not enforce, and our limits.
class StrictWalker : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    if (depth() >= kMaxXmlDepth) {
      return Stop(Fault::kOverLimit, fmt::format("nests deeper than the limit of {} levels", kMaxXmlDepth));
    }
    if (node.type() == pugi::node_doctype) {
      return !text::Contains(node.value(), "<!ENTITY") ||
             Stop(Fault::kMalformed, "XML entity declarations are refused");
    }
    if (depth() == 0 && (node.type() != pugi::node_element || ++roots_ > 1)) {
      return Stop(Fault::kMalformed, "not valid XML: there is more in it than one root element");
    }
    for (const pugi::xml_attribute attribute : node.attributes()) {
      if (std::strchr(attribute.value(), '<') == nullptr) continue;
      return Stop(Fault::kMalformed, fmt::format(R"(not valid XML: a raw "<" in the attribute "{}" (byte {}))",
                                                 text::Abridge(attribute.name(), 40), node.offset_debug()));
    }
    return true;
  }

  const Result<void>& verdict() const { return verdict_; }

 private:
  bool Stop(Fault fault, std::string message) {
    verdict_ = Fail(fault, std::move(message));
    return false;
  }

  int roots_ = 0;
  Result<void> verdict_;
};

}  // namespace

Result<void> XmlDocument::Parse(std::string bytes) {
  constexpr unsigned kOptions =
      (pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment) & ~unsigned{pugi::parse_escapes};
  text_ = DecodeXml(std::move(bytes));
  std::string_view visible = text::Trim(text_);
  while (text::ConsumeSuffix(visible, text::kReplacementCharacter)) {
  }
  if (visible.empty()) return Fail(Fault::kTruncated, "the file is empty");
  if (!visible.starts_with('<')) return Fail(Fault::kMalformed, "not XML: it does not start with <");
  const std::string ending(visible.substr(visible.rfind('<')));

  const std::size_t size = text_.size();
  text_ += '\n';  // pugixml overwrites the last byte.
  const auto parsed = document_.load_buffer_inplace(text_.data(), text_.size(), kOptions, pugi::encoding_utf8);
  StrictWalker walker;
  document_.traverse(walker);
  if (!walker.verdict() || (parsed && root())) return walker.verdict();
  if (!ending.starts_with(fmt::format("</{}>", root().name()))) {
    return Fail(Fault::kTruncated, fmt::format("ends before its root element is closed (byte {})", size));
  }
  return Fail(Fault::kMalformed,
              fmt::format("not valid XML: {} (byte {})", text::Lowercase(parsed.description()), parsed.offset));
}

std::string AttributeText(pugi::xml_node element, const char* name) {
  std::string value;
  AppendUnescaped(element.attribute(name).value(), value);
  return value;
}

std::string ElementText(pugi::xml_node element) {
  std::string content;
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_pcdata) AppendUnescaped(child.value(), content);
    if (child.type() == pugi::node_cdata) content += child.value();
  }
  return content;
}

}  // namespace tcid::formats
