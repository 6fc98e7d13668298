#include <algorithm>

#include "api/client/client.h"
#include "benchwatch/v1/setup.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"
#include "clients/setup/diagnosis.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

using LinkCheck = v1::Diagnosis::Check;

report::Text DescribeLinkState(LinkCheck::State state) {
  switch (state) {
    case LinkCheck::STATE_OK:
      return {"ok", report::Tone::kGood};
    case LinkCheck::STATE_WARNING:
      return {"warning", report::Tone::kCaution};
    case LinkCheck::STATE_BROKEN:
      return {"broken", report::Tone::kBad};
    default:
      return {"not checked", report::Tone::kFaint};
  }
}

void RenderDiagnosis(const v1::Diagnosis& diagnosis, report::Page& page) {
  report::Table table{.columns = {{}, {}, {.layout = report::Column::kProse}}};
  for (const LinkCheck& check : diagnosis.checks()) {
    table.Add({check.link(), DescribeLinkState(check.state()), check.detail()});
    if (!check.remedy().empty()) {
      table.Add({"", "", {check.remedy(), report::Tone::kStrong}});
    }
  }
  page.AddTable(table);
}

class DoctorCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "doctor",
        .summary = "Find out why a pull request gets no comment",
        .usages = {""},
        .description =
            "Checks each link from this checkout to the comment, and names "
            "the broken one with its remedy. Run it with a job's variables, "
            "best in the job itself. It stores nothing, and exits with 1 if "
            "a link is broken.",
        .examples = {{"In a job, or with its variables", "doctor"},
                     {"Check a project from elsewhere",
                      "doctor --server bench.example.org --project "
                      "acme/engine"}}};
  }

  void AddFlags(Flags& /*flags*/) override {}

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (!arguments.empty()) {
      return absl::InvalidArgumentError("`doctor` takes no arguments");
    }
    ASSIGN_OR_RETURN(client::Client server,
                     session.Connect(absl::ZeroDuration()));
    const v1::Diagnosis diagnosis = setup::Diagnose(server);
    session.Answer(diagnosis, [&](report::Page& page) {
      RenderDiagnosis(diagnosis, page);
    });
    const bool broken =
        std::ranges::count(diagnosis.checks(), LinkCheck::STATE_BROKEN,
                           &LinkCheck::state) > 0;
    return broken ? kExitRegression : kExitOk;
  }
};

}  // namespace

std::unique_ptr<Command> MakeDoctorCommand() {
  return std::make_unique<DoctorCommand>();
}

}  // namespace benchwatch::cli
