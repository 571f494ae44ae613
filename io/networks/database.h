// An SQLite file that is not trusted: it is never written, and nothing in it is run.
#pragma once

#include <memory>

#include "io/formats/input.h"

struct sqlite3;
struct sqlite3_stmt;

namespace apsp::io {

/// Every function may throw InputError, ResourceError or Interrupted.
class Database {
 public:
  /// A plain file is read where it lies. One that is compressed or piped is held in memory.
  explicit Database(Input& input);

  /// The answer to a query, a row at a time.
  class Rows {
   public:
    Rows(Database& database, const std::string& query);

    bool next();

    /// A real has the fewest digits that give it back. A null or a blob is empty. Valid until
    /// next().
    std::string_view cell(std::size_t column);

    /// Ask before cell(), which converts.
    bool is_text(std::size_t column) const;

   private:
    Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    std::vector<std::string> numbers_;
  };

 private:
  void open(const std::string& uri);
  void load();
  void check(int status) const;

  Input& input_;
  std::string image_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace apsp::io
