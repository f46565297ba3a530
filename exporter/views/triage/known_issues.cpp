#include "views/triage/known_issues.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/known_issues.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/triage/forms.h"
#include "views/wording.h"

// What does each known issue cover, and how is it doing?
namespace tcid::views {

using history::ListedIssue;
using IssueProgress = std::pair<const StreamId, analysis::Recovery>;

Fields<KnownFailure> FieldsOf(Of<KnownFailure>) {
  return {"",
          {{"test", [](auto& it) { return OrNull(it.test); }, "Null for a model's job."},
           {"model", &KnownFailure::model},
           {"hardware", [](auto& it) { return OrNull(it.hardware); }, "Null for any."},
           {"causes", &KnownFailure::causes, "An exception for each. With none, any cause is covered."}}};
}

Fields<IssueProgress> FieldsOf(Of<IssueProgress>) {
  return {"",
          {{&IssueProgress::first},
           {"passes", [](auto& it) { return it.second.passes; }, "In a row, of the test that has furthest to go."},
           {"passes_needed", [](auto& it) { return it.second.passes_needed; }, "0 if none of its tests runs any more."},
           {"last_failure", [](auto& it) { return it.second.last_failure; }},
           {"recovered", [](auto& it) { return it.second.recovered; }}}};
}

Fields<ShownIssue> FieldsOf(Of<ShownIssue>) {
  const auto text_of = [](std::string config::KnownIssue::*field) {
    return [field](const ShownIssue& it) { return OrNull(it.listed->issue.*field); };
  };
  const auto record = [](const ShownIssue& it) { return it.listed->issue.record.get(); };
  return {
      "KnownIssue",
      {{"id", [](auto& it) { return it.listed->id; }, "config-0 and so on for those in the configuration."},
       {"state", [](auto& it) { return Named<ListedIssue::State::kExpired>{it.state}; }},
       {"test", [](auto& it) { return OrNull(history::SubjectOf(it.listed->issue).test); },
        "Its id or pattern. Null for several."},
       {"model", [](auto& it) { return OrNull(history::SubjectOf(it.listed->issue).model); }, "Likewise."},
       {"incident", [record](auto& it) { return OrNull(record(it) ? record(it)->incident : ""); },
        "That it was made from."},
       {"reason", text_of(&config::KnownIssue::reason)},
       {"link", text_of(&config::KnownIssue::link)},
       {"owner", text_of(&config::KnownIssue::owner)},
       {"expires",
        [](auto& it) { return OrNull(it.listed->issue.expires ? text::FormatDate(*it.listed->issue.expires) : ""); }},
       {"added", [record](auto& it) { return record(it) ? &record(it)->added : nullptr; }, "Null if it is configured."},
       {"recovered", [](auto& it) { return it.listed->recovered; }},
       {"progress",
        [](auto& it) { return std::vector<IssueProgress>(it.listed->progress.begin(), it.listed->progress.end()); }},
       {"covers", &ShownIssue::covers, "What a pattern matches is given only for a single issue."}}};
}

namespace {

struct IssueList {
  Listed<ShownIssue> issues;
};

Fields<IssueList> FieldsOf(Of<IssueList>) { return {"", {{"known_issues", &IssueList::issues}}}; }

struct OneIssue : ShownIssue {};

Fields<OneIssue> FieldsOf(Of<OneIssue>) {
  return {"", {{[](auto& it) { return ShownIssue(it); }}}};
}

OrRefusal<IssueList> AnswerIssues(Asked& asked) {
  std::vector<ShownIssue> issues;
  for (const ListedIssue& listed : asked.timeline.known_issues) issues.push_back(ShowIssue(asked, listed));
  std::ranges::reverse(issues);
  std::erase_if(issues, [state = asked.Parameter("state")](const ShownIssue& it) {
    return !state.empty() && Name(it.state) != state;
  });
  std::stable_partition(issues.begin(), issues.end(),
                        [](const ShownIssue& it) { return it.state != ListedIssue::State::kActive; });
  return IssueList{asked.paging.Cut(std::move(issues))};
}

OrRefusal<OneIssue> AnswerIssue(Asked& asked) {
  const std::string id = NameInPath(asked, "/known-issues/");
  const auto listed = std::ranges::find(asked.timeline.known_issues, id, &ListedIssue::id);
  if (listed != asked.timeline.known_issues.end())
    return OneIssue{
        {&*listed, listed->StateAt(asked.now), asked.paging.Cut(history::CoveredBy(asked.timeline, listed->issue))}};
  std::string message = "there is no known issue called " + text::Abridge(id, 80);
  for (const auto& record : asked.timeline.triage->known_issues) {
    if (std::to_string(record->number) == id && record->removed)
      message = "this known issue was removed on " + Describe(*record->removed);
  }
  return Refuse({404, message, {{"See the known issues", asked.Url("/known-issues")}}});
}

std::string DescribeCauses(const KnownFailure& failure) {
  if (failure.test.empty())
    return "an incomplete job, skips and errors on " + (failure.hardware.empty() ? "any hardware" : failure.hardware);
  std::vector<Text> causes;
  for (const std::string& cause : failure.causes)
    causes.emplace_back(cause.empty() ? "no message" : text::Abridge(cause, 200));
  return causes.empty() ? "any cause" : Joined(std::move(causes), "; ").Words();
}

std::string DescribeProgress(const IssueProgress& progress) {
  const auto& [stream, it] = progress;
  const std::string failed = it.last_failure ? ", last failed " + text::FormatDate(*it.last_failure) : "";
  if (it.recovered) return fmt::format("{}: recovered on {}", stream.Describe(), text::FormatDate(*it.recovered));
  if (it.passes_needed == 0) return fmt::format("{}: no longer runs{}", stream.Describe(), failed);
  return fmt::format("{}: {} of {} passes in a row{}", stream.Describe(), it.passes, it.passes_needed, failed);
}

Item IssueItem(const Asked& asked, const ShownIssue& shown) {
  constexpr std::size_t kMostStreams = 6;
  constexpr std::array kTones{Tone::kDim, Tone::kGood, Tone::kWarning};
  const config::KnownIssue& issue = shown.listed->issue;
  std::vector<Text> progress;
  for (const IssueProgress& each : shown.listed->progress) progress.emplace_back(DescribeProgress(each));
  if (progress.size() > kMostStreams) {
    progress.resize(kMostStreams);
    progress.emplace_back(fmt::format("and {} more", shown.listed->progress.size() - kMostStreams));
  }
  if (progress.empty() && shown.state == ListedIssue::State::kActive)
    progress.emplace_back("No failure of it has been seen.");
  const std::string incident = issue.record ? issue.record->incident : "";
  const Text facts =
      Joined({issue.record ? "added " + Describe(issue.record->added) : "in the configuration",
              incident.empty() ? Text() : "from " + Text("incident " + incident).To(asked.IncidentUrl(incident)),
              issue.hardware ? "hardware " + Code(issue.hardware->expression()) : Text(),
              issue.suite ? "suite " + Code(issue.suite->expression()) : Text(),
              issue.owner.empty() ? "" : "owned by " + issue.owner,
              issue.expires ? "last day " + text::FormatDate(*issue.expires) : "no expiry"},
             ", ");
  return {
      Tag(Name(shown.state), kTones.at(static_cast<std::size_t>(shown.state))) + " " + IssueTitle(asked, *shown.listed),
      {Joined({issue.reason, Text(issue.link).To(issue.link)}, " · "),
       issue.record ? Dim("Covers " + DescribeCauses(issue.record->failures.front())) : Text(), Dim(facts),
       Dim(Joined(std::move(progress), "; "))}};
}

// `subject` names the test or the incident. Without one, the form asks for a test.
void AddIssueForm(const Asked& asked, Parameters subject, Section& section) {
  Form form{.inputs = {{"reason", "Reason"},
                       {"link", "Link", "", "url"},
                       {"owner", "Owner"},
                       {"expires", "Last day", "", "date"}},
            .button = "Add a known issue",
            .hidden = std::move(subject),
            .id = "add-known-issue"};
  if (form.hidden.empty()) form.inputs.insert(form.inputs.begin(), {"test", "Test", "", "text", "its whole id"});
  AddChangeForm(asked, "/known-issues", std::move(form), section);
}

Section IssuesSection(const Asked& asked, const std::function<bool(const config::KnownIssue&)>& concerns,
                      Parameters subject) {
  Section section{"Known issues", "They raise no alert, and do not fail the gate.", "known-issues"};
  Section& card = section.Add(Section{.layout = Section::Layout::kCard});
  for (const ListedIssue& listed : asked.timeline.known_issues) {
    if (concerns(listed.issue)) card.Add(IssueItem(asked, ShowIssue(asked, listed)));
  }
  section.only_on_page = card.blocks.empty();
  if (!subject.empty()) AddIssueForm(asked, std::move(subject), card);
  return section;
}

Document ShowIssues(const Asked& asked, const IssueList& list) {
  Document document{"Known issues", std::to_string(list.issues.total)};
  document.controls.emplace_back(asked.ChoicesOf(
      "state", {{"all", ""}, {"active", "active"}, {"recovered", "recovered"}, {"expired", "expired"}}));
  document.Say(
      Dim("An active one raises no alert, and does not fail the gate. It has recovered once its tests have passed so "
          "often in a row that chance is unlikely, and then excuses nothing more."));
  Section& card = document.Add(Section{.id = "known-issues", .layout = Section::Layout::kCard});
  for (const ShownIssue& issue : list.issues.items) card.Add(IssueItem(asked, issue));
  if (list.issues.total == 0) card.Say("There is none.");
  document.Add(asked.Pager(list.issues.total));
  AddIssueForm(asked, {},
               document.Add(Section{"Add one", "or do so on the page of a test or an incident"})
                   .Add(Section{.layout = Section::Layout::kCard}));
  return document;
}

Document ShowOneIssue(const Asked& asked, const OneIssue& shown) {
  Document document{"Known issue " + shown.listed->id};
  Section& card = document.Add(Section{.id = "known-issues", .layout = Section::Layout::kCard});
  card.Add(IssueItem(asked, shown));
  if (shown.listed->issue.record)
    AddChangeForm(asked, "/known-issues/" + shown.listed->id, {.button = "Remove it", .id = "remove"}, card);
  Section& covers = document.Add(Section{"What it covers", std::to_string(shown.covers.total), "covers"});
  Table& table = covers.Add(
      Table{{{"", Column::Width::kLong}, {Capitalized(WordForModel(asked))}, {"With", Column::Width::kLong}}});
  for (const KnownFailure& it : shown.covers.items)
    table.rows.push_back({it.test.empty() ? "The job" : TestText(asked, it.test), it.model, DescribeCauses(it)});
  covers.Add(asked.Pager(shown.covers.total, "#covers"));
  return document;
}

}  // namespace

ShownIssue ShowIssue(const Asked& asked, const ListedIssue& listed) {
  constexpr std::size_t kMostNamed = 5;
  return {&listed, listed.StateAt(asked.now),
          listed.issue.record ? First(listed.issue.record->failures, kMostNamed) : Listed<KnownFailure>()};
}

Text IssueTitle(const Asked& asked, const ListedIssue& listed) {
  const auto [model, test] = history::SubjectOf(listed.issue);
  const std::size_t size = listed.issue.record ? listed.issue.record->failures.size() : 1;
  const std::string several =
      size == 1 ? "" : Count(size, listed.issue.record->failures.back().test.empty() ? "job" : "test");
  const Text what = test.empty() ? Text(several) : Code(text::Abridge(test, 300));
  return Joined({what, listed.issue.record && !test.empty() ? Text() : Code(model)}, " of ")
      .To(asked.Url("/known-issues/" + listed.id));
}

Section KnownIssuesOfTest(const Asked& asked, const std::string& model, const std::string& test) {
  const auto concerns = [&](const config::KnownIssue& it) {
    return it.record ? std::ranges::count(it.record->failures, test, &KnownFailure::test) > 0
                     : analysis::PatternsMatch(it, model, &test);
  };
  return IssuesSection(asked, concerns, {{"test", test}});
}

Section KnownIssuesOfIncident(const Asked& asked, const history::Incident& incident) {
  const auto concerns = [&](const config::KnownIssue& it) { return it.record && it.record->incident == incident.id; };
  return IssuesSection(asked, concerns,
                       incident.end || incident.models.empty() ? Parameters() : Parameters{{"incident", incident.id}});
}

Question KnownIssuesQuestion() {
  return Answered({.page_path = "/known-issues",
                   .api_path = "/api/v1/known-issues",
                   .name = "known_issues",
                   .tab = "Known issues",
                   .summary = "The known issues, configured and recorded. Those that are no longer active come first.",
                   .takes = Question::Takes::kNothing,
                   .parameters = {{"state", "Only those in this state.", {"active", "recovered", "expired"}}}},
                  AnswerIssues, ShowIssues);
}

Question KnownIssueQuestion() {
  return Answered({.page_path = "/known-issues/",
                   .api_path = "/api/v1/known-issues/",
                   .name = "known_issue",
                   .summary = "One known issue by its id, with all that it covers.",
                   .takes = Question::Takes::kNothing},
                  AnswerIssue, ShowOneIssue);
}

}  // namespace tcid::views
