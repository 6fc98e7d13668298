#include "clients/cli/session.h"

#include "absl/strings/str_cat.h"
#include "core/model/json.h"

namespace benchwatch::cli {

void Session::AddFlags(Flags& flags) {
  flags.AddText("--server HOST:PORT", "The server.", &server_);
  flags.AddText("--project NAME", "The project.", &project_);
  flags.AddChoice<Output>("--output FORM", "text (the default) or json.",
                          {{"text", Output::kText}, {"json", Output::kJson}},
                          &output_);
}

void Session::Answer(const google::protobuf::Message& message,
                     absl::FunctionRef<void(report::Page&)> render) {
  if (output_ == Output::kJson) {
    console_.Print(console_.interactive() ? model::ToIndentedJson(message)
                                          : model::ToJson(message));
    console_.Print("\n");
    return;
  }
  report::Page page(console_.terminal());
  render(page);
  console_.Print(page.text());
}

absl::Status WithAdvice(const absl::Status& status, absl::string_view advice) {
  return {status.code(), absl::StrCat(status.message(), "\n", advice)};
}

bool IsServerFailure(const absl::Status& status) {
  return absl::IsUnavailable(status);
}

}  // namespace benchwatch::cli
