#include <fmt/core.h>

#include <algorithm>

#include "cli/client/remote_bisections.h"
#include "cli/commands.h"
#include "logging/log.h"
#include "runners/bisection.h"
#include "text/commits.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::cli {
namespace {

using history::WantedBisection;

// Fault::kMissing means that the clone is to blame, and any other fault that the runs are.
Result<runners::Bisection> PlanBisection(const WantedBisection& wanted, const RerunOptions& settings,
                                         runners::Checkout& checkout) {
  if (wanted.test.name.empty()) return Fail(Fault::kMalformed, "it names no single test that could be run");
  for (const std::string& commit : {wanted.good_commit, wanted.bad_commit}) {
    if (commit.empty()) return Fail(Fault::kMalformed, "its runs name no commit; give upload --commit");
    if (!text::IsCommitHash(commit))
      return Fail(Fault::kMalformed, fmt::format(R"("{}" is no commit hash)", text::Abridge(commit, 100)));
  }
  const std::optional<std::string> good = checkout.Find(wanted.good_commit);
  const std::optional<std::string> bad = checkout.Find(wanted.bad_commit);
  if (good && bad && checkout.IsAncestor(*good, *bad)) {
    const auto company = wanted.passes_alone ? runners::Company::kWithSuite : runners::Company::kAlone;
    return runners::Bisection{wanted.test, company, *good, *bad, settings.times, settings.build};
  }
  if (checkout.IsShallow()) {
    return Fail(Fault::kMissing, fmt::format("this clone is shallow, and lacks commits from {} to {}; run git fetch "
                                             "--unshallow, or give actions/checkout fetch-depth: 0",
                                             wanted.good_commit, wanted.bad_commit));
  }
  if (good && bad) return Fail(Fault::kMalformed, fmt::format("{} is no ancestor of {}", *good, *bad));
  return Fail(Fault::kMalformed,
              fmt::format("this clone has no commit {}", good ? wanted.bad_commit : wanted.good_commit));
}

class BisectJob {
 public:
  BisectJob(const Options& options, std::vector<std::shared_ptr<DaemonClient>> clients)
      : options_(options), clients_(std::move(clients)) {}

  ExitCode Run() && {
    if (const Result<void> usable = InCheckout([](auto&, auto&) { return Result<void>(); }); !usable)
      return Refuse(usable.error().message);
    auto all = AskForBisections(*clients_.front(), options_);
    for (std::size_t next = 1; !all && next < clients_.size(); ++next) {
      logging::Warn("{}", all.error().message);
      all = AskForBisections(*clients_[next], options_);
    }
    if (!all) return Refuse(all.error().message);
    if (all->empty()) Print("No open regression needs a bisection.\n");
    for (const WantedBisection& wanted : *all) {
      if (signal_ != 0) break;
      if (const Result<void> done = Settle(wanted); !done) return Refuse(done.error().message);
    }
    return signal_ == 0 ? code_ : EndedBy(signal_);
  }

 private:
  // Signals are held only in here, so that one which comes during a request ends the process at once.
  template <typename Work>
  Result<void> InCheckout(const Work& work) {
    runners::Children children(deadline_);
    runners::Checkout checkout(children);
    const Result<void> done = checkout.Open().and_then([&] { return work(checkout, children); });
    const Result<void> restored = checkout.Restore();
    children.MustStop();
    signal_ = children.signal();
    return restored ? done : restored;
  }

  // An error ends the command.
  Result<void> Settle(const WantedBisection& wanted) {
    runners::BisectionResult result{.words = "not bisected: the time limit was reached"};
    Result<void> done = InCheckout([&](runners::Checkout& checkout, runners::Children& children) -> Result<void> {
      if (children.MustStop()) return {};
      const auto bisection = PlanBisection(wanted, options_.rerun, checkout);
      if (!bisection) {
        result.words = "not bisected: " + bisection.error().message;
        if (bisection.error().fault == Fault::kMissing) code_ = Refuse(bisection.error().message);
        return {};
      }
      logging::Info("bisecting {}", wanted.id);
      const runners::TestCommand command(*options_.rerun.runner, options_.rerun.command);
      return runners::Bisect(*bisection, command, checkout, children).map([&result](auto found) {
        result = std::move(found);
      });
    });
    if (!done || signal_ != 0) return done;
    Print(fmt::format("Incident {}: {}\n  {}\n", text::Printable(wanted.incident), text::Printable(wanted.id),
                      text::Printable(result.words)));
    std::fflush(stdout);
    if (result.verdict) Deliver(wanted, *result.verdict);
    return {};
  }

  void Deliver(const WantedBisection& wanted, const Verdict& verdict) {
    for (const auto& client : clients_) {
      const Result<void> stored = UploadVerdict(*client, wanted, verdict, options_);
      if (stored) continue;
      logging::Error("{}", stored.error().message);
      code_ = std::max(code_, kDropRejected);
    }
  }

  const Options& options_;
  const std::vector<std::shared_ptr<DaemonClient>> clients_;
  const runners::Clock::time_point deadline_ = runners::Clock::now() + options_.rerun.time_limit;
  int signal_ = 0;
  ExitCode code_ = kSuccess;
};

}  // namespace

ExitCode Bisect(const Options& options) {
  auto clients = DaemonClient::OpenEach(options.client);
  if (!clients) return Refuse(clients.error().message);
  if (!std::ranges::all_of(*clients, &DaemonClient::has_token))
    return Refuse("no token: set TCID_TOKEN, or give --token-file");
  return BisectJob(options, std::move(*clients)).Run();
}

}  // namespace tcid::cli
