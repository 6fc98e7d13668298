#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/commands.h"
#include "clients/cli/gzip_buffer.h"
#include "clients/cli/session.h"
#include "clients/client/archive.h"
#include "clients/client/client.h"
#include "core/model/status_macros.h"
#include "core/report/runs_csv.h"

namespace benchwatch::cli {
namespace {

absl::Status ExportCsv(client::Client& server, Console& console,
                       std::ostream& out) {
  ASSIGN_OR_RETURN(const v1::ListRunsResponse list,
                   server.ListRuns({}, client::Client::kAll));
  out << report::RunCsvHeading();
  for (int i = list.runs_size() - 1; i >= 0; --i) {
    if (&out != &std::cout) {
      console.ShowProgress("Exporting",
                           1 - static_cast<double>(i) / list.runs_size());
    }
    ASSIGN_OR_RETURN(const v1::Run run, server.GetRun(list.runs(i).id()));
    out << report::RunCsv(run);
  }
  return out.flush()
             ? absl::OkStatus()
             : absl::DataLossError(absl::StrCat("the CSV cannot be written: ",
                                                std::strerror(errno)));
}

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
    if (arguments.size() > 1)
      return absl::InvalidArgumentError("name at most one file");
    const std::string path = arguments.empty() ? "-" : arguments.front();
    csv_ = session.output() == Output::kCsv ||
           absl::EndsWithIgnoreCase(path, ".csv") ||
           absl::EndsWithIgnoreCase(path, ".csv.gz");
    ASSIGN_OR_RETURN(client::Client server,
                     session.Connect(client::Options().retry_for));
    RETURN_IF_ERROR(path == "-" ? Export(server, session, std::cout)
                                : ExportToFile(server, session, path));
    return kExitOk;
  }

 private:
  absl::Status Export(client::Client& server, Session& session,
                      std::ostream& out) const {
    return csv_ ? ExportCsv(server, session.console(), out)
                : client::ExportArchive(server, out);
  }

  absl::Status ExportCompressed(client::Client& server, Session& session,
                                std::ostream& out) const {
    GzipBuffer gzip(out);
    std::ostream plain(&gzip);
    RETURN_IF_ERROR(Export(server, session, plain));
    return gzip.Finish()
               ? absl::OkStatus()
               : absl::DataLossError(absl::StrCat(
                     "the file cannot be written: ", std::strerror(errno)));
  }

  // A failure leaves an earlier export of that name as it was.
  absl::Status ExportToFile(client::Client& server, Session& session,
                            const std::string& path) const {
    std::error_code error;
    const bool replaceable = !std::filesystem::exists(path, error) ||
                             std::filesystem::is_regular_file(path, error);
    const std::string draft = replaceable ? path + ".part" : path;
    std::ofstream out(draft, std::ios::binary);
    if (!out) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, ": ", std::strerror(errno)));
    }
    session.console().ShowProgress("Exporting");
    absl::Status status = absl::EndsWithIgnoreCase(path, ".gz")
                              ? ExportCompressed(server, session, out)
                              : Export(server, session, out);
    out.close();
    if (!replaceable) return status;
    if (status.ok()) std::filesystem::rename(draft, path, error);
    if (status.ok() && error)
      status = absl::DataLossError(absl::StrCat(path, ": ", error.message()));
    std::filesystem::remove(draft, error);
    if (status.ok()) {
      session.console().Note(absl::StrCat(
          "Wrote the project ", server.options().project, " to ", path, "."));
    }
    return status;
  }

  bool csv_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() {
  return std::make_unique<ExportCommand>();
}

}  // namespace benchwatch::cli
