#include "formats/xml.h"

#include <fmt/core.h>

#include <new>

#include "results/limits.h"
#include "text/encoding.h"
#include "text/pattern.h"
#include "text/strings.h"

namespace tcid::formats {
namespace {

// A declaration that can be read as ASCII is not in UTF-16, whatever it says. And UTF-8 is often labelled as ASCII.
std::string DeclaredEncoding(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  static const text::Pattern kDeclaration(R"(^\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)["'])");
  static const text::Pattern kReadAsUtf8("(?i)utf|ucs|unicode|ascii");
  if (bytes.starts_with("<\0"sv)) return "UTF-16LE";
  if (bytes.starts_with("\0<"sv)) return "UTF-16BE";
  const auto declared = kDeclaration.Find(bytes.substr(0, 256));
  return !declared || kReadAsUtf8.IsFoundIn((*declared)[1]) ? "UTF-8" : std::string((*declared)[1]);
}

// pugixml would end the document at a raw zero byte, and a value at "&#0;".
void ReplaceControlCharacters(std::string& xml) {
  static const text::Pattern kControl(
      R"([\x00-\x08\x0B\x0C\x0E-\x1F]|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?i:[0-8BCEF]|1[\dA-F]);)");
  kControl.ReplaceAll(xml, text::kReplacementCharacter);
}

// pugixml accepts this, but it shows that the writer escapes nothing, so no value can be trusted.
bool HasRawBracketInAttribute(std::string_view xml) {
  static const text::Pattern kUpToBracket(
      R"(^(?:[^<]|<[^!]|<![A-Z]|<!--(?:-?[^-])*-->|<!\[CDATA\[(?:\]?[^\]]|\]\]+[^\]>])*\]\]+>)*)"
      R"(<\w(?:[^<>"']|"[^<"]*"|'[^<']*')*(?:"[^<"]*|'[^<']*)<)");
  return kUpToBracket.IsFoundIn(xml);
}

// The other rules of XML that pugixml does not enforce, and our limit on depth.
class StrictWalker : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    if (depth() >= kMaxXmlDepth) {
      verdict_ = Fail(Fault::kOverLimit, fmt::format("nests deeper than the limit of {} levels", kMaxXmlDepth));
    } else if (node.type() == pugi::node_doctype) {
      if (text::Contains(node.value(), "<!ENTITY")) {
        verdict_ = Fail(Fault::kMalformed, "XML entity declarations are refused");
      }
    } else if (depth() == 0 && (node.type() != pugi::node_element || ++roots_ > 1)) {
      verdict_ = Fail(Fault::kMalformed, "not valid XML: there is more in it than one root element");
    }
    return verdict_.has_value();
  }

  const Result<void>& verdict() const { return verdict_; }

 private:
  int roots_ = 0;
  Result<void> verdict_;
};

}  // namespace

Result<void> XmlDocument::Parse(std::string bytes) {
  constexpr unsigned kOptions = pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment;
  const std::string encoding = DeclaredEncoding(bytes);
  text_ = text::Decode(std::move(bytes), encoding);
  ReplaceControlCharacters(text_);
  std::string_view visible = text::Trim(text_);
  while (text::ConsumeSuffix(visible, text::kReplacementCharacter)) {
  }
  if (visible.empty()) return Fail(Fault::kTruncated, "the file is empty");
  if (!visible.starts_with('<')) return Fail(Fault::kMalformed, "not XML: it does not start with <");
  const std::string last_tag(visible.substr(visible.rfind('<'), 256));
  const bool has_raw_bracket = HasRawBracketInAttribute(text_);

  const std::size_t size = text_.size();
  text_ += '\n';  // pugixml overwrites the last byte.
  const auto parsed = document_.load_buffer_inplace(text_.data(), text_.size(), kOptions, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (has_raw_bracket) return Fail(Fault::kMalformed, R"(not valid XML: an attribute holds a raw "<")");
  StrictWalker walker;
  document_.traverse(walker);
  if (!walker.verdict() || (parsed && root())) return walker.verdict();
  if (!last_tag.starts_with(fmt::format("</{}>", root().name()))) {
    return Fail(Fault::kTruncated, fmt::format("ends before its root element is closed (byte {})", size));
  }
  return Fail(Fault::kMalformed,
              fmt::format("not valid XML: {} (byte {})", text::Lowercase(parsed.description()), parsed.offset));
}

std::string AttributeText(pugi::xml_node element, const char* name) {
  return text::RepairUtf8(element.attribute(name).value());
}

std::string ElementText(pugi::xml_node element) {
  std::string content;
  for (const pugi::xml_node child : element.children()) content += child.value();  // An element's own value is empty.
  return text::RepairUtf8(std::move(content));
}

}  // namespace tcid::formats
