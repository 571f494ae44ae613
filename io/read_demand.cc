// Tables of trips: TNTP's, rows or a matrix in text, and OMX and NumPy arrays.
#include <apsp/read_demand.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/api/table.h"
#include "io/arrays/npz.h"
#include "io/arrays/omx.h"
#include "io/dtype.h"
#include "io/formats/formats.h"
#include "io/growth.h"
#include "io/label_list.h"
#include "io/npy.h"
#include "io/records.h"

namespace apsp {
namespace io {
namespace {

constexpr std::string_view kCount = "count of trips";
constexpr std::string_view kCountRemedy = "correct it, or write 0 for none";

bool is_count(double trips) { return trips >= 0 && std::isfinite(trips); }

Demand no_trips(std::vector<Vertex> origins, std::vector<Vertex> destinations,
                const Control& control) {
  const std::size_t rows = origins.size();
  const std::size_t columns = destinations.size();
  require_memory(control, 1.0 * rows * columns * sizeof(double),
                 fmt::format("the trips between {} origins and {} destinations", rows, columns));
  Demand demand{std::move(origins), std::move(destinations), {ValueType::kF64, rows, columns}};
  std::fill_n(demand.trips.row<double>(0), rows * columns, 0.0);
  return demand;
}

/// Trips that come a pair at a time.
class TripList {
 public:
  TripList(const Graph& graph, const Control& control)
      : control_(control), is_origin_(graph.vertices()), is_destination_(graph.vertices()) {}

  void add(Vertex from, Vertex to, double trips) {
    is_origin_[from] = is_destination_[to] = true;
    if (trips == 0) return;
    grow_for(list_, 1, control_, "the trips");
    list_.push_back({from, to, trips});
  }

  Demand finish(const ByteSource& bytes) const {
    Demand demand = no_trips(marked(is_origin_), marked(is_destination_), control_);
    const auto place = [](const std::vector<Vertex>& list, Vertex v) {
      return std::ranges::lower_bound(list, v) - list.begin();
    };
    for (const auto& [from, to, trips] : list_) {
      double& sum =
          demand.trips.row<double>(place(demand.origins, from))[place(demand.destinations, to)];
      sum += trips;
      if (!is_count(sum)) bytes.fail("a pair's trips add up to more than a number can hold");
    }
    return demand;
  }

 private:
  struct Trips {
    Vertex from;
    Vertex to;
    double count;
  };

  static std::vector<Vertex> marked(const std::vector<bool>& marks) {
    std::vector<Vertex> vertices;
    for (Vertex v = 0; v < marks.size(); ++v) {
      if (marks[v]) vertices.push_back(v);
    }
    return vertices;
  }

  const Control& control_;
  std::vector<bool> is_origin_;
  std::vector<bool> is_destination_;
  std::vector<Trips> list_;
};

class DemandReader {
 public:
  DemandReader(const std::filesystem::path& path, const Graph& graph, const DemandOptions& options)
      : graph_(graph), options_(options), control_(options.control) {
    // An array's bytes are not text, whatever the encoding.
    std::error_code absent;
    if (std::filesystem::is_regular_file(path, absent)) {
      if (bytes_.emplace(path, control_); options.encoding.empty() || is_array()) return;
    }
    bytes_.emplace(path, control_, options.encoding);
  }

  Demand read() {
    if (bytes_->peek(1).empty()) bytes_->fail("the file is empty");
    if (is_hdf5(bytes_->peek(8))) return read_omx();
    if (is_zip(bytes_->peek(8))) return read_archive();
    if (is_npy(bytes_->peek(8))) {
      refuse_table("a .npy file");
      return read_array(read_whole(*bytes_, control_), {}, {});
    }
    refuse_foreign(*bytes_);
    LineSource lines(*bytes_);
    if (is_tntp(lines)) return read_tntp(lines);
    Records records(lines, graph_.labels());
    const std::optional<std::size_t> header = matrix_header(records.table());
    Demand demand = header ? read_matrix(records, *header) : read_rows(records);
    if (const auto doubt = records.doubt(); doubt && options_.warn) options_.warn(*doubt);
    return demand;
  }

