// The two calls that differ between libpqxx 6.4 and 7.5 or later.
#ifndef STORAGE_DATABASE_PQXX_VERSIONS_H_
#define STORAGE_DATABASE_PQXX_VERSIONS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <pqxx/pqxx>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "storage/database/values.h"

namespace benchwatch::storage {

#if PQXX_VERSION_MAJOR >= 7

inline pqxx::result ExecuteWithParameters(pqxx::transaction_base& work,
                                          const std::string& sql,
                                          absl::Span<const Value> values) {
  pqxx::params parameters;
  for (const Value& value : values) {
    if (!value.text()) {
      parameters.append();
    } else if (value.is_binary()) {
      parameters.append(pqxx::binary_cast(*value.text()));
    } else {
      parameters.append(pqxx::zview(*value.text()));
    }
  }
#if PQXX_VERSION_MAJOR == 7 && PQXX_VERSION_MINOR < 10
  return work.exec_params(sql, parameters);
#else
  return work.exec(sql, parameters);
#endif
}

// A null pointer is NULL.
class CopyStream {
 public:
  CopyStream(pqxx::transaction_base& work, const std::string& target)
      : stream_(pqxx::stream_to::raw_table(work, target)) {}
  void Write(const std::vector<const char*>& row) { stream_.write_row(row); }
  void Complete() { stream_.complete(); }

 private:
  pqxx::stream_to stream_;
};

#else

inline pqxx::result ExecuteWithParameters(pqxx::transaction_base& work,
                                          const std::string& sql,
                                          absl::Span<const Value> values) {
  // Its successor cannot mix text and bytes in a list of any length.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  auto call = work.parameterized(sql);
#pragma GCC diagnostic pop
  for (const Value& value : values) {
    if (!value.text()) {
      call();
    } else if (value.is_binary()) {
      call(pqxx::binarystring(*value.text()));
    } else {
      call(*value.text());
    }
  }
  return call.exec();
}

class CopyStream {
 public:
  CopyStream(pqxx::transaction_base& work, const std::string& target)
      : stream_(work, target) {}

  // This version takes only rows whose width is known when compiling.
  template <size_t kWidth = 12>
  void Write(const std::vector<const char*>& row) {
    if constexpr (kWidth > 1) {
      if (row.size() < kWidth) return Write<kWidth - 1>(row);
    }
    if (row.size() != kWidth) throw pqxx::usage_error("too many columns");
    std::array<const char*, kWidth> fields{};
    std::ranges::copy(row, fields.begin());
    stream_ << fields;
  }
  void Complete() { stream_.complete(); }

 private:
  pqxx::stream_to stream_;
};

#endif

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_PQXX_VERSIONS_H_
