// Masks secrets: in a report on its way into the store, and in all that is stored when the patterns are new.

#include "store/redaction.h"

#include <algorithm>
#include <unordered_map>

#include "logging/log.h"
#include "store/facts.h"
#include "store/packing.h"
#include "store/rows.h"
#include "store/store.h"
#include "text/strings.h"

namespace tcid::store {
namespace {

// A record knows where its classname ends, and masking may move that place.
void FitClassname(std::string_view name, std::string_view masked_name, const text::Redactor& redactor, Record& record) {
  std::string classname(record.ClassnameIn(name));
  redactor.Mask(classname);
  const bool fits = masked_name == classname || masked_name.starts_with(classname + "::");
  record.classname_size = fits ? static_cast<std::uint32_t>(classname.size()) : 0;
  record.has_name |= !fits;
}

struct MaskedText {
  std::string before;
  std::string after;
  TextId id{};  // Of `after`.
};
using MaskedTexts = std::unordered_map<TextId, MaskedText>;  // By the id of `before`.

// Rewrites the rows that hold a secret, or the id of a text with one. It lives for one transaction.
class StoredSecrets {
 public:
  StoredSecrets(Database& database, const text::Redactor& redactor, const MaskedTexts& masked)
      : database_(database), redactor_(redactor), masked_(masked), found_(!masked.empty()) {}

  // Returns whether there was any.
  bool Remove() && {
    RemoveTexts();
    RewriteBlobs("reports", "data", "version", [this](std::string_view packed) { return MaskReport(packed); });
    RewriteBlobs("versions", "header", "id", [this](std::string_view packed) {
      ReportHeader header = UnpackHeader(packed);
      for (std::string& note : header.notes) Mask(note);
      return changed_ ? PackHeader(header) : "";
    });
    const auto mask_link = [this](std::string_view packed) {
      const auto stated = std::make_shared<StatedPlace>(*UnpackStated(packed));
      Mask(stated->job_url);
      return changed_ ? PackStated(stated) : "";
    };
    RewriteBlobs("versions", "stated", "id", mask_link);
    RewriteBlobs("files", "stated", "source, path", mask_link);
    for (const char* table : {"files", "refused_uploads"}) MaskMessages(table);
    const auto mask = [this](std::string& text) { Mask(text); };
    RewriteBlobs("known_issue_records", "data", "number", [&](auto packed) { return MaskKnownIssue(packed, mask); });
    RewriteBlobs("incident_notes", "data", "number", [&](auto packed) { return MaskIncidentNote(packed, mask); });
    return found_;
  }

 private:
  void Mask(std::string& text) { changed_ |= redactor_.Mask(text); }

  void Follow(TextId& id) {
    const auto masked = masked_.find(id);
    if (masked == masked_.end()) return;
    id = masked->second.id;
    changed_ = true;
  }

  void RemoveTexts() {
    if (masked_.empty()) return;
    KeepOnlyTexts(database_, [this](TextId id) { return !masked_.contains(id); });
    // Only the streaks that began in expired runs outlive the findings.
    for (const char* column : {"model", "test", "cell"}) {
      for (const std::int64_t id :
           FirstColumnOf(database_.Query(fmt::format("SELECT DISTINCT {} FROM streaks", column)))) {
        const auto masked = masked_.find(static_cast<TextId>(id));
        if (masked == masked_.end()) continue;
        database_.Execute(fmt::format("UPDATE OR REPLACE streaks SET {0} = ? WHERE {0} = ?", column),
                          NumberOf(masked->second.id), id);
      }
    }
  }

  std::string MaskReport(std::string_view packed) {
    Report report = UnpackReport(packed);
    ForEachTextBesideRecords(report, [this](std::string& text) { Mask(text); });
    for (Record& record : report.records) {
      if (const auto name = masked_.find(record.name); name != masked_.end()) {
        FitClassname(name->second.before, name->second.after, redactor_, record);
      }
      for (TextId* id : {&record.name, &record.file, &record.message}) Follow(*id);
    }
    for (Job& job : report.jobs) {
      for (Skip& skip : job.skips) Follow(skip.reason);
    }
    return changed_ ? PackReport(report) : "";
  }

  // `rewrite` returns the new blob if it has set `changed_`. `key` lists the columns of the primary key.
  template <typename Rewrite>
  void RewriteBlobs(std::string_view table, std::string_view column, std::string_view key, const Rewrite& rewrite) {
    const bool has_two_keys = text::Contains(key, ",");
    const std::string update =
        fmt::format("UPDATE {} SET {} = ? WHERE ({}) = ({})", table, column, key, has_two_keys ? "?, ?" : "?");
    for (Statement row =
             database_.Query(fmt::format("SELECT {1}, {2} FROM {0} WHERE length({1}) > 0", table, column, key));
         row.Next();) {
      changed_ = false;
      const std::string blob = rewrite(row.Bytes(0));
      if (!changed_) continue;
      found_ = true;
      has_two_keys ? database_.Execute(update, Blob{blob}, row.Text(1), row.Text(2))
                   : database_.Execute(update, Blob{blob}, row.Integer(1));
    }
  }

