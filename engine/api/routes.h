// Paths in a graph or a table, and the cycles that leave them undefined, for io and apps.
#pragma once

#include "engine/metric/potentials.h"
#include "engine/routes/pair_sampler.h"
#include "engine/routes/plan.h"
#include "engine/routes/searches.h"
#include "engine/routes/slack.h"
#include "engine/routes/tracer.h"
