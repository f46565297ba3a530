#pragma once

#include <mutex>
#include <string>

#include "history/incidents.h"
#include "views/site/request.h"

namespace tcid::web {

// Checks and stores what people change. Each change is on disk when its method returns.
// Thread-safe. Any method may throw StoreError.
class TriageChanges {
 public:
  struct Order {
    const history::Timeline& timeline;  // It must have a store.
    views::Parameters fields;
    WhenAndWho change;
  };

  struct Added {
    std::int64_t number = 0;
    bool is_new = true;  // If not, the same issue was there already, as after a retry or a double click.
  };

  views::OrRefusal<Added> AddKnownIssue(Order order);
  views::OrRefusal<void> RemoveKnownIssue(const std::string& id, const Order& order);
  views::OrRefusal<history::Incident> NoteOnIncident(const std::string& id, Order order);

 private:
  std::mutex mutex_;  // Held from reading the store until writing it, so that the limits hold.
};

}  // namespace tcid::web
