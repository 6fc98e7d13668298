#include "core/formats/stray_bytes.h"

#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

// The first of the names that place the run's results that has a stray byte.
std::optional<std::string> FindDamagedName(const v1::Run& run) {
  constexpr absl::string_view kReplacement = "\uFFFD";
  for (const std::string* name :
       {&run.commit(), &run.branch(), &run.environment(), &run.job()}) {
    if (absl::StrContains(*name, kReplacement)) return *name;
  }
  for (const v1::Measurement& measurement : run.measurements()) {
    for (const std::string& name : {model::BenchmarkName(measurement),
                                    measurement.metric(), measurement.unit()}) {
      if (absl::StrContains(name, kReplacement)) return name;
    }
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<v1::Results> ReportStrayBytes(absl::string_view where,
                                             absl::StatusOr<v1::Results> read) {
  if (!read.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        where,
        "; save the file as UTF-8, or unpack it if it is an archive\nRead as "
        "it is: ",
        read.status().message()));
  }
  for (const v1::Run& run : read->runs()) {
    if (const std::optional<std::string> name = FindDamagedName(run)) {
      return absl::InvalidArgumentError(
          absl::StrCat(where, ", so the name ", model::Quote(*name),
                       " cannot be read; save the file as UTF-8"));
    }
  }
  read->add_warnings(
      absl::StrCat(where, "; if a result is missing, save the file as UTF-8"));
  return read;
}

}  // namespace benchwatch::formats
