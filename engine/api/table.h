// A table's rows, and their reductions, for io and apps.
#pragma once

#include "engine/table/block_reducer.h"
#include "engine/table/loads.h"
#include "engine/table/reduction.h"
#include "engine/table/rows.h"
#include "kernels/pixel.h"
#include "kernels/terms.h"
