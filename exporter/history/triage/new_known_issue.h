#pragma once

// What a new known issue is to cover. Each function may throw StoreError.

#include <map>
#include <string>

#include "history/incidents.h"
#include "results/triage.h"

namespace tcid::history {

// These give a record only its failures and the passes that it needs. It has no failures if there is nothing to cover.
// A test is covered with the causes that it fails or flakes with, or else the one that it last failed with.
KnownIssueRecord KnownIssueForTest(const Timeline& timeline, const std::string& id);
// An incident's tests are covered with its cause, and its incomplete jobs on their own hardware.
KnownIssueRecord KnownIssueForIncident(const Timeline& timeline, const Incident& incident);

std::map<StreamId, Time> TimesOfNewestRuns(const Timeline& timeline);

}  // namespace tcid::history
