#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "results/report.h"
#include "results/reported_test.h"
#include "runners/children.h"

// How each test runner is told to run some tests. To add one, write NAME.cpp and a row in runner.cpp.
namespace tcid::runners {

enum class Company { kAlone, kWithSuite };

struct Selection {
  std::span<const ReportedTest> tests;  // Never empty. All are of one group.
  Company company = Company::kAlone;    // With their suite, all tests that share their process run too.
  std::filesystem::path report;         // Where the runner is to write. Its folder is empty, and may take other files.
};

struct Runner {
  std::string_view name;
  // The user's command, changed to run the selection.
  Launch (*select)(Words command, const Selection& selection);
  // Tests that differ in this need a process each. May be null.
  std::string ReportedTest::*group;
  // Whether a failure ended its process, so that other tests never ran. Null if the report cannot show that.
  bool (*is_crash)(const Report& report, const Record& failure);
};

std::span<const Runner> Runners();

Launch SelectInPytest(Words command, const Selection& selection);
bool IsPytestCrash(const Report& report, const Record& failure);
Launch SelectInGo(Words command, const Selection& selection);
bool IsGoCrash(const Report& report, const Record& failure);
Launch SelectInGoogleTest(Words command, const Selection& selection);
Launch SelectInCtest(Words command, const Selection& selection);
Launch SelectInJest(Words command, const Selection& selection);
Launch SelectInVitest(Words command, const Selection& selection);

// Removes each of these options with its value, written as `--name value` or as `--name=value`.
void RemoveOptions(std::initializer_list<std::string_view> names, Words& command);
// The same for those that have no value, or only one after `=`.
void RemoveFlags(std::initializer_list<std::string_view> names, Words& command);

// A regular expression that matches this text, in the syntax of Go, JavaScript and CMake alike.
std::string Escaped(std::string_view text);

}  // namespace tcid::runners
