#include "text/random_parts.h"

#include <array>
#include <vector>

#include "text/pattern.h"

namespace tcid::text {
namespace {

struct RandomPart {
  const char* expression;
  const char* replacement;
};

constexpr std::array kRandomParts{
    // Python's "<Rule object at 0x7f1e389960f0>" and "<Mock id='140234567890123'>".
    RandomPart{R"((\bat 0x)[\da-fA-F]{6,}\b|(\bid=\\?['"])\d{8,})", R"(\1\2…)"},
    // A bare 64-bit pointer has 9 to 12 digits after its zeros. Constants mostly have 8 or 16.
    RandomPart{R"(\b0x0*[1-9a-fA-F][\da-fA-F]{8,11}\b)", "0x…"},
    // Java's "Rule@6d06d69c", "[B@1b6d3586" and "$$Lambda$412/0x…@4f3f5b24".
    RandomPart{R"(([A-Z][\w$]*;?|0x…)@[\da-f]{6,8}\b)", R"(\1@…)"},
    RandomPart{R"((\$\$Lambda)\$\d+)", R"(\1)"},
    // pytest's tmp_path, with the user, the number of the session and xdist's worker.
    RandomPart{R"((pytest-of-)[^/\\]+[/\\]+pytest-\d+(?:[/\\]+popen-gw\d+)?)", R"(\1…)"},
    RandomPart{R"(/var/folders/[^/]+/[^/]+/T/)", "/tmp/"},
    // The first name in a temporary folder, if a program seems to have made it up.
    RandomPart{
        R"(([/\\](?:tmp|_?[Tt]emp)[/\\]+)(?:\.?tmp[\w.-]{6,}|[\w.-]*(?:\d[\w-]*\d|[a-z][A-Z0-9]\w\w|-\w*[A-Z\d]\w)[\w.-]*))",
        R"(\1…)"},
};

}  // namespace

std::string WithoutRandomParts(std::string id) {
  static const Pattern kMayHaveOne(R"(0x|@|id=|\$\$|pytest-of-|/var/folders/|[Tt]e?mp[/\\])");
  static const std::vector<Pattern> kPatterns = [] {
    std::vector<Pattern> patterns;
    patterns.reserve(kRandomParts.size());
    for (const RandomPart& part : kRandomParts) patterns.emplace_back(part.expression);
    return patterns;
  }();
  if (!kMayHaveOne.IsFoundIn(id)) return id;
  for (std::size_t index = 0; index < kPatterns.size(); ++index) {
    kPatterns[index].ReplaceAll(id, kRandomParts.at(index).replacement);
  }
  return id;
}

std::string WithoutPossiblyRandomParts(std::string id) {
  static const Pattern kPossiblyRandom(
      R"((?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|0x…|0x[\da-f]{6,}|\b[\da-f]{7,}\b|\d{4,}(?:[-_/.:T ]\d+)*)");
  id = WithoutRandomParts(std::move(id));
  kPossiblyRandom.ReplaceAll(id, "…");
  return id;
}

}  // namespace tcid::text
