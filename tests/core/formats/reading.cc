#include "tests/core/formats/reading.h"

#include <zlib.h>

#include <sstream>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "tests/support/profiles.h"

namespace benchwatch::formats {
namespace {

std::string Digits(double value) { return absl::StrFormat("%.10g", value); }

std::string DescribeTrial(const v1::Trial& trial) {
  std::vector<std::string> parts;
  if (trial.status() != v1::STATUS_OK)
    parts = {v1::Status_Name(trial.status())};
  for (const double sample : trial.samples()) parts.push_back(Digits(sample));
  if (trial.has_seed()) parts.push_back(absl::StrCat("seed=", trial.seed()));
  if (trial.has_exit_code()) {
    parts.push_back(absl::StrCat("exit=", trial.exit_code()));
  }
  if (trial.signal() > 0)
    parts.push_back(absl::StrCat("signal=", trial.signal()));
  if (trial.has_limit()) {
    parts.push_back(absl::StrCat("limit=", trial.limit().seconds()));
  }
  if (!trial.output().empty()) parts.push_back("'" + trial.output() + "'");
  return absl::StrCat(" [", absl::StrJoin(parts, " "), "]");
}

std::string DescribeMeasurement(const v1::Measurement& measurement) {
  constexpr const char* kDirections[] = {"", " lower", " higher"};
  std::string text =
      absl::StrCat("  ", measurement.suite(), " | ", measurement.benchmark(),
                   " | ", model::FormatParameters(measurement.parameters()),
                   " | ", measurement.metric(), " | ", measurement.unit(),
                   kDirections[measurement.direction()],
                   measurement.auxiliary() ? " auxiliary" : "", " |");
  if (measurement.trials().empty()) text += " " + Digits(measurement.value());
  for (const v1::Trial& trial : measurement.trials())
    text += DescribeTrial(trial);
  return text + "\n";
}

std::string DescribeRun(const v1::Run& run) {
  std::string text = "run";
  if (!run.branch().empty()) absl::StrAppend(&text, " on ", run.branch());
  for (const v1::Commit& commit : run.ancestry()) {
    absl::StrAppend(&text, " of ", commit.revision());
    if (commit.has_time()) {
      text += absl::FormatTime(" at %Y-%m-%dT%H:%M:%E*SZ",
                               model::FromProto(commit.time()),
                               absl::UTCTimeZone());
    }
    for (const std::string& parent : commit.parents())
      text += " after " + parent;
  }
  text += "\n";
  for (const v1::Measurement& measurement : run.measurements()) {
    text += DescribeMeasurement(measurement);
  }
  for (const v1::Profile& profile : run.profiles()) {
    absl::StrAppend(&text, "  profile in ", profile.unit(), ", period ",
                    Digits(profile.period()), "\n");
    for (const auto& [stack, cost] : test::StacksOf(profile)) {
      absl::StrAppend(&text, "    ", stack, " ", Digits(cost), "\n");
    }
  }
  return text;
}

}  // namespace

absl::StatusOr<v1::Results> ReadBytes(const std::string& bytes,
                                      const ReadOptions& options) {
  std::istringstream input(bytes);
  return ReadResults(input, "f", options);
}

std::string Describe(const std::string& bytes, ReadOptions options) {
  options.takes_profiles = true;
  const absl::StatusOr<v1::Results> results = ReadBytes(bytes, options);
  if (!results.ok()) return absl::StrCat("error: ", results.status().message());
  std::string text = absl::StrCat("format ", results->format(), "\n");
  for (const std::string& warning : results->warnings()) {
    absl::StrAppend(&text, "warning ", warning, "\n");
  }
  for (const v1::Run& run : results->runs()) text += DescribeRun(run);
  return text;
}

std::string Values(const std::string& bytes, const ReadOptions& options) {
  const absl::StatusOr<v1::Results> results = ReadBytes(bytes, options);
  if (!results.ok()) return absl::StrCat("error: ", results.status().message());
  std::vector<std::string> values;
  for (const v1::Run& run : results->runs()) {
    for (const v1::Measurement& measurement : run.measurements()) {
      values.push_back(absl::StrCat(
          model::BenchmarkName(measurement), "=", Digits(measurement.value()),
          measurement.unit().empty() ? "" : " ", measurement.unit()));
    }
  }
  return absl::StrJoin(values, "; ");
}

std::string Gzip(const std::string& bytes) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8,
               Z_DEFAULT_STRATEGY);
  std::string zipped(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(zipped.data());
  stream.avail_out = zipped.size();
  deflate(&stream, Z_FINISH);
  zipped.resize(stream.total_out);
  deflateEnd(&stream);
  return zipped;
}

std::string Repeat(const std::string& text, size_t times) {
  std::string repeated;
  for (size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

}  // namespace benchwatch::formats
