#include <cerrno>
#include <cstring>
#include <iostream>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "api/client/archive.h"
#include "api/client/client.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/gzip_buffer.h"
#include "clients/cli/files/whole_file.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

class ExportCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "export",
            .summary = "Write out a whole project, or its numbers as CSV",
            .usages = {"[FILE]"},
            .description =
                "The archive holds the runs with their samples, the commits, "
                "policy, findings and triage, and no tokens. `benchwatch "
                "import FILE` stores it on another server. Both need admin "
                "rights; CSV needs read rights. A FILE that ends in .gz is "
                "compressed. With no FILE, it goes to standard output.",
            .examples = {{"To move a project", "export demo.jsonl.gz"},
                         {"For a spreadsheet", "export demo.csv"}},
            .other_outputs = {Output::kCsv}};
  }

  void AddFlags(Flags& /*flags*/) override {}

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.size() > 1) {
      return absl::InvalidArgumentError(
          "name at most one file\nSee `benchwatch export --help`.");
    }
    const std::string path = arguments.empty() ? "-" : arguments.front();
    csv_ = session.output() == Output::kCsv ||
           absl::EndsWithIgnoreCase(path, ".csv") ||
           absl::EndsWithIgnoreCase(path, ".csv.gz");
    ASSIGN_OR_RETURN(client::Client server,
                     session.Connect(client::Options().retry_for));
    RETURN_IF_ERROR(path == "-" ? Export(server, std::cout)
                                : ExportToFile(server, session, path));
    return kExitOk;
  }

 private:
  absl::Status Export(client::Client& server, std::ostream& out) const {
    return csv_ ? client::ExportCsv(server, out)
                : client::ExportArchive(server, out);
  }

  absl::Status ExportCompressed(client::Client& server,
                                std::ostream& out) const {
    GzipBuffer gzip(out);
    std::ostream plain(&gzip);
    RETURN_IF_ERROR(Export(server, plain));
    return gzip.Finish()
               ? absl::OkStatus()
               : absl::DataLossError(absl::StrCat(
                     "the file cannot be written: ", std::strerror(errno)));
  }

  // A failure leaves an earlier export of that name as it was.
  absl::Status ExportToFile(client::Client& server, Session& session,
                            const std::string& path) const {
    session.console().ShowProgress("Exporting");
    RETURN_IF_ERROR(WriteWholeFile(path, [&](std::ostream& out) {
      return absl::EndsWithIgnoreCase(path, ".gz")
                 ? ExportCompressed(server, out)
                 : Export(server, out);
    }));
    session.console().Note(absl::StrCat(
        "Wrote the project ", server.options().project, " to ", path, "."));
    return absl::OkStatus();
  }

  bool csv_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() {
  return std::make_unique<ExportCommand>();
}

}  // namespace benchwatch::cli