 private:
  bool is_array() {
    const std::string_view start = bytes_->peek(8);
    return is_hdf5(start) || is_zip(start) || is_npy(start);
  }

  void refuse_table(std::string_view what) const {
    if (options_.table.empty()) return;
    bytes_->fail(fmt::format("{} has no tables to choose; drop \a--demand-table\a", what));
  }

  std::vector<Vertex> vertices_of(std::span<const std::string> labels) const {
    std::vector<Vertex> vertices =
        find_vertices(graph_.labels(), labels, printable(bytes_->name()));
    std::vector<bool> seen(graph_.vertices());
    for (const Vertex v : vertices) {
      if (seen[v])
        bytes_->fail(fmt::format("the zone {} is listed twice", quote(graph_.labels()[v])));
      seen[v] = true;
    }
    return vertices;
  }

  Demand room_for_array(std::size_t rows, std::size_t columns,
                        std::span<const std::string> row_labels,
                        std::span<const std::string> column_labels) const {
    if (!row_labels.empty() || !column_labels.empty()) {
      if (row_labels.size() != rows || column_labels.size() != columns) {
        bytes_->fail(fmt::format("the matrix is {} x {}, but its labels are {} and {}", rows,
                                 columns, row_labels.size(), column_labels.size()));
      }
      return no_trips(vertices_of(row_labels), vertices_of(column_labels), control_);
    }
    const std::vector<Vertex>& zones = graph_.traits().zones;
    if (rows != columns || (rows != zones.size() && rows != graph_.vertices())) {
      bytes_->fail(fmt::format(
          "the matrix is {} x {} and has no labels, but the graph has {} among {} vertices; label "
          "it, or name its zones in order with \a--zones\a",
          rows, columns, counted(zones.size(), "zone"), graph_.vertices()));
    }
    const std::vector<Vertex> ends = rows == zones.size() ? zones : first_rows(rows);
    return no_trips(ends, ends, control_);
  }

  void check_row(const Demand& demand, std::size_t i) const {
    check_stop(control_);
    const std::span<const double> row(demand.trips.row<double>(i), demand.trips.columns());
    const auto wrong = std::ranges::find_if_not(row, is_count);
    if (wrong == row.end()) return;
    bytes_->fail(fmt::format(
        "the {} from {} to {} is {}; {}", kCount, quote(graph_.labels()[demand.origins[i]]),
        quote(graph_.labels()[demand.destinations[wrong - row.begin()]]), *wrong, kCountRemedy));
  }

  MatrixChoice choice() const { return {"\a--demand-table\a", options_.table}; }

  Demand read_omx() {
    const OmxMatrix omx(*bytes_, choice(), control_);
    Demand demand = room_for_array(omx.rows, omx.columns, omx.row_labels, omx.column_labels);
    double none = number_as<double>(omx.missing.value_or(0.0));
    if (omx.type == ValueType::kF32) none = static_cast<float>(none);
    for (std::size_t i = 0; i < omx.rows; ++i) {
      omx.read_rows(i, demand.trips.slice(i, 1));
      std::ranges::replace_if(
          std::span(demand.trips.row<double>(i), omx.columns),
          [&](double trips) { return std::isnan(none) ? std::isnan(trips) : trips == none; }, 0.0);
      check_row(demand, i);
    }
    return demand;
  }

