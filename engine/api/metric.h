// Potentials and single searches, for io and apps.
#pragma once

#include "engine/metric/digraph.h"
#include "engine/metric/dijkstra.h"
#include "engine/metric/potentials.h"
