#pragma once

#include <string>

#include "gate/verdict.h"
#include "views/api/fields.h"
#include "views/site/asked.h"

// A verdict, as the command `gate` and the daemon both give it.
namespace tcid::views {

struct ListedFailure : gate::JudgedFailure {
  gate::FailureKind kind;
};

struct ListedSuite {
  gate::SuiteVerdict verdict;  // Without the lists below.
  bool passes = false;
  std::optional<RunMark> run;  // Of a stored run.
  std::array<Listed<ListedFailure>, gate::kFailureKinds.size()> failures;
  Listed<ListedFailure> retried;
  Listed<history::ModelAndTest> fixed;
  Listed<history::ModelAndTest> no_longer_run;
  Listed<std::string> problems;
  Listed<std::string> notes;
};

struct ListedVerdict {
  gate::State state = gate::State::kFails;
  std::string headline;  // "The gate fails: 2 new failures"
  std::size_t new_failures = 0;
  std::vector<std::string> waiting_for;
  Listed<std::string> problems;
  std::vector<ListedSuite> suites;
};

Fields<ListedVerdict> FieldsOf(Of<ListedVerdict>);

// One page of each list. With no `paging`, as much as fits a comment on a pull request.
ListedVerdict ListVerdict(gate::GateVerdict verdict, Paging* paging);

// "fails: 2 new failures"
Text VerdictTag(const ListedVerdict& verdict);

// `site` is what the addresses of the exporter's pages begin with. `page` is set on one of them, whose lists have links
// to their other parts.
Document VerdictDocument(const ListedVerdict& verdict, const std::string& site, const Asked* page = nullptr);
inline constexpr std::string_view kJsonListsAll = "the format json lists them all";

// With every list whole.
std::string VerdictJson(const gate::GateVerdict& verdict);

}  // namespace tcid::views
