#include <apsp/labels.h>

#include <charconv>
#include <mutex>
#include <unordered_map>

namespace apsp {

struct Labels::Table {
  std::vector<std::string> names;
  // Most runs never look a label up, so the index is built on first use.
  mutable std::once_flag indexed;
  mutable std::unordered_map<std::string_view, Vertex> index;
};

Labels Labels::numbered(std::size_t count, std::int64_t first) {
  Labels labels;
  labels.count_ = count;
  labels.first_ = first;
  return labels;
}

Labels Labels::named(std::vector<std::string> names) {
  Labels labels;
  labels.count_ = names.size();
  auto table = std::make_shared<Table>();
  table->names = std::move(names);
  labels.table_ = std::move(table);
  return labels;
}

std::string Labels::operator[](Vertex vertex) const {
  return table_ ? table_->names.at(vertex) : std::to_string(first_ + vertex);
}

std::optional<Vertex> Labels::find(std::string_view label) const {
  if (table_) {
    std::call_once(table_->indexed, [this] {
      table_->index.reserve(count_);
      for (Vertex v = 0; v < count_; ++v) table_->index.emplace(table_->names[v], v);
    });
    const auto found = table_->index.find(label);
    return found == table_->index.end() ? std::nullopt : std::optional(found->second);
  }
  std::int64_t number = 0;
  std::from_chars(label.data(), label.data() + label.size(), number);
  if (number < first_ || std::to_string(number) != label) return std::nullopt;
  const auto offset = static_cast<std::uint64_t>(number) - static_cast<std::uint64_t>(first_);
  return offset < count_ ? std::optional(static_cast<Vertex>(offset)) : std::nullopt;
}

std::optional<std::int64_t> Labels::first_number() const {
  return table_ ? std::nullopt : std::optional(first_);
}

}  // namespace apsp