  void MaskMessages(std::string_view table) {
    std::vector<std::string> messages;
    for (Statement row = database_.Query(fmt::format("SELECT DISTINCT message FROM {}", table)); row.Next();)
      messages.push_back(row.Text(0));
    for (const std::string& message : messages) {
      std::string masked = message;
      if (!redactor_.Mask(masked)) continue;
      database_.Execute(fmt::format("UPDATE {} SET message = ? WHERE message = ?", table), masked, message);
      found_ = true;
    }
  }

  Database& database_;
  const text::Redactor& redactor_;
  const MaskedTexts& masked_;
  bool found_;
  bool changed_ = false;  // The present row.
};

}  // namespace

void MaskSecrets(const text::Redactor& redactor, Report& report) {
  ForEachTextBesideRecords(report, [&redactor](std::string& text) { redactor.Mask(text); });
  if (!redactor.MayMaskAny(report.texts.end_to_end())) return;
  TextList masked;
  masked.Reserve(report.texts.bytes());
  for (std::size_t index = 0; index < report.texts.size(); ++index) {
    std::string text(report.texts[index]);
    redactor.Mask(text);
    masked.Add(text);
  }
  const TextList before = std::exchange(report.texts, std::move(masked));
  for (Record& record : report.records) {
    const std::string_view name = record.name == TextId::kEmpty ? "" : before[NumberOf(record.name) - 1];
    if (name != report.Text(record.name)) FitClassname(name, report.Text(record.name), redactor, record);
  }
}

bool Store::Redact(const text::Redactor& redactor) {
  const std::unique_lock alone(texts_in_use_, std::try_to_lock);
  if (!alone) return false;
  std::set<std::uint64_t> applied;
  bool is_empty = false;
  Read([&](Database& database) {
    for (const std::int64_t hash : FirstColumnOf(database.Query("SELECT pattern FROM redactions")))
      applied.insert(Unsigned(hash));
    is_empty = !database.Query("SELECT 1 FROM files UNION ALL SELECT 1 FROM texts").Next();
  });
  const std::set<std::uint64_t> wanted = redactor.Fingerprints();
  const bool has_new_patterns = !is_empty && !std::ranges::includes(applied, wanted);
  if (has_new_patterns) MaskStoredSecrets(redactor);
  redactor_ = redactor;
  // Earlier deletions leave copies too. Unless they are gone, all of this is done again at the next start.
  if (applied == wanted || is_read_only_ || (has_new_patterns && !EraseDeletedData())) return true;
  Transact([&] {
    database_.Execute("DELETE FROM redactions");
    for (const std::uint64_t hash : wanted) database_.Execute("INSERT INTO redactions VALUES (?)", Signed(hash));
  });
  return true;
}

void Store::MaskStoredSecrets(const text::Redactor& redactor) {
  if (!is_read_only_) Transact([] {});  // Saves every page.
  MaskedTexts masked;
  const text::Texts::Stored stored = StoredTexts();
  for (const text::Texts::Kind kind : {text::Texts::Kind::kName, text::Texts::Kind::kMessage}) {
    for (const std::uint32_t page : stored.newest_first(kind)) {
      const TextList texts = stored.load(page);
      if (!redactor.MayMaskAny(texts.end_to_end())) continue;
      for (std::size_t index = 0; index < texts.size(); ++index) {
        std::string text(texts[index]);
        if (redactor.Mask(text))
          masked[text::Texts::IdOf(page, index)] = {std::string(texts[index]), text, texts_->Add(kind, text)};
      }
    }
  }
  bool found = false;
  WriteRuns([&](RunWriter& writer) {
    database_.ExecuteScript("PRAGMA secure_delete = ON");
    found = StoredSecrets(database_, redactor, masked).Remove();
    if (!found) return;
    // They quote names and messages. Without an origin, they are all worked out again.
    writer.DropAllFindingsAndOutlines();
    writer.SetOrigin({});
  });
  texts_->Reload();
  ++source_writes_;
  ++triage_writes_;
  if (found && !is_read_only_) logging::Info("masked the secrets that the store held");
}

bool Store::EraseDeletedData() {
  const std::scoped_lock lock(mutex_);
  try {
    database_.Compact();
    return true;
  } catch (const AccessError& error) {
    logging::Warn("the store's files may still hold secrets that were masked, until the next start: {}", error.what());
    return false;
  }
}

}  // namespace tcid::store
