#include "core/formats/readers/named_commit.h"

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/formats/syntax/dates.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"

namespace benchwatch::formats {

bool NoteCommit(absl::string_view revision, absl::string_view time,
                Collector& out) {
  const absl::StatusOr<absl::Time> parsed = DateStyle().Parse(time);
  if (revision.empty() || (out.options().in_history && !parsed.ok())) {
    return false;
  }
  const std::string id = model::ToStorableText(revision, model::kMaxNameBytes);
  // Reports of several commits may have been joined into one input.
  const std::string& earlier = out.CurrentRun().commit();
  if (earlier == id) return true;
  v1::Run& run = earlier.empty() ? out.CurrentRun() : out.StartRun();
  run.set_commit(id);
  v1::Commit& commit = *run.add_ancestry();
  commit.set_revision(id);
  if (parsed.ok()) *commit.mutable_time() = model::ToProto(*parsed);
  return true;
}

}  // namespace benchwatch::formats
