// The rows that a question about extremes needs, for io and apps.
#pragma once

#include "engine/bounds/closeness.h"
#include "engine/bounds/eccentricity.h"
#include "engine/bounds/pruning.h"
