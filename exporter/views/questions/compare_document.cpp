#include <fmt/format.h>

#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/compare.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using history::Change;

// "Newly failing", or between two hardwares "Failing only on amd".
std::string HeadingOf(Change change, const Comparison& comparison) {
  constexpr std::array kOverTime{"Newly failing",     "Fixed",   "No result", "Skipped",
                                 "No longer skipped", "Removed", "Added",     "Slower"};
  const std::string& from = comparison.from.stream->id.hardware;
  const std::string& to = comparison.to.stream->id.hardware;
  const std::array between_hardwares{"Failing only on " + to, "Failing only on " + from, "No result on " + to,
                                     "Skipped on " + to,      "Skipped on " + from,      "Run only on " + from,
                                     "Run only on " + to,     "Slower on " + to};
  const auto index = static_cast<std::size_t>(change);
  if (!comparison.IsOfOneStream()) return between_hardwares.at(index);
  // The transformers files never name a skipped test.
  if (change == Change::kRemoved && comparison.to.run().summary->ids != TestIdForm::kWhole) return "Skipped or removed";
  return change == Change::kFixed && !comparison.all.names_passes ? "No longer failing" : kOverTime.at(index);
}

// With both runs spelled out, so that a link keeps its meaning when the next run arrives.
std::string ComparisonUrl(const Asked& asked, history::RunInStream from, history::RunInStream to,
                          Parameters more = {}) {
  more.insert({{"from", history::LastingWhenOf(from)},
               {"to", history::LastingWhenOf(to)},
               {"from_hardware", from.stream == to.stream ? "" : from.stream->id.hardware},
               {"hardware", to.stream->id.hardware},
               {"change", ""},
               {"cause", ""}});
  return asked.UrlWith(std::move(more));
}

Section SideCard(const Asked& asked, const char* title, history::RunInStream side) {
  const analysis::RunSummary& run = *side.run().summary;
  const analysis::ScopeFindings& all = run[analysis::Scope::kAll];
  Section card{title + PlaceOf(asked, side.stream->id), RunText(asked, run.Mark()), "", Section::Layout::kCard};
  card.Say(Strong(FormatRate(all.counts)) + " failing " + Picture(Bar{all.counts, all.missing_tests}));
  if (!run.gaps.empty()) card.Warn("Incomplete: " + run.gaps.front().Describe());
  if (run.gaps.empty() && all.is_partial)
    card.Warn("It has far fewer tests than usual. They may be lost, and not removed.");
  return card;
}

void ShowSides(const Asked& asked, const Comparison& comparison, Document& document) {
  const history::RunInStream from = comparison.from;
  const history::RunInStream to = comparison.to;
  const StreamId& stream = to.stream->id;
  const Selection suite = Select(asked.timeline, {"", stream.suite, stream.branch}, "", asked.now).value();
  const std::vector<std::string> hardwares = suite.Names(&StreamId::hardware);
  const auto run_input = [&asked](const char* name, const char* label, history::RunInStream side) {
    const std::string typed = asked.Parameter(name);
    return Form::Input{name, label, typed, "text",
                       history::WhenOf(*side.stream, side.position) + ", a day or a commit"};
  };
  std::vector<Form::Input> inputs{run_input("from", "From", from), run_input("to", "To", to)};
  if (hardwares.size() > 1) {
    inputs.insert(inputs.begin() + 1,
                  {"from_hardware", "on", asked.Parameter("from_hardware"), "select", "the same hardware", hardwares});
    inputs.push_back({"hardware", "on", stream.hardware, "select", "", hardwares});
  }
  Form& form = document.Add(asked.FormWith(std::move(inputs), "Compare"));
  form.id = "sides";
  form.hidden.erase("cause");

  Section& cards = document.Add(Section{.layout = Section::Layout::kSideBySide});
  cards.Add(SideCard(asked, "From ", from));
  cards.Add(SideCard(asked, "To ", to));
  if (comparison.IsOfOneStream() && from.position > to.position) {
    document.Warn("From is the later of the two runs, so what was fixed is listed as newly failing. " +
                  Link("Swap them", ComparisonUrl(asked, to, from)));
  }
  const auto link = [&](const std::string& label, std::size_t position, const std::string& from_hardware) {
    if (position >= to.stream->runs.size() || (position == 0 && from_hardware.empty())) return Text();
    return Link(label, asked.UrlWith({{"to", history::LastingWhenOf({to.stream, position})},
                                      {"from", ""},
                                      {"from_hardware", from_hardware},
                                      {"cause", ""}}));
  };
  const std::string other = comparison.IsOfOneStream() ? "" : from.stream->id.hardware;
  std::vector<Text> links{link("‹ Earlier run", to.position - 1, other), link("Later run ›", to.position + 1, other),
                          other.empty() ? Text() : link("Compare with the run before", to.position, "")};
  for (const std::string& peer : hardwares) {
    if (peer != stream.hardware && peer != other) links.push_back(link("Compare with " + peer, to.position, peer));
  }
  const auto commit_of = [](history::RunInStream side) { return side.run().summary->Info("commit"); };
  links.push_back(Link("The commits between", RepositoryOf(asked).RangeUrl(commit_of(from), commit_of(to))));
  document.Add(Section{.only_on_page = true}).Say(Joined(std::move(links), " · "));
}

Text CauseText(const history::CauseOfChange& cause, const Comparison& comparison) {
  const bool is_bad = cause.change == Change::kNewlyFailing || !comparison.IsOfOneStream();
  return Code(cause.exception.empty() ? "No message" : text::Abridge(cause.exception, 200),
              is_bad ? Tone::kBad : Tone::kPlain);
}

