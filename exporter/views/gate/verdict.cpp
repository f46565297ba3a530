#include "views/gate/verdict.h"

#include <fmt/core.h>

#include "metrics/gauges.h"
#include "text/percent.h"
#include "text/strings.h"
#include "views/api/shared_fields.h"
#include "views/parts.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using gate::FailureKind;

constexpr std::size_t kNewInComment = 50;
constexpr std::size_t kOthersInComment = 20;

Tone ToneOf(gate::State state) {
  constexpr std::array kTones{Tone::kGood, Tone::kBad, Tone::kWarning};
  return kTones.at(static_cast<std::size_t>(state));
}

std::string VerdictHeadline(const gate::GateVerdict& verdict) {
  if (verdict.not_judged) return "The gate passes unchecked: the exporter could not be reached";
  if (verdict.state() == gate::State::kWaiting) return "The gate is waiting: no new failure so far";
  if (verdict.Passes()) return "The gate passes: no new failure";
  const std::size_t count = verdict.Count(FailureKind::kNew);
  return "The gate fails: " + (count > 0 ? Count(count, "new failure") : "results are missing");
}

// Why it is excused, or how it differs from the base. Empty for a new failure of a test that passes there.
std::string WhyJudgedSo(const ListedFailure& failure) {
  if (failure.kind == FailureKind::kKnownIssue) return Describe(failure.known_issue);
  if (failure.kind == FailureKind::kFlaky) {
    return failure.on_base ? "it is flaky with this cause" : "it is flaky, and its retries give no cause";
  }
  if (failure.kind == FailureKind::kAlreadyFailing) {
    return failure.test.empty() ? "the base has as many" : "it fails with this cause on the base";
  }
  if (!failure.on_base) return "";
  return fmt::format("{} with another cause: {}",
                     failure.is_flaky_on_base ? "it is flaky, but" : "it fails on the base too, but",
                     failure.on_base->empty() ? "(no message)" : *failure.on_base);
}

// "412 passed, 9 skipped, 7 failed. Compared with run 41 of the default branch (2026-03-01, commit 3f9c2ab)."
std::string DescribeSuite(const gate::SuiteVerdict& suite) {
  const std::int64_t skipped = suite.counts.Of(Status::kSkipped);
  const std::string tally = fmt::format("{} passed, {}{} failed{}.", suite.counts.Of(Status::kPassed),
                                        skipped > 0 ? fmt::format("{} skipped, ", skipped) : "", suite.counts.Failing(),
                                        suite.attempts > 1 ? fmt::format(", in {} attempts", suite.attempts) : "");
  if (!suite.base) return tally + " There is no baseline, so every failure is new.";
  const RunMark& run = suite.base->mark;
  return fmt::format("{} Compared with {} of {} ({}{}).", tally, NameOfRun(run.id),
                     suite.stream.branch.empty() ? "the default branch" : suite.stream.branch,
                     text::FormatDate(run.time), run.commit.empty() ? "" : ", commit " + run.commit);
}

class VerdictWriter {
 public:
  VerdictWriter(const ListedVerdict& verdict, const std::string& site, const Asked* page)
      : verdict_(verdict), site_(site), page_(page) {}

  // What decides the verdict comes first, since a comment may cut off the rest.
  Document Write() && {
    document_.title = Strong(verdict_.headline, ToneOf(verdict_.state));
    AddLines(verdict_.problems, Tone::kBad);
    for (const std::string& part : verdict_.waiting_for) document_.Warn(fmt::format("Waiting for {}.", part));
    if (!verdict_.waiting_for.empty())
      document_.Warn("If a hardware, suite or job will not come, name it in the parameter without.");
    for (const ListedSuite& suite : verdict_.suites) AddOverview(suite);
    constexpr std::array kTitles{"New failures", "Already failing", "Known to be flaky", "Known issues"};
    for (std::size_t kind = 0; kind < kTitles.size(); ++kind) {
      for (const ListedSuite& suite : verdict_.suites) AddList(suite, kTitles.at(kind), suite.failures.at(kind));
    }
    for (const ListedSuite& suite : verdict_.suites) {
      AddList(suite, "Passed in another attempt", suite.retried);
      AddList(suite, "Fixed", suite.fixed);
      AddList(suite, "No longer run", suite.no_longer_run);
    }
    return std::move(document_);
  }

 private:
  static constexpr std::size_t kLongestName = 400;

