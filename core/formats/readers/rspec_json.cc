// RSpec's --format json.
#include <string>

#include "core/formats/readers/rspec.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"

namespace benchwatch::formats {
namespace {

v1::Status RspecStatus(const std::string& status) {
  if (status == "failed") return v1::STATUS_FAILED;
  return status == "pending" ? v1::STATUS_SKIPPED : v1::STATUS_OK;
}

void ReadRspecJson(const Json& root, absl::string_view /*text*/,
                   Collector& out) {
  const Json& summary = root["summary"];
  const bool broken =
      summary.NumberAt("errors_outside_of_examples_count", out).value > 0;
  out.AddTest(RspecTotalName(out), broken ? v1::STATUS_FAILED : v1::STATUS_OK,
              summary.NumberAt("duration", out), kRspecErrorOutside);
  DistinctNames names;
  for (const Json& example : root["examples"].items()) {
    Name name = RspecExampleName(example["file_path"].Text(),
                                 example["full_description"].Text());
    if (name.benchmark.empty()) name.benchmark = example["id"].Text();
    out.AddTest(names.Take(name), RspecStatus(example["status"].Text()),
                example.NumberAt("run_time", out),
                example["exception"]["message"].Text());
  }
}

bool IsRspecJson(const Json& root) {
  return root["examples"].is_array() && root["summary"].is_object();
}

}  // namespace

const JsonFormat kRspecJson = {"rspec-json", IsRspecJson, ReadRspecJson};

}  // namespace benchwatch::formats
