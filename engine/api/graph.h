// A graph's arcs and components, for io and apps.
#pragma once

#include "engine/graph/arc_reader.h"
#include "engine/graph/components.h"
#include "engine/graph/graph_data.h"
