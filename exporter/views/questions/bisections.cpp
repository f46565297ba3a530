#include "history/questions/bisections.h"

#include "views/gate/baseline.h"
#include "views/questions/questions.h"

// Which tests should the command `bisect` take?
namespace tcid::views {
namespace {

struct ListedBisection : history::WantedBisection {};

struct BisectionList {
  Listed<ListedBisection> bisections;
};

Fields<ListedBisection> FieldsOf(Of<ListedBisection>) {
  using It = ListedBisection;
  return {"Bisection",
          {{"incident", &It::incident},
           {&It::stream},
           {"model", &It::model},
           {"test", &It::id},
           {"classname", [](auto& it) { return it.test.classname; },
            "As its report has it, like the next two. They are empty for an error of a whole module."},
           {"name", [](auto& it) { return it.test.name; }},
           {"file", [](auto& it) { return it.test.file; }},
           {"passes_alone", &It::passes_alone},
           {"good_commit", [](auto& it) { return OrNull(it.good_commit); }},
           {"bad_commit", [](auto& it) { return OrNull(it.bad_commit); }},
           {"run", &It::run, "What the upload of the verdict gives as its `run`."}}};
}

Fields<BisectionList> FieldsOf(Of<BisectionList>) { return {"", {{"bisections", &BisectionList::bisections}}}; }

OrRefusal<Json> AnswerBisections(Asked& asked) {
  return CheckGateRequest(asked).map([&asked] {
    Listed<history::WantedBisection> page = asked.paging.Cut(history::WantedBisections(asked.selection.runs));
    return ToJson(BisectionList{page.As([](history::WantedBisection& it) { return ListedBisection{std::move(it)}; })});
  });
}

}  // namespace

Question BisectionsQuestion() {
  return {.api_path = "/api/v1/bisections",
          .name = "bisections",
          .summary =
              "What the command `bisect` works on: one test of each open incident that has no culprit, or of each of "
              "its models if the message says as little as `assert 1 == 2`.",
          .takes = Question::Takes::kStreams,
          .json = AnswerBisections,
          .schema = SchemaOf<BisectionList>};
}

}  // namespace tcid::views
