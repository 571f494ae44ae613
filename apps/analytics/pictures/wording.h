// Numbers as people read them.
#pragma once

#include <apsp/matrix.h>

#include <cstdint>
#include <string>

namespace apsp::pictures {

/// With commas between thousands. A real keeps its whole part, and decimals up to `digits` digits
/// in all.
std::string figure(const Number& value, int digits = 6);

/// Rounded to the three digits that a figure from the histogram's bins is good for.
double three_digits(const Number& value);

/// With the decimals that give `top` four digits, so that a column of figures lines up.
std::string figure_under(double top, double value);

/// Such as "12,345".
std::string count(std::uint64_t value);

/// Such as "1 vertex" and "1,200 vertices".
std::string count(std::uint64_t value, std::string_view one, std::string_view many);

/// Such as "12.5%". Only all is "100%", and only nothing "0%".
std::string percent(double part);

}  // namespace apsp::pictures
