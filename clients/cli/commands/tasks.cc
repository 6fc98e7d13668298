#include <optional>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "benchwatch/v1/alerting.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/report/numbers.h"

namespace benchwatch::cli {
namespace {

report::Text DescribeTaskState(const v1::Task& task) {
  if (task.parked()) return {"parked", report::Tone::kBad};
  if (task.has_resume_time()) {
    return {"paused until " + report::FormatTime(task.resume_time()),
            report::Tone::kCaution};
  }
  return {task.last_error().empty() ? "waiting" : "retrying",
          report::Tone::kCaution};
}

void RenderTasks(const v1::ListTasksResponse& list, report::Page& page) {
  using report::Column;
  using report::Tone;
  if (list.tasks().empty()) {
    page.AddParagraph("No tasks: all analysis and delivery is done.");
    return;
  }
  report::Table table{
      .columns = {{"task", Column::kRight},
                  {"state"},
                  {"topic"},
                  {"subject", Column::kName},
                  {"queued (UTC)", Column::kLeft, /*optional=*/true},
                  {"tries", Column::kRight},
                  {.layout = Column::kAside}}};
  for (const v1::Task& task : list.tasks()) {
    table.Add({absl::StrCat(task.id()),
               DescribeTaskState(task),
               task.topic(),
               task.subject(),
               report::FormatTime(task.create_time()),
               absl::StrCat(task.attempts()),
               {task.last_error(), Tone::kFaint}});
  }
  page.AddTable(table);
  page.AddParagraph({"`benchwatch tasks retry [ID]` tries them again at once.",
                     Tone::kFaint});
}

class TasksCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "tasks",
            .summary = "List or retry the server's unfinished work",
            .usages = {"[list]", "retry [ID]"},
            .description =
                "Analysis and alerts are queued as tasks. One that is refused "
                "or keeps "
                "failing is parked until you retry it. A retry does not cut "
                "short a pause that a rate limit asked for.",
            .examples = {
                {"See why an alert has not arrived", "tasks"},
                {"Try all again, once the webhook is back", "tasks retry"}}};
  }

  void AddFlags(Flags& /*flags*/) override {}

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    if (arguments.empty() || arguments == Arguments{"list"}) {
      ASSIGN_OR_RETURN(const v1::ListTasksResponse list,
                       server.List(v1::ListTasksRequest(),
                                   &v1::ListTasksResponse::tasks_size));
      session.Answer(list,
                     [&](report::Page& page) { RenderTasks(list, page); });
      return kExitOk;
    }
    const std::optional<int64_t> id =
        arguments.size() == 2 ? ParseId(arguments[1]) : std::nullopt;
    if (arguments[0] != "retry" || (arguments.size() > 1 && !id)) {
      return absl::InvalidArgumentError(
          "expected `tasks`, `tasks retry` or `tasks retry ID`");
    }
    v1::RetryTasksRequest request;
    request.set_task_id(id.value_or(0));
    ASSIGN_OR_RETURN(const auto retried,
                     server.Call<v1::RetryTasksResponse>(request));
    session.Answer(retried, [&](report::Page& page) {
      page.AddParagraph(absl::StrCat(
          "Due again: ", report::FormatCount(retried.task_count(), "task"),
          "."));
    });
    return kExitOk;
  }
};

}  // namespace

std::unique_ptr<Command> MakeTasksCommand() {
  return std::make_unique<TasksCommand>();
}

}  // namespace benchwatch::cli
