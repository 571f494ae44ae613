#include "kernels/cpu/in_place.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/in_place.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

template <class T>
EntrySurvey<T> survey_run(const T* entries, std::size_t count) {
  EntrySurvey<T> found;
  for (std::size_t j = 0; j < count; ++j) found.add(entries[j]);
  return found;
}

template <class Pair, class From = Pair::first_type, class To = Pair::second_type>
void recast_run(const From* HWY_RESTRICT from, std::size_t count, To* HWY_RESTRICT to) {
  for (std::size_t j = 0; j < count; ++j) to[j] = recast<To>(from[j]);
}

template <class T>
bool reaches_more(const T* row, const T* other, std::size_t count) {
  typename EntrySurvey<T>::Bits more = 0;
  for (std::size_t j = 0; j < count; ++j) more |= (row[j] != kNoPath<T>)&(other[j] == kNoPath<T>);
  return more != 0;
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

// Rows with no gap between them are one run, since a small graph's would not fill a vector.

template <class T>
EntrySurvey<T> survey(View<const T> entries) {
  const auto run = APSP_DISPATCH(survey_run<T>);
  if (entries.pitch == entries.columns) return run(entries.data, entries.rows * entries.columns);
  EntrySurvey<T> found;
  for (std::size_t i = 0; i < entries.rows; ++i) found.merge(run(entries.row(i), entries.columns));
  return found;
}

template <class From, class To>
void recast_all(View<const From> from, View<To> to) {
  using Pair = std::pair<From, To>;
  const auto run = APSP_DISPATCH(recast_run<Pair>);
  if (from.pitch == from.columns && to.pitch == to.columns) {
    return run(from.data, from.rows * from.columns, to.data);
  }
  for (std::size_t i = 0; i < from.rows; ++i) run(from.row(i), from.columns, to.row(i));
}

template <class T>
bool hides_path(View<const T> d, std::size_t i, T far) {
  const EntrySurvey<T> row = survey(d.block(i, 0, 1, d.columns));
  if (!row.has(row.kGap) || row.heaviest() < far) return false;
  const auto goes_on = APSP_DISPATCH(reaches_more<T>);
  for (std::size_t k = 0; k < d.columns; ++k) {
    const T distance = d.row(i)[k];
    if (distance >= far && distance != kNoPath<T> && goes_on(d.row(k), d.row(i), d.columns)) {
      return true;
    }
  }
  return false;
}

#define APSP_INSTANTIATE_LENGTH(T)               \
  template EntrySurvey<T> survey(View<const T>); \
  template bool hides_path(View<const T>, std::size_t, T);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE_LENGTH)
#define APSP_INSTANTIATE(T, Length)                      \
  template void recast_all(View<const T>, View<Length>); \
  template void recast_all(View<const Length>, View<T>);
APSP_FOR_EACH_NARROWING(APSP_INSTANTIATE)

}  // namespace apsp::cpu
#endif