std::string ExtentOf(const history::CauseOfChange& cause, const std::string& word_for_model) {
  return fmt::format("{} in {}{}", Count(cause.tests, "test"), Count(cause.models, word_for_model),
                     cause.cause == Cause::kOther ? "" : fmt::format(", {}", Name(cause.cause)));
}

// In sections by their change, and within those by their cause.
void ShowChangedTests(const Asked& asked, const Comparison& comparison, const std::string& word_for_model,
                      Document& document) {
  const history::ChangedTest* previous = nullptr;
  Section* section = nullptr;
  Table* table = nullptr;
  for (const history::ChangedTest& test : comparison.tests.items) {
    const history::CauseOfChange* cause = test.cause ? &comparison.all.causes[*test.cause] : nullptr;
    if (previous == nullptr || previous->change != test.change) {
      section =
          &document.Add(Section{HeadingOf(test.change, comparison), Count(comparison.counts.at(test.change), "test"),
                                std::string(Name(test.change))});
    }
    if (previous == nullptr || previous->change != test.change || previous->cause != test.cause) {
      Section& group = section->Add(
          cause == nullptr ? Section() : Section{CauseText(*cause, comparison), ExtentOf(*cause, word_for_model)});
      table = &group.Add(Table{{{"", Column::Width::kLong}, {"", Column::Width::kNumber}}});
    }
    const auto side = [&test](const TestResult& result) {
      return test.change == Change::kSlower ? Tag(FormatSeconds(ToSeconds(result.time))) : OutcomeTag(result);
    };
    // Messages with one cause may differ in numbers and names, and the heading has only one of them.
    const std::string own = ExceptionOf(test.message);
    const bool has_own_message = cause != nullptr && own != text::Abridge(cause->exception, 200);
    table->rows.push_back({Lines({TestText(asked, test.test), Dim(has_own_message ? own : "")}),
                           side(test.before) + " → " + side(test.after)});
    previous = &test;
  }
  if (comparison.tests.total == 0) document.Say("No test that these runs name differs.");
  document.Add(asked.Pager(comparison.tests.total));
}

// "120 passed, 3 failed, 40 skipped in 2m 10s", "crashed", "not in this run".
Text JobText(const std::optional<analysis::ModelFindings>& job) {
  if (!job) return Dim("not in this run");
  std::vector<Text> parts{Text(Name(job->incomplete)).In(Tone::kWarning)};
  for (const Status status : kStatuses) {
    if (job->counts.Of(status) > 0) parts.emplace_back(fmt::format("{} {}", job->counts.Of(status), Name(status)));
  }
  return Joined(std::move(parts), ", ") + (job->seconds ? " in " + FormatSeconds(job->seconds) : "");
}

}  // namespace

Document ShowComparison(const Asked& asked, const Comparison& comparison) {
  using Width = Column::Width;
  const std::string word_for_model = WordForModel(asked);
  Document document{"What differs"};
  ShowSides(asked, comparison, document);
  if (!comparison.all.names_passes) {
    document.Warn(
        "Some of these jobs name only their failures. There, a test that no longer fails may also have been skipped or "
        "removed, and other changes show only in the models' counts.",
        Tone::kDim);
  }
  const auto narrowed_to = [&](Parameters parameters) {
    return ComparisonUrl(asked, comparison.from, comparison.to, std::move(parameters));
  };
  const bool is_narrowed = !asked.Parameter("change").empty() || !asked.Parameter("cause").empty();
  std::vector<Text> counts{Link("Show all", is_narrowed ? narrowed_to({}) : "")};
  for (const auto& [change, count] : comparison.counts) {
    if (count == 0) continue;
    counts.push_back(Strong(fmt::format("{}: {}", HeadingOf(change, comparison), count))
                         .To(narrowed_to({{"change", std::string(Name(change))}})));
  }
  counts.push_back(Dim(fmt::format("Failing in both: {}", comparison.all.still_failing)));
  document.Add(Section{.id = "counts"}).Say(Joined(std::move(counts), " · "));

  // Where the tests take several pages, the first would otherwise show only the largest cause.
  if (comparison.tests.total > asked.paging.per_page && comparison.causes.total > 1) {
    Section& causes = document.Add(Section{Count(comparison.causes.total, "cause"), "the largest first", "causes"});
    Table& table = causes.Add(Table{{{"", Width::kLong}, {"", Width::kShort}, {"", Width::kShort}}});
    for (const history::CauseOfChange& cause : comparison.causes.items) {
      table.rows.push_back({CauseText(cause, comparison).To(narrowed_to({{"cause", cause.id}})),
                            Tag(HeadingOf(cause.change, comparison)), ExtentOf(cause, word_for_model)});
    }
    if (!table.rows.empty()) causes.Add(asked.Pager(comparison.causes.total, "#causes"));
  }
  ShowChangedTests(asked, comparison, word_for_model, document);

  Section& models =
      document.Add(Section{Count(comparison.models.total, word_for_model) + " of another size or time", {}, "models"});
  Table& table = models.Add(Table{{{Capitalized(word_for_model)}, {"From"}, {"To"}}});
  for (const history::ChangedModel& model : comparison.models.items) {
    const history::RunInStream side = model.after ? comparison.to : comparison.from;
    table.rows.push_back(
        {Joined({Text(model.model).To(asked.ModelUrl(side.stream->id, model.model, history::LastingWhenOf(side))),
                 Tag(model.slower ? "slower" : "", Tone::kWarning)}),
         JobText(model.before), JobText(model.after)});
  }
  if (!table.rows.empty()) models.Add(asked.Pager(comparison.models.total, "#models"));
  return document;
}

}  // namespace tcid::views
