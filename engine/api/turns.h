// A graph's turns, and its edges by their ends, for io and apps.
#pragma once

#include "engine/graph/edge_table.h"
#include "engine/graph/turns.h"
#include "engine/graph/ways.h"
