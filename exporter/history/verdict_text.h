#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/verdict.h"

// How the verdicts of bisections are shown.
namespace tcid::history {

class RunView;

// "culprit", "machine", "flaky" or "no_culprit".
std::string_view Name(Verdict::Kind kind);

// Such as "culprit: commit 3f9c2ab41d, pull request #123" or "bisection took it for flaky".
std::string Describe(const Verdict& verdict);

// A verdict on one of this run's tests, with the repository that it is about.
Verdict WithRepository(Verdict verdict, const RunView& view);

// Each is empty if the verdict names none. So is an address without a repository.
std::string ShortCommit(const Verdict& verdict);
std::string CommitUrl(const Verdict& verdict);
std::string PullRequestUrl(const Verdict& verdict);

// For an alert: sentences of bounded length on the verdicts of its tests, each with a space before it.
std::string DescribeVerdicts(std::span<const Verdict> verdicts);

}  // namespace tcid::history
