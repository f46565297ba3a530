#pragma once

#include <string>
#include <vector>

#include "views/api/shared_fields.h"
#include "views/questions/run_state.h"
#include "views/site/asked.h"

// The latest runs, or those of a past moment, with their alerts and incidents: what the start page, a model's page and
// the list of incidents have in common. All of it points into the selection.
namespace tcid::views {

// An empty field does not narrow the answer.
struct Narrowing {
  std::string model;
  std::string owner;
  std::string filter;  // A part of a model's name, whatever its case, hyphens and underscores.

  bool Lists(const history::RunView& view, std::size_t model_index) const;
  // An incident is listed whole, also where only a part of it is this model's or this owner's.
  bool Lists(const history::Incident& incident) const;
};

// From the parameters `owner` and `filter`.
OrRefusal<Narrowing> NarrowingOf(const Asked& asked);

// The most harmful first, but those that only hardware which has gone quiet has come last.
std::vector<history::Incident> OpenIncidentsOf(const Selection& selection, const Narrowing& narrowing);

struct ListedTest {
  const history::RunView* view;
  std::size_t model;
  const analysis::FailingTest* test;
  bool is_hardware_only;
};

struct ListedModel {
  const history::RunView* view;
  std::size_t index;
  Listed<ListedTest> failing;
  Listed<analysis::NoLongerFailing> no_longer_failing;

  const analysis::ModelFindings& findings() const { return view->models()[index]; }
};

struct ListedRun {
  const history::RunView* view;
  bool is_overdue;
  Listed<ListedModel> models;
  Listed<FailureSoFar> failing_so_far;
};

struct ListedAlert {
  history::Alert alert;
  std::size_t most_tests;
};

struct Summary {
  const Selection* selection;
  Narrowing narrowing;
  std::vector<history::Incident> all_incidents;
  // One page of each list. A model's tests are paged only if the summary is of that model, and are otherwise cut short.
  Listed<ListedIncident> incidents;
  std::vector<ListedRun> runs;
  Listed<ListedAlert> alerts;
};

Fields<Summary> FieldsOf(Of<Summary>);

// With a model, it has only the suites that have it.
Summary Summarize(Asked& asked, Narrowing narrowing);

}  // namespace tcid::views
