#include "storage/database.h"

#include <exception>
#include <pqxx/pqxx>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/model/text.h"

#if PQXX_VERSION_MAJOR < 7
#include <pqxx/tablewriter>
#endif

namespace benchwatch::storage {

struct Rows::Result {
  pqxx::result rows;
};

struct Transaction::Work {
  pqxx::work transaction;
};

namespace {

const char* TextOrNull(const Value& value) {
  return value.text() ? value.text()->c_str() : nullptr;
}

std::vector<const char*> TextsOrNulls(absl::Span<const Value> values) {
  std::vector<const char*> texts;
  for (const Value& value : values) texts.push_back(TextOrNull(value));
  return texts;
}

// What differs between libpqxx's versions. Each deprecates the other's way.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#if PQXX_VERSION_MAJOR < 7

void Prepare(pqxx::connection& connection) {
  // A silent reconnection would run the rest of a transaction outside it.
  connection.inhibit_reactivation(true);
}

pqxx::result ExecuteWith(pqxx::work& work, const std::string& sql,
                         const std::vector<const char*>& texts) {
  return work.exec_params(sql, pqxx::prepare::make_dynamic_params(texts));
}

void CopyRows(pqxx::work& work, const std::string& table,
              const std::vector<std::string>& columns,
              absl::FunctionRef<void(Transaction::RowWriter)> produce) {
  const auto append = [](std::string* line, const Value& value) {
    if (!value.text()) {
      line->append("\\N");
      return;
    }
    line->append(absl::StrReplaceAll(
        *value.text(),
        {{"\\", "\\\\"}, {"\t", "\\t"}, {"\n", "\\n"}, {"\r", "\\r"}}));
  };
  pqxx::tablewriter writer(work, table, columns.begin(), columns.end());
  produce([&](absl::Span<const Value> row) {
    writer.write_raw_line(absl::StrJoin(row, "\t", append));
  });
  writer.complete();
}

#else

void Prepare(pqxx::connection&) {}

pqxx::result ExecuteWith(pqxx::work& work, const std::string& sql,
                         const std::vector<const char*>& texts) {
  pqxx::params parameters;
  for (const char* text : texts) {
    text == nullptr ? parameters.append()
                    : parameters.append(pqxx::zview(text));
  }
  return work.exec_params(sql, parameters);
}

void CopyRows(pqxx::work& work, const std::string& table,
              const std::vector<std::string>& columns,
              absl::FunctionRef<void(Transaction::RowWriter)> produce) {
  auto writer =
      pqxx::stream_to::raw_table(work, table, absl::StrJoin(columns, ","));
  produce([&](absl::Span<const Value> row) {
    writer.write_row(TextsOrNulls(row));
  });
  writer.complete();
}

#endif

}  // namespace

struct Database::Connection {
  explicit Connection(const std::string& url) : link(url), quiet(link) {
    Prepare(link);
  }

