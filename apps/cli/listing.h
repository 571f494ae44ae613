// The end of a command whose answer is a long list: as JSON, as a file, or in part as text.
#pragma once

#include "cli/figures_file.h"
#include "cli/overview.h"

namespace apsp::cli {

struct Listing {
  std::string_view name;  ///< Its key in JSON.
  std::vector<std::string> header;
  std::size_t label_columns = 0;  ///< These come first, and numbers after them.
  std::size_t size = 0;
  std::function<Json(std::size_t i)> json;
  /// With `for_people`, numbers may be rounded.
  std::function<std::vector<std::string>(std::size_t i, bool for_people)> cells;
};

/// Writes `out`, if there is one, and commits the session.
Answer finish_listing(const Listing& listing, Overview& overview, const Input& input,
                      std::optional<FiguresFile>& out, Session& session);

}  // namespace apsp::cli
