// The settings are those of SQLite's own advice, "Defense Against The Dark Arts".
#include "io/networks/database.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include "engine/api/runtime.h"

namespace apsp::io {
namespace {

/// A database that another program has open keeps its latest changes in a file beside it. With no
/// such file it is opened as immutable, lest SQLite make one in the user's folder.
std::string database_uri(const std::string& path) {
  std::error_code unknown;
  std::string uri = "file:";
  for (const char c : path) uri += fmt::format("%{:02x}", static_cast<unsigned char>(c));
  const bool in_use = std::filesystem::exists(path + "-wal", unknown) ||
                      std::filesystem::exists(path + "-journal", unknown);
  return in_use ? uri : uri + "?immutable=1";
}

}  // namespace

Database::Database(Input& input) : input_(input), connection_(nullptr, sqlite3_close) {
  if (!input.options.encoding.empty()) {
    input.bytes.fail("a database knows its own encoding; drop \a--encoding\a");
  }
  std::error_code nameless;
  const std::filesystem::path path = std::filesystem::canonical(input.bytes.name(), nameless);
  if (input.bytes.plain_size() && !nameless) {
    open(database_uri(path));
  } else {
    open(":memory:");
    load();
  }
  Rows(*this, "PRAGMA cell_size_check = ON").next();
}

void Database::open(const std::string& uri) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      uri.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(status);
  check(sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                            SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_DQS_DML}) {
    check(sqlite3_db_config(opened, feature, 0, nullptr));
  }
  check(sqlite3_drop_modules(opened, nullptr));
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kMaxLineBytes);
  const auto stopped = [](void* input) -> int {
    return static_cast<Input*>(input)->options.control.stop.stop_requested();
  };
  sqlite3_progress_handler(opened, kStepsBetweenStopChecks, stopped, &input_);
}

void Database::load() {
  image_ = read_whole(input_.bytes, input_.options.control);
  // These two bytes may ask for a write-ahead log, which a database in memory cannot have.
  constexpr std::size_t kVersionsAt = 18;
  if (image_.size() > kVersionsAt + 1) image_[kVersionsAt] = image_[kVersionsAt + 1] = 1;
  check(sqlite3_deserialize(connection_.get(), "main",
                            reinterpret_cast<unsigned char*>(image_.data()), image_.size(),
                            image_.size(), SQLITE_DESERIALIZE_READONLY));
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  if (status == SQLITE_INTERRUPT) throw Interrupted();
  if (status == SQLITE_NOMEM) throw std::bad_alloc();
  if (status == SQLITE_TOOBIG) {
    input_.bytes.fail(fmt::format("a value is past the limit of {} MiB", kMaxLineBytes >> 20));
  }
  input_.bytes.fail(fmt::format(
      "the database cannot be read: {}; {}", printable(sqlite3_errmsg(connection_.get())),
      status == SQLITE_BUSY ? "close the program that is writing it" : "get the whole file again"));
}

Database::Rows::Rows(Database& database, const std::string& query)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(
      sqlite3_prepare_v2(database.connection_.get(), query.c_str(), -1, &prepared, nullptr));
  statement_.reset(prepared);
  numbers_.resize(sqlite3_column_count(prepared));
}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  database_.check(status);
  return status == SQLITE_ROW;
}

bool Database::Rows::is_text(std::size_t column) const {
  return sqlite3_column_type(statement_.get(), static_cast<int>(column)) == SQLITE_TEXT;
}

std::string_view Database::Rows::cell(std::size_t column) {
  sqlite3_stmt* row = statement_.get();
  const int place = static_cast<int>(column);
  const int type = sqlite3_column_type(row, place);
  if (type == SQLITE_NULL || type == SQLITE_BLOB) return {};
  // SQLite's own text for a real has only 15 digits.
  if (type == SQLITE_FLOAT) {
    return numbers_[column] = fmt::format("{}", sqlite3_column_double(row, place));
  }
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(row, place));
  if (text == nullptr) throw std::bad_alloc();
  return {text, static_cast<std::size_t>(sqlite3_column_bytes(row, place))};
}

}  // namespace apsp::io
