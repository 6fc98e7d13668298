#include "services/http_api/multipart.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::http_api {

std::string BoundaryOf(absl::string_view content_type) {
  static const LazyRE2 kForm = {
      R"re((?i)^multipart/form-data\s*;.*\bboundary="?([^";]{1,70}))re"};
  std::string boundary;
  formats::Holds(content_type, kForm, &boundary);
  return boundary;
}

absl::StatusOr<std::vector<FormFile>> SplitForm(absl::string_view body,
                                                absl::string_view boundary) {
  constexpr size_t kMaxFiles = 1000;
  static const LazyRE2 kFileName = {R"re((?i); *filename="([^"\r]{1,255})")re"};
  static const LazyRE2 kFieldName = {R"re((?i); *name="([^"\r]{1,255})")re"};
  const std::string delimiter = absl::StrCat("\r\n--", boundary);
  std::vector<FormFile> files;
  if (absl::ConsumePrefix(&body, delimiter.substr(2))) {
    for (const absl::string_view part : absl::StrSplit(body, delimiter)) {
      if (absl::StartsWith(part, "--") && !files.empty()) return files;
      if (files.size() == kMaxFiles) {
        return absl::InvalidArgumentError(
            absl::StrCat("the form has more than ", kMaxFiles,
                         " files; send them with the benchwatch client"));
      }
      const std::pair<absl::string_view, absl::string_view> halves =
          absl::StrSplit(part, absl::MaxSplits("\r\n\r\n", 1));
      FormFile file{.name = "a file", .content = halves.second};
      if (!formats::Holds(halves.first, kFileName, &file.name)) {
        formats::Holds(halves.first, kFieldName, &file.name);
      }
      files.push_back(std::move(file));
    }
  }
  return absl::InvalidArgumentError(
      "the body is not a whole multipart form; send each file as with `curl -F "
      "file=@results.json`");
}

}  // namespace benchwatch::http_api
