#include "views/questions/summary.h"

namespace tcid::views {
namespace {

struct Totals {
  const history::RunView& view;
  analysis::Scope scope;

  const analysis::ScopeFindings& findings() const { return view.summary()[scope]; }
};

Fields<Totals> FieldsOf(Of<Totals>) {
  const auto baseline = [](const Totals& it) {
    return it.findings().comparison ? std::optional(it.findings().comparison->baseline) : std::nullopt;
  };
  return {"Totals",
          {{[](auto& it) { return TallyOf(it.findings()); }},
           {"baseline", baseline, "The usual failure ratio of the runs before."},
           {"jump", [](auto& it) { return it.findings().jump; },
            "How far the ratio is above its baseline in a jump, or 0."},
           {"incomplete_models", [](auto& it) { return it.view.IncompleteModels(it.scope); }}}};
}

struct Arriving {
  const history::ArrivingRun& arriving;
  const Listed<FailureSoFar>& failing;
};

Fields<Arriving> FieldsOf(Of<Arriving>) {
  return {"ArrivingRun",
          {{"run", [](auto& it) { return it.arriving.run.id; }},
           {"waits_for", [](auto& it) { return it.arriving.waits_for; }},
           {"until", [](auto& it) { return it.arriving.until; }, "When it is taken as finished."},
           {"counts", [](auto& it) { return (*it.arriving.run.summary)[analysis::Scope::kAll].counts; }},
           {"failing_tests", [](auto& it) { return it.failing; }}}};
}

}  // namespace

Fields<history::Moment> FieldsOf(Of<history::Moment>) {
  const auto when = [](const history::Moment& it, std::size_t position) {
    return OrNull(position < it.run.stream->runs.size() ? history::WhenOf(*it.run.stream, position) : "");
  };
  return {"Past",
          {{"time", &history::Moment::time},
           {"before", [when](auto& it) { return when(it, it.run.position - 1); }, "The `at` of the run before."},
           {"after", [when](auto& it) { return when(it, it.run.position + 1); }, "The `at` of the run after."}}};
}

Fields<FailureSoFar> FieldsOf(Of<FailureSoFar>) {
  return {"",
          {{"model", [](auto& it) { return *it.model; }},
           {"test", [](auto& it) { return it.test->test; }},
           {"message", [](auto& it) { return it.test->message.Text(); }}}};
}

Fields<ListedTest> FieldsOf(Of<ListedTest>) {
  const auto job_link = [](const ListedTest& it) {
    return OrNull(it.test->mode == GpuMode::kUnknown ? "" : it.view->tests()[it.model].links[it.test->mode]);
  };
  return {
      "FailingTest",
      {{"test", [](auto& it) { return it.test->test; }},
       {"gpu_mode", [](auto& it) { return Named<GpuMode::kMulti>{it.test->mode}; }, "A test is listed for each."},
       {"status", [](auto& it) { return Name(it.test->status); }, "failed or error."},
       {"state", [](auto& it) { return Named<analysis::State::kIntermittent>{it.view->StateOf(it.model, *it.test)}; }},
       {"cause", [](auto& it) { return Name(it.test->cause); }, "As in the label `cause`."},
       {"regression", [](auto& it) { return it.test->regressed; }},
       {"hardware_only", &ListedTest::is_hardware_only, "It does not fail on the other hardware."},
       {"new_test", [](auto& it) { return it.test->new_test; }, "It has failed since it first appeared."},
       {"known_issue",
        [](auto& it) { return it.test->known_issue ? std::optional(it.test->known_issue->link) : std::nullopt; },
        "The link of the known issue that covers it, which may be empty."},
       {"known_issue_reason",
        [](auto& it) { return OrNull(it.test->known_issue ? it.test->known_issue->reason : ""); }},
       {[](auto& it) { return RerunsOf(*it.test); }},
       {"verdict", [](auto& it) { return it.test->verdict; }},
       {"first_bad", [](auto& it) { return *it.test->first_bad; }},
       {"last_good", [](auto& it) { return it.test->last_good; }},
       {"recent", [](auto& it) { return it.test->recent; },
        "A letter for each recent run, oldest first. P did not fail, F failed, M began to fail in a mass failure, "
        "S was skipped or gone, and - had an incomplete job."},
       {"job_link", job_link},
       {"message", [](auto& it) { return it.test->message.Text(); }}}};
}

Fields<analysis::NoLongerFailing> FieldsOf(Of<analysis::NoLongerFailing>) {
  return {"",
          {{"test", &analysis::NoLongerFailing::test},
           {"outcome", [](auto& it) { return Named<analysis::Resolution::kNotRun>{it.resolution}; }}}};
}

Fields<ListedModel> FieldsOf(Of<ListedModel>) {
  return {
      "Model",
      {{"model", [](auto& it) { return it.findings().model; }},
       {"important", [](auto& it) { return it.findings().important; }},
       {"owners", [](auto& it) { return history::OwnersOf(*it.view, it.index); },
        "Of the model and of its failing tests."},
       {[](auto& it) { return TallyOf(it.findings()); }},
       {"duration_seconds", [](auto& it) { return it.findings().seconds; }},
       {"incomplete", [](auto& it) { return IncompleteName{it.view->Completeness(it.index)}; },
        "Why its counts cannot be trusted. Null if its job is complete."},
       {"regressed_tests", [](auto& it) { return it.findings().regressed_tests; }, "The tests in open regressions."},
       {"skip_jump_tests", [](auto& it) { return it.findings().skip_jump_tests; },
        "The tests that have turned into skips."},
       {"failing_tests", &ListedModel::failing, "The model's own route pages through all of them."},
       {"no_longer_failing", &ListedModel::no_longer_failing, "They failed in the run before, and not in this one."}}};
}

Fields<ListedRun> FieldsOf(Of<ListedRun>) {
  const auto arriving = [](const ListedRun& it) {
    const std::vector<history::ArrivingRun>& runs = it.view->stream().arriving;
    return runs.empty() ? std::nullopt : std::optional(Arriving{runs.back(), it.failing_so_far});
  };
  return {
      "Run",
      {{[](auto& it) { return it.view->stream().id; }},
       {"run", [](auto& it) { return it.view->run().id; }, "The run's id."},
       {"time", [](auto& it) { return it.view->run().time; }},
       {"arrived", [](auto& it) { return it.view->run().arrived_at; }, "When its last file landed."},
       {"overdue", &ListedRun::is_overdue, "Whether the next run is overdue."},
       {"info", [](auto& it) { return it.view->summary().info; }, "The labels of tcid_run_info."},
       {"arriving", arriving, "The newest run that is still arriving, if there is one."},
       {"unread_newer", [](auto& it) { return it.view->stream().unread_newer; },
        "Signs of a newer run that cannot be read."},
       {"gaps", [](auto& it) { return GapsOf(it.view->summary()); }, "The shards and files that it is known to lack."},
       {"important",
        [](auto& it) {
          return Totals{*it.view, analysis::Scope::kImportant};
        },
        "Over the important models."},
       {"all",
        [](auto& it) {
          return Totals{*it.view, analysis::Scope::kAll};
        },
        "Over all models."},
       {"models", &ListedRun::models, "By name."}}};
}

Fields<ListedAlert> FieldsOf(Of<ListedAlert>) {
  return {
      "Alert",
      {{"alert", [](auto& it) { return it.alert.name; }},
       {"hardware", [](auto& it) { return it.alert.stream.hardware; }},
       {"suite", [](auto& it) { return OrNull(it.alert.stream.suite); }, "Null for hardware that has never delivered."},
       {"branch", [](auto& it) { return OrNull(it.alert.stream.branch); }, "Null for the default branch."},
       {"model", [](auto& it) { return OrNull(it.alert.model); }, "Null for an alert about a whole run."},
       {[](auto& it) {
         return AlertDetails{it.alert, it.most_tests};
       }}}};
}

Fields<Summary> FieldsOf(Of<Summary>) {
  return {"Summary",
          {{"past", [](auto& it) { return it.selection->past.get(); }, "Null unless `at` was given."},
           {"incidents", &Summary::incidents},
           {"runs", &Summary::runs, "One for each hardware and suite."},
           {"alerts", &Summary::alerts}}};
}

}  // namespace tcid::views