  Demand read_archive() {
    const std::map<std::string, std::string> arrays = read_npz(*bytes_, control_);
    if (arrays.empty()) bytes_->fail("this is a zip archive, such as .xlsx; save the trips as CSV");
    if (arrays.contains("format") && arrays.contains("data")) {
      bytes_->fail("this is a sparse matrix of SciPy's; save it dense, or as from,to,trips rows");
    }
    std::vector<std::string> matrices;
    std::vector<std::string> lists;
    for (const auto& [name, npy] : arrays) {
      const std::size_t rank = parse_npy_header(npy, bytes_->name()).shape.size();
      if (rank == 1 || rank == 2) (rank == 1 ? lists : matrices).push_back(name);
    }
    const std::string& trips =
        arrays.at(matrices[choose_matrix(matrices, choice(), printable(bytes_->name()))]);
    const auto labels = [&](const std::string& name) {
      return npy_labels(arrays.at(name), *bytes_);
    };
    for (const auto& [rows, columns] :
         {std::pair("rows", "columns"), {"origins", "destinations"}, {"zones", "zones"}}) {
      if (arrays.contains(rows) && arrays.contains(columns)) {
        return read_array(trips, labels(rows), labels(columns));
      }
    }
    if (!lists.empty()) {
      bytes_->fail(fmt::format("{} may hold the labels; name them 'zones', or 'rows' and 'columns'",
                               quote_list(lists, "or")));
    }
    return read_array(trips, {}, {});
  }

  Demand read_array(std::string_view npy, std::span<const std::string> row_labels,
                    std::span<const std::string> column_labels) const {
    const NpyHeader header = parse_npy_header(npy, bytes_->name());
    const Dtype* type = find_dtype(header.descr);
    if (type == nullptr || header.shape.size() != 2) {
      bytes_->fail("the array is no matrix of numbers; save one, with a row for each origin");
    }
    const std::size_t rows = header.shape[0];
    const std::size_t columns = header.shape[1];
    Demand demand = room_for_array(rows, columns, row_labels, column_labels);
    const std::string_view entries = npy.substr(header.data_offset);
    if (entries.size() < rows * columns * type->bytes) {
      bytes_->fail("the file is cut short of its entries; get the whole file");
    }
    std::string raw(columns * type->bytes, '\0');
    const DenseMatrix row(type->held_as, 1, columns);
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        char* entry = &raw[j * type->bytes];
        entries.copy(entry, type->bytes,
                     (header.fortran_order ? j * rows + i : i * columns + j) * type->bytes);
        if (header.descr[0] == '>') std::reverse(entry, entry + type->bytes);
      }
      type->convert(raw.data(), row.data(), columns);
      for (std::size_t j = 0; j < columns; ++j) {
        demand.trips.row<double>(i)[j] = number_as<double>(row.at(0, j).value_or(kNoPath<double>));
      }
      check_row(demand, i);
    }
    return demand;
  }

  static bool is_tntp(LineSource& lines) {
    const LineSource::LookAhead look_ahead(lines);
    while (lines.next()) {
      const std::string line = lower(trim(lines.text()));
      if (line.empty() || line[0] == '~') continue;
      Words words(line);
      return line.starts_with("<number of ") || line.starts_with("<total od") ||
             line.starts_with("<end of metadata") ||
             (words.next() == "origin" && is_number(words.next()) && words.next().empty());
    }
    return false;
  }