  void AddOverview(const ListedSuite& listed) {
    const gate::SuiteVerdict& suite = listed.verdict;
    const Text words = fmt::format("{}/{}: {}", suite.stream.hardware, suite.stream.suite, DescribeSuite(suite));
    const Text links =
        !suite.base ? Text()
                    : Joined({Link("baseline", PageOf(suite, "/", {{"at", history::LastingWhenOf(suite.base->mark)}})),
                              Link("its job", suite.base->job_url)},
                             " · ");
    document_.Say(Lines({Text(words).In(suite.base ? Tone::kPlain : Tone::kWarning), links}));
    AddLines(listed.problems, Tone::kBad);
    AddLines(listed.notes, Tone::kDim);
  }

  void AddLines(const Listed<std::string>& lines, Tone tone) {
    for (const std::string& line : lines.items) document_.Warn(line, tone);
    document_.Add(RestOfList(lines));
  }

  template <typename Entry>
  void AddList(const ListedSuite& suite, std::string_view title, const Listed<Entry>& list) {
    const StreamId& stream = suite.verdict.stream;
    const std::string place = verdict_.suites.size() > 1 ? fmt::format(" on {}/{}", stream.hardware, stream.suite) : "";
    Section& section = document_.Add(Section{fmt::format("{}{} ({})", title, place, list.total)});
    Section& card = section.Add(Section{.layout = Section::Layout::kCard});
    for (const Entry& entry : list.items) card.Add(ItemOf(suite.verdict, entry));
    section.Add(RestOfList(list));
  }

  template <typename Entry>
  More RestOfList(const Listed<Entry>& list) const {
    return page_ == nullptr ? More{list.total - list.items.size()} : page_->Pager(list.total);
  }

  Item ItemOf(const gate::SuiteVerdict& suite, const ListedFailure& failure) const {
    const std::string name = failure.test.empty() ? "unnamed tests of " + failure.model : failure.test;
    const std::string& id = failure.baseline_id;
    const std::string brief =
        failure.kind == FailureKind::kNew ? text::Abridge(failure.message, 800) : ExceptionOf(failure.message);
    return {Code(text::Abridge(name, kLongestName)),
            {Dim(WhyJudgedSo(failure)),
             Joined({Link("history", id.empty() ? "" : PageOf(suite, "/test", {{"id", metrics::TestLabel(id)}})),
                     Link("issue", failure.known_issue.link), Link("job", failure.job_url)},
                    " · ")},
            page_ == nullptr ? brief : failure.message};
  }

  static Item ItemOf(const gate::SuiteVerdict& /*suite*/, const history::ModelAndTest& test) {
    return {Code(text::Abridge(test.test.empty() ? "all tests of " + test.model : test.test, kLongestName))};
  }

  std::string PageOf(const gate::SuiteVerdict& suite, std::string_view path, Parameters parameters) const {
    parameters.insert(
        {{"hardware", suite.stream.hardware}, {"suite", suite.stream.suite}, {"branch", suite.stream.branch}});
    return text::WithQuery(site_ + std::string(path), parameters);
  }

  const ListedVerdict& verdict_;
  const std::string& site_;
  const Asked* page_;
  Document document_;
};

}  // namespace

ListedVerdict ListVerdict(gate::GateVerdict verdict, Paging* paging) {
  const auto cut = [paging](auto& list, std::size_t in_comment = kOthersInComment) {
    return paging == nullptr ? First(list, in_comment) : paging->Cut(std::move(list));
  };
  const auto cut_failures = [&cut](std::vector<gate::JudgedFailure>& list, FailureKind kind, std::size_t in_comment) {
    return cut(list, in_comment).As([kind](gate::JudgedFailure& it) { return ListedFailure{std::move(it), kind}; });
  };
  ListedVerdict listed{verdict.state(), VerdictHeadline(verdict), verdict.Count(FailureKind::kNew),
                       verdict.waiting_for};
  listed.problems = cut(verdict.problems);
  for (gate::SuiteVerdict& suite : verdict.suites) {
    ListedSuite& own = listed.suites.emplace_back(ListedSuite{.passes = suite.Passes()});
    for (const FailureKind kind : gate::kFailureKinds) {
      const auto index = static_cast<std::size_t>(kind);
      own.failures.at(index) =
          cut_failures(suite.failures.at(index), kind, kind == FailureKind::kNew ? kNewInComment : kOthersInComment);
    }
    own.retried = cut_failures(suite.retried, FailureKind::kNew, kOthersInComment);
    own.fixed = cut(suite.fixed);
    own.no_longer_run = cut(suite.no_longer_run);
    own.problems = cut(suite.problems);
    own.notes = cut(suite.notes);
    own.verdict = std::move(suite);
  }
  return listed;
}

