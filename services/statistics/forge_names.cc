#include "services/statistics/forge_names.h"

#include "absl/strings/str_cat.h"
#include "benchwatch/v1/alerting.pb.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::statistics {
namespace {

absl::StatusOr<bool> IsKnownRevision(runtime::Runtime& runtime,
                                     const std::string& project,
                                     const std::string& name) {
  bool known = false;
  RETURN_IF_ERROR(runtime::ReadStore(
      runtime.database, project, [&](storage::PostgresStore& store) {
        known = !absl::IsNotFound(store.index().Resolve(name).status());
        return absl::OkStatus();
      }));
  return known;
}

absl::StatusOr<v1::ResolveRevisionResponse> AskForge(runtime::Runtime& runtime,
                                                     const std::string& project,
                                                     const std::string& name) {
  ASSIGN_OR_RETURN(client::Client api, runtime.ServiceClient(project, {}));
  v1::ResolveRevisionRequest request;
  request.set_name(name);
  return api.Call<v1::ResolveRevisionResponse>(request, absl::Seconds(25));
}

}  // namespace

absl::Status AskWithForgeNames(runtime::Runtime& runtime,
                               const std::string& project,
                               std::initializer_list<std::string*> names,
                               absl::FunctionRef<absl::Status()> ask) {
  absl::Status as_named = ask();
  if (!absl::IsNotFound(as_named)) return as_named;
  bool replaced = false;
  for (std::string* name : names) {
    if (name == nullptr || name->empty()) continue;
    ASSIGN_OR_RETURN(bool known, IsKnownRevision(runtime, project, *name));
    if (known) continue;
    const auto resolved = AskForge(runtime, project, *name);
    // A reader learns neither the forge's error, nor of commits without runs.
    if (!resolved.ok()) {
      return absl::NotFoundError(absl::StrCat(
          "no run names ", model::Quote(*name),
          ", and the forge cannot be asked now; give its commit's hash"));
    }
    if (resolved->commit().empty()) break;
    ASSIGN_OR_RETURN(known,
                     IsKnownRevision(runtime, project, resolved->commit()));
    if (!known) break;
    *name = resolved->commit();
    replaced = true;
  }
  return replaced ? ask() : as_named;
}

}  // namespace benchwatch::statistics