  /// Tags in angle brackets, and then for each "Origin 1" its pairs, as "2 : 100.0;".
  Demand read_tntp(LineSource& lines) const {
    refuse_table("a TNTP file");
    const auto zone = [&](std::string_view label) {
      const std::optional<Vertex> vertex = labelled(graph_.labels(), trim(label));
      if (!vertex) lines.fail(no_such_label(graph_.labels(), trim(label)));
      return *vertex;
    };
    const auto count = [&](std::string_view text) {
      const auto [value, fault] = parse_number(trim(text));
      if (fault == ParsedNumber::Fault::kNotANumber || fault == ParsedNumber::Fault::kOutOfRange ||
          !is_count(number_as<double>(value))) {
        lines.fail_short(fmt::format("{} is no {}; {}", quote(trim(text)), kCount, kCountRemedy));
      }
      return number_as<double>(value);
    };
    TripList list(graph_, control_);
    std::optional<Vertex> origin;
    std::string stated;
    double total = 0;
    while (lines.next()) {
      std::string_view line = trim(lines.text().substr(0, lines.text().find('~')));
      if (line.starts_with('<')) {
        const std::size_t close = line.find('>');
        if (close == std::string_view::npos) lines.fail_short("the tag lacks its '>'");
        const std::string tag = column_key(line.substr(1, close - 1));
        if (tag == "numberoflinks") lines.fail("this is a network; give its file of trips");
        if (tag == "totalodflow") count(stated = Words(line.substr(close + 1)).next());
        continue;
      }
      if (constexpr std::string_view kOrigin = "origin";
          lower(line.substr(0, kOrigin.size())) == kOrigin) {
        origin = zone(line.substr(kOrigin.size()));
        continue;
      }
      while (!line.empty()) {
        const std::string_view pair = trim(line.substr(0, line.find(';')));
        line.remove_prefix(std::min(line.find(';'), line.size() - 1) + 1);
        if (pair.empty()) continue;
        const std::size_t colon = pair.find(':');
        if (!origin || colon == std::string_view::npos) {
          lines.fail_short(fmt::format(
              "{} is not a destination and its trips, such as '2 : 100.0;' below 'Origin 1'",
              quote(pair)));
        }
        const Vertex destination = zone(pair.substr(0, colon));
        const double trips = count(pair.substr(colon + 1));
        list.add(*origin, destination, trips);
        total += trips;
      }
    }
    if (!stated.empty()) check_total(total, stated);
    return list.finish(*bytes_);
  }

  /// Published totals are cut off after their last digit, or were summed before their terms were
  /// rounded to six.
  void check_total(double total, std::string_view stated) const {
    constexpr double kRounding = 1e-5;
    const double expected = number_as<double>(parse_number(stated).value);
    const std::size_t places = stated.size() - std::min(stated.find('.'), stated.size() - 1) - 1;
    const double unit = std::pow(10.0, -static_cast<double>(places));
    if (std::abs(total - expected) < std::max(kRounding * expected, unit * (1 - kRounding))) return;
    bytes_->fail(
        fmt::format("the trips add up to {:.12g}, but <TOTAL OD FLOW> is {}; get the whole file, "
                    "or correct the tag",
                    total, stated));
  }

  /// The row, below any titles, that has a corner and then mostly zones.
  std::optional<std::size_t> matrix_header(const Table& table) const {
    const auto is_zone = [&](const std::string& cell) {
      return labelled(graph_.labels(), without_formula_guard(cell)).has_value();
    };
    for (std::size_t r = 0; r + 1 < table.rows.size() && r <= kMaxTitleRows; ++r) {
      const Table::Row& row = table.rows[r];
      const std::size_t margin = margin_of(table.rows[r + 1]);
      const bool has_corner = !lacks_corner(table, r);
      const std::size_t first = std::min(margin + (has_corner ? 1 : 0), row.cells.size());
      const std::string corner(has_corner ? row.cell(margin) : "");
      if (is_zone(corner) || is_number(corner)) break;
      const std::span<const std::string> names = std::span(row.cells).subspan(first);
      const std::size_t width = filled_width(names);
      const bool is_title = filled_width(table.rows[r + 1].cells) > first + width + 1;
      const auto zones = static_cast<std::size_t>(std::ranges::count_if(names, is_zone));
      const bool are_ids =
          width > 1 &&
          std::ranges::all_of(names.first(width), [](const auto& name) { return is_number(name); });
      if (!is_title && (2 * zones > width || (corner.empty() && are_ids))) return r;
    }
    return std::nullopt;
  }

  static std::size_t margin_of(const Table::Row& row) {
    return std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
  }

