#include "clients/cli/archive_import.h"

#include <fstream>

#include "absl/strings/str_cat.h"
#include "clients/client/archive.h"
#include "core/model/status_macros.h"
#include "core/report/numbers.h"

namespace benchwatch::cli {

absl::StatusOr<ExitStatus> ImportArchiveFile(const std::string& path,
                                             Session& session) {
  ASSIGN_OR_RETURN(client::Client server, session.Connect());
  std::ifstream in(path, std::ios::binary);
  session.console().ShowProgress("Importing");
  ASSIGN_OR_RETURN(const auto stored, client::ImportArchive(server, in));
  session.Answer(stored, [&](report::Page& page) {
    page.AddParagraph(absl::StrCat(
        "Imported ", report::FormatCount(stored.run_count(), "run"), ", ",
        report::FormatCount(stored.incident_count(), "incident"), " and ",
        report::FormatCount(stored.triage_count(), "decision"),
        " into project ", server.options().project, "."));
  });
  return kExitOk;
}

}  // namespace benchwatch::cli
