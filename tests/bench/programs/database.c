// Fills, indexes and queries an SQLite database in memory.
#include <sqlite3.h>

#include "program.h"

static sqlite3* database;

static void Execute(const char* sql) {
  if (sqlite3_exec(database, sql, NULL, NULL, NULL) != SQLITE_OK) abort();
}

STAGE void InsertRows(void) {
  PLANT();
  Execute("CREATE TABLE event(kind TEXT, size INT); BEGIN");
  sqlite3_stmt* insert;
  sqlite3_prepare_v2(database, "INSERT INTO event VALUES (?, ?)", -1, &insert,
                     NULL);
  for (int i = 0; i < 300; ++i) {
    sqlite3_bind_text(insert, 1, Word(i), -1, SQLITE_STATIC);
    sqlite3_bind_int(insert, 2, i * 7919 % 1000);
    if (sqlite3_step(insert) != SQLITE_DONE) abort();
    sqlite3_reset(insert);
  }
  sqlite3_finalize(insert);
  Execute("COMMIT");
}

STAGE void BuildIndex(void) {
  PLANT();
  Execute("CREATE INDEX by_size ON event(size, kind)");
}

STAGE void Summarize(void) {
  PLANT();
  Execute("SELECT kind, sum(size) FROM event WHERE size > 99 GROUP BY kind");
}

static void Work(void) {
  if (sqlite3_open(":memory:", &database) != SQLITE_OK) abort();
  InsertRows();
  BuildIndex();
  Summarize();
  sqlite3_close(database);
}