  /// R and pandas leave the corner out where blanks separate.
  static bool lacks_corner(const Table& table, std::size_t header) {
    const std::vector<std::string>& cells = table.rows[header].cells;
    return !cells[0].empty() && filled_width(table.rows[header + 1].cells) == cells.size() + 1;
  }

  double count_in(Records& records, std::size_t column) const {
    const auto trips = number_as<double>(records.number(column, kCount));
    if (is_count(trips)) return trips;
    records.fail(fmt::format("the {} {} is {}; {}", kCount, quote(records.cell(column)),
                             trips < 0 ? "negative" : "not finite", kCountRemedy));
  }

  Demand read_matrix(Records& records, std::size_t header) const {
    refuse_table("a matrix in text");
    const Table::Row& names = records.table().rows[header];
    const std::size_t margin = margin_of(records.table().rows[header + 1]);
    std::vector<Vertex> destinations;
    std::vector<bool> seen(graph_.vertices());
    records.start_at(header + 1);
    for (std::size_t c = margin + (lacks_corner(records.table(), header) ? 0 : 1);
         c < filled_width(names.cells); ++c) {
      const Vertex v = destinations.emplace_back(records.vertex(names.cells[c], names.line));
      if (seen[v])
        records.fail_header(fmt::format("{} has two columns; keep one", quote(names.cells[c])));
      seen[v] = true;
    }
    const std::size_t width = margin + 1 + destinations.size();
    records.expect_numbers(margin + 1, destinations.size());
    seen.assign(seen.size(), false);
    TripList list(graph_, control_);
    while (records.next(width)) {
      const Vertex origin = records.vertex(margin);
      if (seen[origin]) {
        records.fail(fmt::format("{} has a row already; remove one", quote(records.cell(margin))));
      }
      seen[origin] = true;
      if (records.width() < width) {
        records.fail(
            fmt::format("the row has {}, not {}; give each column one, empty or 0 for no trips",
                        counted(records.width(), "cell"), width));
      }
      for (std::size_t j = 0; j < destinations.size(); ++j) {
        const std::string_view cell = records.cell(margin + 1 + j);
        list.add(origin, destinations[j],
                 cell.empty() || cell == "-" ? 0 : count_in(records, margin + 1 + j));
      }
    }
    return list.finish(*bytes_);
  }

  Demand read_rows(Records& records) const {
    const std::vector<std::string>& names =
        records.find_header({"trips", "demand", options_.table});
    std::optional<std::size_t> trips =
        options_.table.empty()
            ? records.column({"trips", "demand", "total", "volume", "flow", "count"})
            : records.column({options_.table});
    if (!trips && !options_.table.empty()) {
      records.fail_header(
          fmt::format("no column is named {}; correct \a--demand-table\a", quote(options_.table)));
    }
    const auto [from, to] = records.ends(trips);
    if (names.empty()) trips = to + 1;
    if (!trips) {
      const std::vector<std::size_t> others = records.other_columns({from, to});
      if (others.size() != 1) {
        records.fail_header(others.empty() ? "no column holds the trips; add one"
                                           : "several columns could hold the trips; name one "
                                             "'trips', or pass it as \a--demand-table\a");
      }
      trips = others[0];
    }
    records.expect_numbers(*trips);
    TripList list(graph_, control_);
    bool any = false;
    for (; records.next(*trips + 1); any = true) {
      const Vertex origin = records.vertex(from);
      const Vertex destination = records.vertex(to);
      list.add(origin, destination, count_in(records, *trips));
    }
    if (!any) bytes_->fail("the file lists no trips; put two zones and a count on each line");
    return list.finish(*bytes_);
  }

  const Graph& graph_;
  const DemandOptions& options_;
  const Control& control_;
  std::optional<ByteSource> bytes_;
};

}  // namespace
}  // namespace io

Demand read_demand(const std::filesystem::path& path, const Graph& graph,
                   const DemandOptions& options) {
  return io::DemandReader(path, graph, options).read();
}

}  // namespace apsp
