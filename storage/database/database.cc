#include "storage/database/database.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "storage/database/connection_string.h"
#include "storage/database/deadline.h"
#include "storage/database/pqxx_versions.h"
#include "storage/runs/index_cache.h"

namespace benchwatch::storage {
namespace {

constexpr char kSnapshotMode[] = "REPEATABLE READ READ ONLY";
constexpr int64_t kReadingBudgetBytes = 96 << 20;
constexpr absl::Duration kLongestStatement = absl::Minutes(5);

absl::StatusCode CodeOfSqlState(absl::string_view state) {
  if (state == "55P03") return absl::StatusCode::kAborted;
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

// Runs calls to libpqxx, and turns what they throw into a status.
absl::Status CatchErrors(absl::FunctionRef<void()> calls) {
  using Code = absl::StatusCode;
  try {
    calls();
    return absl::OkStatus();
  } catch (const pqxx::deadlock_detected& error) {
    return PostgresError(Code::kAborted, error.what());
  } catch (const pqxx::serialization_failure& error) {
    return PostgresError(Code::kAborted, error.what());
  } catch (const pqxx::sql_error& error) {
    return PostgresError(CodeOfSqlState(error.sqlstate()), error.what());
  } catch (const pqxx::failure& error) {
    return PostgresError(Code::kUnavailable, error.what());
  } catch (const std::exception& error) {
    return PostgresError(Code::kInternal, error.what());
  }
}

absl::Status IgnoredFailure() {
  return absl::InternalError(
      "a failed SQL statement was ignored; this is a bug in benchwatchd, "
      "please report it");
}

// A text would be silently cut at its first NUL.
absl::Status RefuseNul(absl::Span<const Value> values) {
  const bool has_nul = std::ranges::any_of(values, [](const Value& value) {
    return value.text() && !value.is_binary() &&
           absl::StrContains(*value.text(), '\0');
  });
  return has_nul ? absl::InvalidArgumentError(
                       "a text holds a NUL character, which cannot be stored; "
                       "remove it")
                 : absl::OkStatus();
}

}  // namespace

Rows::Rows(std::shared_ptr<const pqxx::result> result)
    : result_(std::move(result)), size_(static_cast<int>(result_->size())) {}

Field Rows::at(int row, int column) const {
  const auto field = (*result_)[row][column];
  if (field.is_null()) return {};
  return Field(absl::string_view(field.c_str(), field.size()));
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

absl::Status Transaction::Send(absl::FunctionRef<void()> statement) {
  if (TimeLeft(kLongestStatement) <= absl::ZeroDuration()) {
    return absl::DeadlineExceededError(
        "the call's deadline has passed; try again, or allow more time");
  }
  // libpqxx 6.4 might connect again, and run it outside the transaction.
  if (failed_) return IgnoredFailure();
  absl::Status status = CatchErrors(statement);
  failed_ = !status.ok();
  return status;
}

absl::StatusOr<Rows> Transaction::Query(const std::string& sql,
                                        absl::Span<const Value> parameters) {
  RETURN_IF_ERROR(RefuseNul(parameters));
  auto result = std::make_shared<pqxx::result>();
  RETURN_IF_ERROR(Send([&] {
    *result = parameters.empty()
                  ? work_.exec(sql)
                  : ExecuteWithParameters(work_, sql, parameters);
  }));
  return Rows(std::move(result));
}

absl::Status Transaction::Execute(const std::string& sql,
                                  absl::Span<const Value> parameters) {
  return Query(sql, parameters).status();
}

absl::Status Transaction::Copy(const std::string& target,
                               absl::FunctionRef<void(RowSink)> produce) {
  absl::Status refused;
  RETURN_IF_ERROR(Send([&] {
    CopyStream stream(work_, target);
    std::vector<const char*> texts;
    produce([&](std::initializer_list<Value> row) {
      refused.Update(RefuseNul(row));
      if (!refused.ok()) return;
      texts.clear();
      for (const Value& value : row) {
        texts.push_back(value.text() ? value.text()->c_str() : nullptr);
      }
      stream.Write(texts);
    });
    stream.Complete();
  }));
  failed_ = !refused.ok();
  return refused;
}

struct Database::Session {
  explicit Session(const std::string& settings) : connection(settings) {}

  pqxx::connection connection;
  // Destroying it rolls it back.
  std::optional<pqxx::work> work;
};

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
      "SET TRANSACTION ISOLATION LEVEL ", mode,
      "; SET LOCAL jit = off; SET LOCAL extra_float_digits = 1;"
      " SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC;"
      " SET LOCAL bytea_output = hex; SET LOCAL statement_timeout = ",
      timeout);
  const auto begin = [&] {
    connection->work.emplace(connection->connection).exec(sql);
  };
  // An idle connection may date from before a restart of PostgreSQL.
  if (connection && CatchErrors(begin).ok()) return absl::OkStatus();
  connection.reset();
  try {
    connection = std::make_unique<Session>(WithDefaultSettings(url_));
    begin();
    return absl::OkStatus();
  } catch (const std::exception& error) {
    connection.reset();
    return PostgresError(absl::StatusCode::kUnavailable,
                         DescribeConnectionError(url_, error.what()));
  }
}

absl::Status Database::Run(const char* mode, Waits& waits, Body body) {
  FairPool::Share turn(connections_);
  RETURN_IF_ERROR(turn.Resize(1));
  Connection connection = Borrow();
  const absl::Cleanup give_back = [&] {
    if (connection) connection->work.reset();
    ReturnToPool(std::move(connection));
  };
  RETURN_IF_ERROR(Begin(mode, connection));
  Transaction transaction(*connection->work, waits, *indexes_);
  absl::Status status = body(transaction);
  if (status.ok() && transaction.failed()) status = IgnoredFailure();
  if (status.ok()) status = CatchErrors([&] { connection->work->commit(); });
  // It is lost, or may lead to a server that is no longer the primary.
  if (absl::IsInternal(status) || !connection->connection.is_open()) {
    connection.reset();
  }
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

void Database::ReturnToPool(Connection connection) {
  const absl::MutexLock lock(&mutex_);
  if (connection) idle_.push_back(std::move(connection));
}

}  // namespace benchwatch::storage
