#include "storage/database.h"

#include <libpq-fe.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "storage/connection_error.h"
#include "storage/deadline.h"
#include "storage/index_cache.h"

namespace benchwatch::storage {
namespace {

constexpr char kSnapshotMode[] = "REPEATABLE READ READ ONLY";
constexpr int64_t kReadingBudgetBytes = 96 << 20;
constexpr absl::Duration kLongestStatement = absl::Minutes(5);

absl::StatusCode CodeOfSqlState(absl::string_view state) {
  if (state == "40001" || state == "40P01" || state == "55P03") {
    return absl::StatusCode::kAborted;
  }
  if (state == "57014") return absl::StatusCode::kDeadlineExceeded;
  if (absl::StartsWith(state, "53")) {
    return absl::StatusCode::kResourceExhausted;
  }
  const bool lost = state.empty() || absl::StartsWith(state, "08") ||
                    absl::StartsWith(state, "57P");
  return lost ? absl::StatusCode::kUnavailable : absl::StatusCode::kInternal;
}

absl::Status PostgresError(absl::StatusCode code, absl::string_view message) {
  return {code, absl::StrCat("PostgreSQL: ",
                             model::ToStorableText(
                                 absl::StripAsciiWhitespace(message), 500))};
}

// Takes over what a libpq call returned, which may be null.
absl::StatusOr<Rows> AdoptResult(PGconn* connection, PGresult* returned) {
  std::shared_ptr<PGresult> result(returned, PQclear);
  const ExecStatusType outcome = PQresultStatus(returned);
  if (outcome != PGRES_FATAL_ERROR && outcome != PGRES_BAD_RESPONSE) {
    return Rows(std::move(result));
  }
  return PostgresError(CodeOfSqlState(absl::NullSafeStringView(
                           PQresultErrorField(returned, PG_DIAG_SQLSTATE))),
                       PQerrorMessage(connection));
}

absl::StatusOr<Rows> RunPlainSql(PGconn* connection, const char* sql) {
  return AdoptResult(connection, PQexec(connection, sql));
}

// Never null but for lack of memory; its status says whether it is connected.
PGconn* ConnectToPostgres(const std::string& url) {
  // The URL overrides what comes before it. Without these, a database machine
  // that vanished would hold its callers for hours.
  const char* const keys[] = {"connect_timeout",
                              "keepalives_idle",
                              "tcp_user_timeout",
                              "fallback_application_name",
                              "dbname",
                              "client_encoding",
                              nullptr};
  const char* const values[] = {"10",        "30",   "60000", "benchwatchd",
                                url.c_str(), "UTF8", nullptr};
  PGconn* connection = PQconnectdbParams(keys, values, /*expand_dbname=*/1);
  // Keeps PostgreSQL's notices out of the structured log.
  PQsetNoticeProcessor(connection, [](void*, const char*) {}, nullptr);
  return connection;
}

}  // namespace

Rows::Rows(std::shared_ptr<const pg_result> result)
    : result_(std::move(result)), size_(PQntuples(result_.get())) {}

Field Rows::at(int row, int column) const {
  const PGresult* result = result_.get();
  if (PQgetisnull(result, row, column)) return {};
  return Field{absl::string_view(PQgetvalue(result, row, column),
                                 PQgetlength(result, row, column)),
               PQfformat(result, column) == 1};
}

std::vector<std::string> Rows::Texts(int column) const {
  std::vector<std::string> texts(size_);
  for (int row = 0; row < size_; ++row) texts[row] = at(row, column).Text();
  return texts;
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

absl::StatusOr<Rows> Transaction::Send(const std::string& sql,
                                       absl::Span<const Value> parameters,
                                       bool binary) {
  if (TimeLeft(kLongestStatement) <= absl::ZeroDuration()) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  if (parameters.empty() && !binary)
    return RunPlainSql(connection_, sql.c_str());
  std::vector<const char*> texts;
  texts.reserve(parameters.size());
  for (const Value& value : parameters) {
    // libpq would silently cut a text at its first NUL.
    if (value.text() && absl::StrContains(*value.text(), '\0')) {
      return absl::InvalidArgumentError("a text holds a NUL");
    }
    texts.push_back(value.text() ? value.text()->c_str() : nullptr);
  }
  return AdoptResult(
      connection_,
      PQexecParams(connection_, sql.c_str(), static_cast<int>(texts.size()),
                   nullptr, texts.data(), nullptr, nullptr, binary ? 1 : 0));
}

absl::StatusOr<Rows> Transaction::Query(const std::string& sql,
                                        absl::Span<const Value> parameters) {
  return Send(sql, parameters, /*binary=*/false);
}

absl::StatusOr<Rows> Transaction::QueryBinary(
    const std::string& sql, absl::Span<const Value> parameters) {
  return Send(sql, parameters, /*binary=*/true);
}

absl::Status Transaction::Execute(const std::string& sql,
                                  absl::Span<const Value> parameters) {
  return Query(sql, parameters).status();
}

absl::Status Transaction::Copy(absl::string_view target,
                               absl::FunctionRef<void(CopyWriter&)> produce) {
  RETURN_IF_ERROR(
      Execute(absl::StrCat("COPY ", target, " FROM STDIN (FORMAT binary)")));
  bool sent = true;
  const auto send = [&](absl::string_view bytes) {
    sent = sent && PQputCopyData(connection_, bytes.data(),
                                 static_cast<int>(bytes.size())) == 1;
  };
  CopyWriter writer(send);
  produce(writer);
  writer.Finish();
  if (PQputCopyEnd(connection_, sent ? nullptr : "rows were lost") != 1) {
    return PostgresError(absl::StatusCode::kUnavailable,
                         PQerrorMessage(connection_));
  }
  const absl::Status status =
      AdoptResult(connection_, PQgetResult(connection_)).status();
  // Reads on to the end of the answer, which frees the connection.
  PQclear(PQgetResult(connection_));
  return status;
}

void Database::Disconnect::operator()(pg_conn* connection) const {
  PQfinish(connection);
}

Database::Database(std::string url, int max_connections)
    : url_(std::move(url)),
      reading_budget_(kReadingBudgetBytes),
      indexes_(std::make_unique<IndexCache>()),
      connections_({.capacity = max_connections,
                    .busy_message = "all database connections are busy",
                    .longest_wait = absl::Seconds(30),
                    .reserved = max_connections > 8 ? 1 : 0}) {}

Database::~Database() = default;

absl::Status Database::Write(Body body) {
  constexpr int kTries = 5;
  absl::Status status;
  for (int tries = 0; tries < kTries; ++tries) {
    Waits waits(reading_budget_);
    status =
        waits.Repeat(*this, [&] { return Run("READ COMMITTED", waits, body); });
    if (!absl::IsAborted(status)) break;
  }
  return status;
}

absl::Status Database::Read(Body body) {
  Waits waits(reading_budget_);
  return Run(kSnapshotMode, waits, body);
}

absl::Status Database::ReadRestartable(Body body) {
  Waits waits(reading_budget_);
  return waits.Repeat(*this, [&] { return Run(kSnapshotMode, waits, body); });
}

absl::Status Database::Ping() {
  return Read([](Transaction&) { return absl::OkStatus(); });
}

absl::Status Database::Begin(const char* mode, Connection& connection) {
  // A timeout of 0 would mean none.
  const int64_t timeout = std::max<int64_t>(
      1, absl::ToInt64Milliseconds(TimeLeft(kLongestStatement)));
  const std::string sql = absl::StrCat(
      "BEGIN ISOLATION LEVEL ", mode,
      "; SET LOCAL jit = off; SET LOCAL extra_float_digits = 1;"
      " SET LOCAL bytea_output = hex; SET LOCAL statement_timeout = ",
      timeout);
  // An idle connection may date from before a restart of PostgreSQL.
  if (connection && RunPlainSql(connection.get(), sql.c_str()).ok()) {
    return absl::OkStatus();
  }
  connection.reset(ConnectToPostgres(url_));
  if (PQstatus(connection.get()) == CONNECTION_OK &&
      RunPlainSql(connection.get(), sql.c_str()).ok()) {
    return absl::OkStatus();
  }
  return PostgresError(
      absl::StatusCode::kUnavailable,
      DescribeConnectionError(url_, PQerrorMessage(connection.get())));
}

absl::Status Database::Run(const char* mode, Waits& waits, Body body) {
  FairPool::Share turn(connections_);
  RETURN_IF_ERROR(turn.Resize(1));
  Connection connection = Borrow();
  const absl::Cleanup give_back = [&] {
    if (PQtransactionStatus(connection.get()) != PQTRANS_IDLE)
      connection.reset();
    GiveBack(std::move(connection));
  };
  RETURN_IF_ERROR(Begin(mode, connection));
  Transaction transaction(connection.get(), waits, *indexes_);
  absl::Status status = body(transaction);
  // PostgreSQL would answer COMMIT with a rollback, and no error.
  if (status.ok() && PQtransactionStatus(connection.get()) == PQTRANS_INERROR) {
    status = absl::InternalError("a statement failed, and that was ignored");
  }
  status.Update(
      RunPlainSql(connection.get(), status.ok() ? "COMMIT" : "ROLLBACK")
          .status());
  // It may lead to a server that is no longer the primary.
  if (absl::IsInternal(status)) connection.reset();
  return status;
}

Database::Connection Database::Borrow() {
  const absl::MutexLock lock(&mutex_);
  Connection connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  return connection;
}

void Database::GiveBack(Connection connection) {
  const absl::MutexLock lock(&mutex_);
  if (connection) idle_.push_back(std::move(connection));
}

}  // namespace benchwatch::storage
