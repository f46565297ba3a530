#pragma once

#include "results/hash_table.h"
#include "results/text_list.h"
#include "text/texts.h"

namespace tcid::runs {

struct JunitTest;

// What patterns have to find out about a JUnit record.
struct TestName {
  TextId id{};         // "classname::name", with Playwright's project in brackets, and without random parts.
  TextId stated_id{};  // The same with them.
  TextId model{};
  bool is_module = false;
  bool may_be_repeated = false;  // A second record of this name in its suite is the same test.
  bool is_qualified = false;     // A classname such as "tests.test_api" identifies a test outside its suite too.
  bool is_go_test = false;
};

// Matching patterns is most of the work in merging a run, and a stream's runs have nearly the same tests. So whoever
// loads many runs keeps one of these, and the patterns are matched once for each test. It never changes a result.
class JunitNames {
 public:
  void BeginRun();
  TestName Of(const JunitTest& test, text::Texts& texts);

 private:
  HashTable<TestName> known_;  // By a hash of all that a name depends on.
  std::size_t runs_ = 0;
  std::size_t tests_in_run_ = 0;
};

}  // namespace tcid::runs