Text VerdictTag(const ListedVerdict& verdict) {
  std::string words(Name(verdict.state));
  if (verdict.state == gate::State::kFails) {
    words += ": " + (verdict.new_failures > 0 ? Count(verdict.new_failures, "new failure") : "results are missing");
  }
  std::size_t retried = 0;
  for (const ListedSuite& suite : verdict.suites) retried += suite.retried.total;
  if (retried > 0) words += fmt::format(", and {} passed only in another attempt", Count(retried, "test"));
  return Tag(words, ToneOf(verdict.state));
}

Document VerdictDocument(const ListedVerdict& verdict, const std::string& site, const Asked* page) {
  return VerdictWriter(verdict, site, page).Write();
}

Fields<analysis::KnownIssueNote> FieldsOf(Of<analysis::KnownIssueNote>) {
  return {"",
          {{"link", [](auto& it) { return OrNull(it.link); }}, {"reason", [](auto& it) { return OrNull(it.reason); }}}};
}

Fields<ListedFailure> FieldsOf(Of<ListedFailure>) {
  return {
      "JudgedFailure",
      {{"model", &ListedFailure::model},
       {"test", [](auto& it) { return OrNull(it.test); }, "Null for failures that the files count but do not name."},
       {"message", [](auto& it) { return OrNull(it.message); }},
       {"job_link", [](auto& it) { return OrNull(it.job_url); }},
       {"why", [](auto& it) { return OrNull(WhyJudgedSo(it)); }, "Why it is excused, or how it differs from the base."},
       {"base_message", [](auto& it) { return OrNull(it.on_base.value_or("")); },
        "The exception that it fails or flakes with on the base."},
       {"known_issue", [](auto& it) {
          return IfSet(it.kind == FailureKind::kKnownIssue ? std::optional(it.known_issue) : std::nullopt);
        }}}};
}

Fields<history::ModelAndTest> FieldsOf(Of<history::ModelAndTest>) {
  return {"TestName",
          {{"model", &history::ModelAndTest::model},
           {"test", [](auto& it) { return OrNull(it.test); }, "Null for a whole model."}}};
}

Fields<ListedSuite> FieldsOf(Of<ListedSuite>) {
  using It = ListedSuite;
  Fields<It> fields(
      "", {{"hardware", [](auto& it) { return it.verdict.stream.hardware; }},
           {"suite", [](auto& it) { return it.verdict.stream.suite; }},
           {"run", [](auto& it) { return IfSet(it.run); }, "Only for a stored run."},
           {"passed", &It::passes},
           {"base", [](auto& it) { return it.verdict.base ? &it.verdict.base->mark : nullptr; }},
           {"base_branch", [](auto& it) { return OrNull(it.verdict.stream.branch); }, "Null for the default branch."},
           {"counts", [](auto& it) { return it.verdict.counts; }},
           {"attempts", [](auto& it) { return it.verdict.attempts; }},
           {"problems", &It::problems, "Any of them fails the gate."},
           {"notes", &It::notes},
           {"retried", &It::retried, "They passed in another attempt."},
           {"fixed", &It::fixed},
           {"no_longer_run", &It::no_longer_run}});
  for (const FailureKind kind : gate::kFailureKinds) {
    fields.Add({std::string(Name(kind)), [kind](auto& it) { return it.failures.at(static_cast<std::size_t>(kind)); }});
  }
  return fields;
}

Fields<ListedVerdict> FieldsOf(Of<ListedVerdict>) {
  using It = ListedVerdict;
  return {"GateVerdict",
          {{"passed", [](auto& it) { return it.state == gate::State::kPasses; }},
           {"state", [](auto& it) { return Named<gate::State::kWaiting>{it.state}; }},
           {"waiting_for", &It::waiting_for},
           {"new_failures", &It::new_failures},
           {"problems", &It::problems, "With the files. Any of them fails the gate."},
           {"suites", &It::suites}}};
}

std::string VerdictJson(const gate::GateVerdict& verdict) {
  Paging whole{.per_page = kWholeList};
  return JsonText(ToJson(ListVerdict(verdict, &whole)));
}

}  // namespace tcid::views
