#include "config/yaml_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <set>
#include <system_error>

#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::config {
namespace {

constexpr std::size_t kMaxYamlBytes = 1 << 20;

// Carries an error out to ParseYaml.
struct Rejection : std::runtime_error {
  Rejection(const std::filesystem::path& file, int line, std::string_view problem)
      : std::runtime_error(fmt::format("{}:{}: {}", file.string(), line, problem)) {}
};

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (c == to[i - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

int LineOf(const YAML::Node& node) { return std::max(node.Mark().line, 0) + 1; }

// Text that is pasted from a web page has these, and YAML takes them for part of a key or value.
constexpr std::string_view kNoBreakSpace = "\u00A0";

std::string_view HintFor(std::string_view yaml) {
  if (text::Contains(yaml, kNoBreakSpace))
    return "; the file has no-break spaces (U+00A0), which are not spaces to YAML";
  return text::Contains(yaml, "\n\t") ? "; indent with spaces, not tabs" : "";
}

// The entries of a mapping, then those that it takes over with `<<: *anchor` and does not override.
std::vector<std::pair<YAML::Node, YAML::Node>> MergedEntries(const YAML::Node& mapping) {
  std::vector<std::pair<YAML::Node, YAML::Node>> entries;
  for (const auto& entry : mapping) {
    if (entry.first.Scalar() != "<<" || !entry.second.IsMap()) entries.emplace_back(entry.first, entry.second);
  }
  if (const YAML::Node inherited = mapping["<<"]; inherited && inherited.IsMap()) {
    for (const auto& entry : inherited) {
      if (!mapping[entry.first.Scalar()]) entries.emplace_back(entry.first, entry.second);
    }
  }
  return entries;
}

}  // namespace

YamlValue::YamlValue(const YAML::Node& node, std::string key_path, int line, const std::filesystem::path& file)
    : node_(node), key_path_(std::move(key_path)), line_(line), file_(&file) {}

void YamlValue::AllowKeys(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : Entries()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    const std::string typed = text::Lowercase(text::Abridge(key, 80));
    const auto nearest =
        *std::ranges::min_element(keys, {}, [&](std::string_view known) { return EditDistance(typed, known); });
    const bool is_typo = 2 * EditDistance(typed, nearest) <= std::max(typed.size(), nearest.size());
    throw Rejection(
        *file_, value.line_,
        fmt::format(R"(unknown key "{}"{}{}; {})", text::Abridge(key, 80), key_path_.empty() ? "" : " in ", key_path_,
                    is_typo ? fmt::format(R"(did you mean "{}"?)", nearest)
                            : fmt::format("the keys are {}", fmt::join(keys, ", "))));
  }
}

std::optional<YamlValue> YamlValue::Find(std::string_view key) const {
  for (const auto& [name, value] : Entries()) {
    if (name == key && !value.node_.IsNull()) return value;
  }
  return std::nullopt;
}

YamlValue YamlValue::Require(std::string_view key) const {
  const auto value = Find(key);
  if (!value) Reject(fmt::format(R"("{}" is missing)", key));
  return *value;
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::Entries() const {
  std::vector<std::pair<std::string, YamlValue>> entries;
  if (node_.IsNull()) return entries;
  if (!node_.IsMap()) Reject(R"(expected lines of "key: value", with a space after the colon)");
  std::set<std::string> seen;
  for (const auto& [key, node] : MergedEntries(node_)) {
    const std::string& name = key.Scalar();
    const YamlValue value(node, key_path_.empty() ? name : key_path_ + "." + name, LineOf(key), *file_);
    if (!seen.insert(name).second) value.Reject("this key is given twice");
    entries.emplace_back(name, value);
  }
  return entries;
}

std::vector<YamlValue> YamlValue::Items() const {
  if (!node_.IsSequence()) return {*this};
  std::vector<YamlValue> items;
  for (const auto& item : node_) {
    if (!item.IsNull()) items.emplace_back(item, fmt::format("{}[{}]", key_path_, items.size()), LineOf(item), *file_);
  }
  return items;
}

std::string YamlValue::Text() const {
  if (!node_.IsScalar()) Reject("expected a single value");
  const std::string_view value = text::Trim(node_.Scalar());
  if (value.empty()) Reject("the value is empty");
  const bool is_quoted = node_.Tag() == "!";
  if (!is_quoted && text::Contains(value, kNoBreakSpace)) Reject("retype the spaces in this value, or quote it");
  if (value.starts_with("“") || value.starts_with("‘")) Reject("typographic quotes do not quote in YAML; use \" or '");
  return text::RepairUtf8(std::string(value));
}

std::vector<std::string> YamlValue::Words() const {
  std::vector<std::string> words;
  if (node_.IsSequence()) {
    for (const YamlValue& item : Items()) words.push_back(item.Text());
    return words;
  }
  std::string all = Text();
  std::ranges::replace_if(
      all, [](char c) { return c == ',' || c == '\n'; }, ' ');
  for (const std::string_view word : text::Split(all, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

bool YamlValue::Flag() const { return Choice({"false", "true", "no", "yes", "off", "on"}) % 2 == 1; }

int YamlValue::Integer(int least, int most) const {
  static const text::Pattern kWhole(R"(\+?(\d+|\d{1,3}(?:[_, ]\d{3})+)(?:\.0)?)");
  const std::string value = Text();
  const auto match = kWhole.MatchWhole(value);
  std::string digits(match ? (*match)[1] : "");
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  const auto number = text::ParseNumber<int>(digits);
  if (!number || *number < least || *number > most) {
    Reject(fmt::format(R"(expected a whole number from {} to {}, not "{}")", least, most, value));
  }
  return *number;
}

double YamlValue::Share() const {
  const std::string value = Text();
  std::string_view digits = value;
  const double scale = text::ConsumeSuffix(digits, "%") ? 100 : 1;
  const double share = text::ParseNumber<double>(text::Trim(digits)).value_or(-1) / scale;
  if (share >= 0 && share <= 1) return share;
  Reject(fmt::format(R"(expected a share such as 0.1 or 10%, not "{}")", value));
}

std::int64_t YamlValue::ByteSize() const {
  static const text::Pattern kSize(R"((\d{1,10}) ?(?:([kmg])i?)?b?)");
  const std::string value = text::Lowercase(Text());
  const auto match = kSize.MatchWhole(value);
  if (!match) Reject(fmt::format(R"(expected a size such as 512MiB, not "{}")", Text()));
  const std::size_t shift = (*match)[2].empty() ? 0 : 10 * std::string_view(" kmg").find((*match)[2]);
  const std::int64_t number = text::ParseNumber<std::int64_t>((*match)[1]).value_or(0);
  if (number == 0 || number > (std::int64_t{2} << 30 >> shift)) Reject("expected a size from 1 byte to 2GiB");
  return number << shift;
}

Duration YamlValue::Span(Duration least) const {
  const auto duration = text::ParseDuration(Text());
  if (!duration) Reject(fmt::format(R"(expected a duration with its unit, such as 30s or 12h, not "{}")", Text()));
  if (*duration < least) Reject(fmt::format("must be at least {}", text::FormatDuration(least)));
  return *duration;
}

Time YamlValue::Date() const {
  const auto date = text::ParseDate(text::Before(text::Before(Text(), "T"), " "));
  if (!date) Reject(fmt::format(R"(expected a date such as 2026-03-01, not "{}")", Text()));
  return *date;
}

std::string YamlValue::Url() const {
  static const text::Pattern kUrl(R"((?i)https?://[^\s/?#]+\S*)");
  const std::string url = Text();
  if (!kUrl.MatchesWhole(url)) Reject("expected an address that starts with http:// or https://");
  return std::string(text::WithoutTrailingSlashes(url));
}

std::filesystem::path YamlValue::Path() const {
  const std::string value = Text();
  const char* home = std::getenv("HOME");
  if (value.starts_with("~/") && home != nullptr) return std::filesystem::path(home) / value.substr(2);
  return file_->parent_path() / value;
}

text::Pattern YamlValue::Regex() const {
  auto pattern = text::Pattern::Compile(Text());
  if (!pattern) Reject("not a valid RE2 pattern: " + pattern.error().message);
  return *pattern;
}

std::size_t YamlValue::Choice(const std::vector<std::string_view>& names) const {
  const std::string value = text::Lowercase(Text());
  const auto found = std::ranges::find(names, value, text::Lowercase);
  if (found == names.end()) Reject(fmt::format(R"(expected one of {}; not "{}")", fmt::join(names, ", "), Text()));
  return found - names.begin();
}

void YamlValue::Reject(std::string_view problem) const {
  throw Rejection(*file_, line_, key_path_.empty() ? std::string(problem) : fmt::format("{}: {}", key_path_, problem));
}

Result<void> ReadYaml(const std::filesystem::path& file, const std::function<void(const YamlValue&)>& read) {
  std::string bytes(kMaxYamlBytes + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in.is_open() || in.read(bytes.data(), std::ssize(bytes)).bad()) {
    return Fail(Fault::kUnreadable, fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
  }
  bytes.resize(in.gcount());
  return ParseYaml(std::move(bytes), file, read);
}

Result<void> ParseYaml(std::string bytes, const std::filesystem::path& file,
                       const std::function<void(const YamlValue&)>& read) {
  if (bytes.size() > kMaxYamlBytes) {
    return Fail(Fault::kOverLimit, file.string() + ": larger than the limit of 1 MiB for a configuration");
  }
  static const text::Pattern kLineEnd("\r\n?");  // yaml-cpp does not take a lone CR for one.
  std::string yaml = text::Decode(std::move(bytes));
  kLineEnd.ReplaceAll(yaml, "\n");
  try {
    read(YamlValue(YAML::Load(yaml), "", 1, file));
    // A second document would be ignored without a word. YAML::LoadAll would see it, but never ends on a stray comma.
    static const text::Pattern kSecondDocument(R"((?ms)^ *[^#%\s-].*^---\s(?:.*\n)? *[^#\s.-])");
    if (kSecondDocument.IsFoundIn(yaml)) throw Rejection(file, 1, R"(holds two documents; remove the second "---")");
    return {};
  } catch (const Rejection& rejection) {
    return Fail(Fault::kMalformed, fmt::format("{}{}", rejection.what(), HintFor(yaml)));
  } catch (const YAML::Exception& error) {
    return Fail(Fault::kMalformed, fmt::format("{}:{}: not valid YAML: {}{}", file.string(),
                                               std::max(error.mark.line, 0) + 1, error.msg, HintFor(yaml)));
  }
}

}  // namespace tcid::config
