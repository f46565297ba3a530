#include "history/questions/search.h"

#include <fmt/core.h>

#include "gate/branch_search.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/wording.h"

// Where is it?
namespace tcid::views {
namespace {

using history::FoundTest;

struct ListedMessage : history::FoundMessage {
  Time last_seen;
  std::string all_tests_url;
};

struct SearchAnswer {
  Listed<history::FoundModel> models;
  Listed<FoundTest> tests;
  Listed<ListedMessage> messages;
  Listed<gate::FoundOnBranch> pull_requests;
  std::size_t pull_requests_left_out = 0;
  bool has_more = false;
  std::string continue_at;
  bool is_pending = false;
};

Fields<ListedMessage> FieldsOf(Of<ListedMessage>) {
  using It = ListedMessage;
  return {
      "FoundMessage",
      {{"id", &It::id, "For the parameter `message`."},
       {"message", &It::message},
       {"failures", &It::failures, "Over all tests, GPU modes, runs and hardwares, with those that passed on a retry."},
       {"first_seen", &It::first_seen},
       {"last_seen", &It::last_seen},
       {"tests",
        [](auto& it) {
          return Listed<FoundTest>{it.tests, it.all_tests};
        },
        "The last 10 to fail with it, or with the parameter `message` one page of all."},
       {"has_more_tests", [](auto& it) { return it.all_tests > it.tests.size(); }}}};
}

Fields<SearchAnswer> FieldsOf(Of<SearchAnswer>) {
  using It = SearchAnswer;
  const auto totals = [](const It& it) {
    return std::map<std::string_view, std::size_t>{
        {"models", it.models.total}, {"tests", it.tests.total}, {"messages", it.messages.total}};
  };
  return {"",
          {{"models", [](auto& it) { return it.models.items; }},
           {"tests", [](auto& it) { return it.tests.items; }},
           {"messages", [](auto& it) { return it.messages.items; }},
           {"totals", totals, "The lengths of those three lists."},
           {"pull_requests", &It::pull_requests, "The failures in the last run of each. Empty with `at` or `branch`."},
           {"pull_requests_left_out", &It::pull_requests_left_out, "How many older ones were not searched."},
           {"has_more", &It::has_more, "Over 2,000 tests or messages match, and the rest is left out."},
           {"continue_at", [](auto& it) { return OrNull(it.continue_at); },
            "If it stopped early, the `at` from which to go on."},
           {"pending", &It::is_pending, kPendingMeans}}};
}

OrRefusal<SearchAnswer> AnswerSearch(Asked& asked) {
  const auto words = history::SearchWords::Parse(text::Trim(asked.Parameter("q")));
  if (!words) return BadRequest(words.error().message);
  const Selection& selection = asked.selection;
  const std::string message = asked.Parameter("message");
  const std::string pull_request = asked.Parameter("pull_request");
  history::SearchResults found;
  if (pull_request.empty()) found = history::Search(asked.timeline, selection.StreamsThen(), *words, message);
  const auto in_whole_streams = [&selection](std::vector<FoundTest>& tests) {
    for (FoundTest& test : tests) test.stream = selection.InWholeStream(test.stream->id, 0).stream;
  };
  SearchAnswer answer{.has_more = found.has_more && message.empty(),
                      .continue_at = found.stopped_at ? text::FormatDate(*found.stopped_at) : "",
                      .is_pending = selection.IsPending()};
  answer.messages = (message.empty() ? asked.paging.Cut(std::move(found.messages)) : First(found.messages, 1))
                        .As([&](history::FoundMessage& it) {
                          in_whole_streams(it.tests);
                          ListedMessage listed{it, it.tests.front().run().time, asked.UrlWith({{"message", it.id}})};
                          if (!message.empty()) listed.tests = asked.paging.Cut(std::move(it.tests)).items;
                          return listed;
                        });
  if (!message.empty()) return answer;
  answer.models = asked.paging.Cut(std::move(found.models));
  answer.tests = asked.paging.Cut(std::move(found.tests));
  in_whole_streams(answer.tests.items);
  if (!pull_request.empty() || (!selection.past && selection.wanted.branch.empty())) {
    const StreamId wanted{selection.wanted.hardware, selection.wanted.suite,
                          asked.timeline.config->StreamBranch(pull_request)};
    gate::BranchSearch on_branches = gate::SearchBranches(asked.timeline, wanted, *words);
    answer.pull_requests = asked.paging.Cut(std::move(on_branches.failures));
    answer.pull_requests_left_out = on_branches.branches_left_out;
  }
  return answer;
}

Table FoundTestsTable(const Asked& asked, const std::vector<FoundTest>& tests) {
  Table table{{{"Test", Column::Width::kLong}, {}, {"Last failed"}}};
  for (const FoundTest& test : tests) {
    const StreamId& stream = test.stream->id;
    table.rows.push_back({TestText(asked, test.test), Text(test.model).To(asked.ModelUrl(stream, test.model)),
                          IsFailing(test.outcome)
                              ? fmt::format("{} on {}", DescribeRun(test.run().summary->Mark()), PlaceOf(asked, stream))
                              : Dim("no failure found")});
  }
  return table;
}

Section MessageCard(const Asked& asked, const ListedMessage& found) {
  const std::string first = text::FormatDate(found.first_seen);
  const std::string last = text::FormatDate(found.last_seen);
  Section card{.layout = Section::Layout::kCard};
  card.Add(Item{Dim(fmt::format("{} {}, in {}", Count(found.failures, "failure"),
                                first == last ? "on " + last : fmt::format("from {} to {}", first, last),
                                Count(found.all_tests, "test"))),
                {},
                found.message});
  const bool is_chosen = !asked.Parameter("message").empty();
  const std::vector<FoundTest> shown = is_chosen ? found.tests : First(found.tests, asked.paging.AtMost(3)).items;
  card.Add(FoundTestsTable(asked, shown));
  card.Add(is_chosen ? asked.Pager(found.all_tests) : RestOf(shown.size(), found.all_tests, found.all_tests_url));
  return card;
}

Document ShowSearch(const Asked& asked, const SearchAnswer& answer) {
  Document document{"Search", "for " + text::Abridge(asked.Parameter("q"), 80)};
  WarnIfPending(asked, document);
  if (answer.has_more) document.Warn("Too many match, so some are left out. Add a word to narrow the search.");
  if (!answer.continue_at.empty()) {
    document.Warn(
        fmt::format("The history has too many failures for one search, which stopped at {}. ", answer.continue_at) +
        Link("Search the older runs", asked.UrlWith({{"at", answer.continue_at}})));
  }
  std::vector<Text> jumps;
  const auto add_section = [&](std::size_t total, const std::string& noun, const char* note,
                               const std::string& id) -> Section& {
    if (total > 0) jumps.push_back(Link(Count(total, noun), "#" + id));
    return document.Add(Section{Count(total, noun), note, id});
  };
  Paragraph& contents = document.Add(Paragraph());

  Section& models = add_section(answer.models.total, WordForModel(asked), "", "models");
  std::vector<Text> names;
  for (const auto& [model, stream] : answer.models.items) {
    const bool names_suite = asked.selection.Names(&StreamId::suite).size() > 1;
    names.push_back(Text(model).To(asked.ModelUrl(stream->id, model)) +
                    Dim(names_suite ? " in " + stream->id.suite : ""));
  }
  models.Say(Joined(std::move(names), " · "));
  models.Add(asked.Pager(answer.models.total, "#models"));

  Section& tests = add_section(answer.tests.total, "test", "the last to fail first", "tests");
  tests.Add(FoundTestsTable(asked, answer.tests.items));
  tests.Add(asked.Pager(answer.tests.total, "#tests"));

  Section& messages = add_section(answer.messages.total, "message", "newest first", "messages");
  for (const ListedMessage& found : answer.messages.items) messages.Add(MessageCard(asked, found));
  if (asked.Parameter("message").empty()) messages.Add(asked.Pager(answer.messages.total, "#messages"));

  Section& pull_requests = add_section(answer.pull_requests.total, "pull request failure", "", "pull-requests");
  Table& table = pull_requests.Add(Table{{{"Test", Column::Width::kLong}, {"Branch"}, {"Run"}}});
  for (const auto& [stream, run, model, test, message] : answer.pull_requests.items) {
    table.rows.push_back({Lines({Code(test), Dim(ExceptionOf(message))}),
                          Text(stream.branch).To(asked.Url("/gate", {{"branch", stream.branch}, {"run", run.id}})),
                          DescribeRun(run) + " on " + stream.hardware});
  }
  pull_requests.Add(asked.Pager(answer.pull_requests.total, "#pull-requests"));
  if (answer.pull_requests_left_out > 0) {
    document.Say(Dim(Count(answer.pull_requests_left_out, "older pull request") +
                     " could not be searched too. Each has a search on its own page."));
  }

  if (jumps.empty()) {
    contents.text =
        "No name or message has all of these words. The search covers the tests of the last 7 runs, every failure, "
        "and the last run of each pull request. Where the files name only failures, a test that never failed cannot be "
        "found.";
  }
  if (jumps.size() > 1) contents.text = Joined(std::move(jumps), " · ");
  return document;
}

}  // namespace

Fields<history::FoundModel> FieldsOf(Of<history::FoundModel>) {
  return {"", {{"model", &history::FoundModel::model}, {"suite", [](auto& it) { return it.stream->id.suite; }}}};
}

Fields<FoundTest> FieldsOf(Of<FoundTest>) {
  const auto last_failure = [](const FoundTest& it) {
    return IsFailing(it.outcome) ? std::optional(history::RunInStream{it.stream, it.position}) : std::nullopt;
  };
  return {"FoundTest",
          {{[](auto& it) { return it.stream->id; }},
           {"model", &FoundTest::model},
           {"test", &FoundTest::test},
           {"last_failure", last_failure, "On that hardware. Without one, the hardware is where it ran last."}}};
}

Fields<gate::FoundOnBranch> FieldsOf(Of<gate::FoundOnBranch>) {
  using It = gate::FoundOnBranch;
  return {"", {{&It::stream}, {&It::run}, {"model", &It::model}, {"test", &It::test}, {"message", &It::message}}};
}

Question SearchQuestion() {
  return Answered(
      {.page_path = "/search",
       .api_path = "/api/v1/search",
       .name = "search",
       .summary = "The models, tests and failure messages that have some words. `report --search` prints the same.",
       .parameters = {{"q",
                       "The words to search for. Their case does not matter, nor their order outside double quotes.",
                       {},
                       true},
                      {"message", "The id of a message that was found, to page through its tests."},
                      {"pull_request", "A branch that is not tracked, to search all its runs and nothing else."}}},
      AnswerSearch, ShowSearch);
}

}  // namespace tcid::views