  pqxx::connection link;
  // Keeps PostgreSQL's notices out of the structured log.
  pqxx::quiet_errorhandler quiet;
};
#pragma GCC diagnostic pop

namespace {

absl::StatusCode CodeOfSqlState(absl::string_view state) {
  if (state == "40001" || state == "40P01") return absl::StatusCode::kAborted;
  if (state == "57014") return absl::StatusCode::kDeadlineExceeded;
  if (absl::StartsWith(state, "53")) {
    return absl::StatusCode::kResourceExhausted;
  }
  const bool lost = state.empty() || absl::StartsWith(state, "08") ||
                    absl::StartsWith(state, "57P");
  return lost ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal;
}

absl::Status CatchErrors(absl::FunctionRef<void()> action) {
  const auto failure = [](absl::StatusCode code, const std::exception& error) {
    return absl::Status(
        code, absl::StrCat("PostgreSQL: ",
                           model::ToStorableText(
                               absl::StripAsciiWhitespace(error.what()), 500)));
  };
  try {
    action();
    return absl::OkStatus();
  } catch (const pqxx::deadlock_detected& error) {
    return failure(absl::StatusCode::kAborted, error);
  } catch (const pqxx::sql_error& error) {
    return failure(CodeOfSqlState(error.sqlstate().c_str()), error);
  } catch (const pqxx::failure& error) {
    return failure(absl::StatusCode::kUnavailable, error);
  } catch (const std::exception& error) {
    return failure(absl::StatusCode::kInternal, error);
  }
}

// libpqxx would silently cut a text at its first NUL.
absl::Status RefuseNul(absl::Span<const Value> values) {
  for (const Value& value : values) {
    if (value.text() && absl::StrContains(*value.text(), '\0')) {
      return absl::InvalidArgumentError("a text holds a NUL");
    }
  }
  return absl::OkStatus();
}

}  // namespace

Rows::Rows(std::shared_ptr<const Result> result)
    : result_(std::move(result)),
      size_(static_cast<int>(result_->rows.size())) {}

Field Rows::at(int row, int column) const {
  const auto field = result_->rows[row][column];
  if (field.is_null()) return Field(std::nullopt);
  return Field(absl::string_view(field.c_str(), field.size()));
}

void Batch::Add(std::initializer_list<Value> row) {
  columns_.resize(row.size());
  for (auto column = columns_.begin(); const Value& value : row) {
    (column++)->push_back(value);
  }
}

std::vector<Value> Batch::After(std::initializer_list<Value> leading) const {
  std::vector<Value> parameters = leading;
  parameters.insert(parameters.end(), columns_.begin(), columns_.end());
  return parameters;
}

absl::StatusOr<Rows> Transaction::Query(const std::string& sql,
                                        absl::Span<const Value> parameters) {
  RETURN_IF_ERROR(RefuseNul(parameters));
  auto result = std::make_shared<Rows::Result>();
  RETURN_IF_ERROR(CatchErrors([&] {
    result->rows = parameters.empty() ? work_.transaction.exec(sql)
                                      : ExecuteWith(work_.transaction, sql,
                                                    TextsOrNulls(parameters));
  }));
  return Rows(std::move(result));
}

absl::Status Transaction::Execute(const std::string& sql,
                                  absl::Span<const Value> parameters) {
  return Query(sql, parameters).status();
}

absl::Status Transaction::Copy(const std::string& table,
                               const std::vector<std::string>& columns,
                               absl::FunctionRef<void(RowWriter)> produce) {
  return CatchErrors(
      [&] { CopyRows(work_.transaction, table, columns, produce); });
}

absl::Status Transaction::Hold(Lock lock, int64_t project_id) {
  constexpr int kLockSpace = 0x62770000;  // "bw"
  return Execute("SELECT pg_advisory_xact_lock($1::int, $2::int)",
                 {kLockSpace + static_cast<int>(lock), project_id % INT32_MAX});
}

Database::Database(std::string url, int max_connections)
    : url_(std::move(url)), available_(max_connections) {}

Database::~Database() = default;

absl::Status Database::Write(Body body) {
  constexpr int kTries = 5;
  absl::Status status;
  for (int tries = 0; tries < kTries; ++tries) {
    status = Run("SET TRANSACTION ISOLATION LEVEL READ COMMITTED", body);
    if (!absl::IsAborted(status)) break;
  }
  return status;
}

absl::Status Database::Read(Body body) {
  return Run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY", body);
}

absl::Status Database::Ping() {
  return Read([](Transaction&) { return absl::OkStatus(); });
}

absl::Status Database::Run(const char* settings, Body body) {
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Borrow());
  const absl::Cleanup give_back = [&] { GiveBack(std::move(connection)); };
  std::unique_ptr<Transaction::Work> work;
  const auto begin = [&] {
    if (!connection) connection = std::make_unique<Connection>(url_);
    // Aggregate initialisation in place, as a transaction cannot be moved.
    work.reset(  // NOLINT(modernize-make-unique)
        new Transaction::Work{pqxx::work(connection->link)});
    work->transaction.exec(absl::StrCat(
        settings,
        "; SET LOCAL statement_timeout = '5min'; SET LOCAL jit = off;"
        " SET LOCAL extra_float_digits = 1; SET LOCAL bytea_output = hex"));
  };
  const auto disconnect = [&] {
    work.reset();
    connection.reset();
  };

  // An idle connection may date from before a restart of PostgreSQL.
  if (connection && !CatchErrors(begin).ok()) disconnect();
  absl::Status status = connection ? absl::OkStatus() : CatchErrors(begin);
  if (!status.ok()) {
    disconnect();
    // libpq quotes a malformed URL, password and all.
    return absl::UnavailableError(
        absl::StrReplaceAll(status.message(), {{url_, "<URL>"}}));
  }
  Transaction transaction(*work);
  status = body(transaction);
  if (status.ok()) status = CatchErrors([&] { work->transaction.commit(); });
  if (absl::IsUnavailable(status) || absl::IsInternal(status)) disconnect();
  return status;
}

absl::StatusOr<std::unique_ptr<Database::Connection>> Database::Borrow() {
  const absl::MutexLock lock(&mutex_);
  const auto is_available = [this] { return available_ > 0; };
  if (!mutex_.AwaitWithTimeout(absl::Condition(&is_available),
                               absl::Seconds(30))) {
    return absl::UnavailableError("all database connections are busy");
  }
  --available_;
  std::unique_ptr<Connection> connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  return connection;
}

void Database::GiveBack(std::unique_ptr<Connection> connection) {
  const absl::MutexLock lock(&mutex_);
  ++available_;
  if (connection) idle_.push_back(std::move(connection));
}

}  // namespace benchwatch::storage
