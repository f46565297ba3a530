#include "runners/runner.h"

#include <algorithm>
#include <array>

#include "text/strings.h"

namespace tcid::runners {
namespace {

constexpr std::array kRunners{
    Runner{"pytest", SelectInPytest, nullptr, IsPytestCrash},
    Runner{"go", SelectInGo, &ReportedTest::classname, IsGoCrash},
    Runner{"gtest", SelectInGoogleTest, nullptr, nullptr},
    Runner{"ctest", SelectInCtest, nullptr, nullptr},
    Runner{"jest", SelectInJest, &ReportedTest::file, nullptr},
    Runner{"vitest", SelectInVitest, &ReportedTest::classname, nullptr},
};

}  // namespace

std::span<const Runner> Runners() { return kRunners; }

void RemoveOptions(std::initializer_list<std::string_view> names, Words& command) {
  for (auto word = command.begin() + 1; word != command.end();) {
    const bool has_value_next = std::ranges::count(names, *word) > 0 && word + 1 != command.end();
    word = has_value_next ? command.erase(word, word + 2) : word + 1;
  }
  RemoveFlags(names, command);
}

void RemoveFlags(std::initializer_list<std::string_view> names, Words& command) {
  const auto is_named = [names](const std::string& word) {
    return std::ranges::count(names, text::Before(word, "=")) > 0;
  };
  command.erase(std::remove_if(command.begin() + 1, command.end(), is_named), command.end());
}

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char each : text) {
    if (text::Contains(R"(\^$.|?*+()[]{})", {&each, 1})) escaped += '\\';
    escaped += each;
  }
  return escaped;
}

}  // namespace tcid::runners
