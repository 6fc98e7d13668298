// Runs the gate on cases for fit_gate.py, so that the features that it fits
// are computed by the code that ships.
//
// Usage: gate_cases describe < CASES     each row's evidence
//        gate_cases judge [MODEL] < CASES   each row's conclusion
//
// All files hold native floats; cases.py writes the cases. A case's rows are
// its series and then its group, whose row is NaN if it has none.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/stats/gate/evidence.h"
#include "core/stats/gate/gate.h"
#include "core/stats/gate/limit_model.h"
#include "core/stats/gate/settings.h"

namespace benchwatch::stats {
namespace {

constexpr float kNoRow = std::numeric_limits<float>::quiet_NaN();

std::vector<float> ReadFloats(size_t count) {
  std::vector<float> values(count);
  values.resize(std::fread(values.data(), sizeof(float), count, stdin));
  return values;
}

struct Case {
  std::vector<GateSeries> all_series;
  double share = 1;
};

// Nothing at the end of the input.
std::optional<Case> ReadCase() {
  const std::vector<float> header = ReadFloats(4);
  if (header.size() < 4) return std::nullopt;
  const auto count = static_cast<size_t>(header[0]);
  const auto past = static_cast<int>(header[1]);
  const auto runs = past + static_cast<int>(header[2]);
  const size_t size = (count + 2) * runs + count;
  const std::vector<float> body = ReadFloats(size);
  if (body.size() < size) return std::nullopt;
  const float* commits = body.data();
  const float* machines = commits + runs;
  const float* ticks = machines + runs;
  const float* values = ticks + count;

  Case read{.share = header[3]};
  for (size_t i = 0; i < count; ++i, values += runs) {
    GateSeries& series = read.all_series.emplace_back(GateSeries{
        .group = 0, .prior_noise = kGate.run_noise, .tick = ticks[i]});
    series.past.reserve(past);
    for (int run = 0; run < runs; ++run) {
      if (std::isnan(values[run])) continue;
      (run < past ? series.past : series.head)
          .push_back({run < past ? run : run - past,
                      static_cast<int>(commits[run]),
                      static_cast<int>(machines[run]), values[run]});
    }
  }
  return read;
}

// The noise, the change, the summaries, the offsets and the model's inputs.
void AppendEvidence(const std::optional<Evidence>& evidence,
                    std::vector<float>& out) {
  if (!evidence) {
    out.insert(out.end(),
               2 + size_t{kSummaryCount} + kOffsetCount + kFeatureCount,
               kNoRow);
    return;
  }
  const double base = evidence->BaseMovedAlone(GateOptions().min_change)
                          ? std::max(evidence->newest, 0.0)
                          : 0;
  out.push_back(static_cast<float>(evidence->noise));
  out.push_back(static_cast<float>(evidence->change - base));
  for (const double summary : evidence->summaries) {
    out.push_back(
        static_cast<float>(summary - std::max(evidence->base_move, 0.0)));
  }
  const Features& features = evidence->features;
  out.insert(out.end(), features.begin(), features.begin() + kOffsetCount);
  const Features inputs = ModelInputs(features);
  out.insert(out.end(), inputs.begin(), inputs.end());
}

std::vector<float> Describe(const Case& given) {
  const SuiteEvidence suite =
      GatherEvidence(given.all_series, GateOptions().min_change);
  std::vector<float> out;
  for (const Evidence& evidence : suite.all_series)
    AppendEvidence(evidence, out);
  AppendEvidence(suite.groups.front(), out);
  return out;
}

std::vector<float> Judge(const Case& given, const LimitModel& model) {
  const GateResult result = JudgeAgainstPast(
      given.all_series, {.share = given.share, .model = &model});
  std::vector<float> out;
  out.reserve(result.all_series.size() + 1);
  for (const TestResult& series : result.all_series) {
    out.push_back(static_cast<float>(series.conclusion));
  }
  const std::optional<TestResult>& group = result.groups.front();
  out.push_back(group ? static_cast<float>(group->conclusion) : kNoRow);
  return out;
}

int Run(const std::vector<std::string>& words) {
  const bool judge = !words.empty() && words[0] == "judge";
  LimitModel model = kFittedModel;
  if (judge && words.size() > 1) {
    std::ifstream file(words[1], std::ios::binary);
    file.read(reinterpret_cast<char*>(&model), sizeof model);
    if (!file || file.peek() != EOF) {
      (void)std::fputs("The model's size is not that of LimitModel.\n", stderr);
      return 2;
    }
  }
  while (const std::optional<Case> given = ReadCase()) {
    const std::vector<float> out =
        judge ? Judge(*given, model) : Describe(*given);
    if (std::fwrite(out.data(), sizeof(float), out.size(), stdout) < out.size())
      return 2;
  }
  return 0;
}

}  // namespace
}  // namespace benchwatch::stats

int main(int argc, char** argv) {
  return benchwatch::stats::Run({argv + 1, argv + argc});
}
