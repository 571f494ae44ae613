// The tuning constants of the sparse method. Times are seconds on a fast AVX-512 core, or on an
// H200. What matters is their ratios, which `bench/planner.py --explain` puts to the test.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apsp {

/// One core's cost for each neighbour that contraction looks at, and what it costs at best for
/// each node and arc.
inline constexpr double kContractionStep = 3e-9;
inline constexpr double kContractionNode = 250e-9;
inline constexpr double kContractionArc = 30e-9;

/// The least costs of contracting and sweeping are those of roads. Social graphs take this many
/// times as long, so a contraction is tried only if it could win by as much.
inline constexpr double kContractionMargin = 5;

/// A small world fills in, and contracting it takes so many times as long again before it is given
/// up.
inline constexpr double kSmallWorldFilling = 10;

/// Rounds gain little from more threads than this, as one thread picks their nodes.
inline constexpr int kContractionThreads = 3;

/// Once most nodes have more neighbours than this, contracting them in rounds costs more than in
/// dense fronts, and leaves a worse core. Where that happens late, as on roads, the rounds' order
/// needs fewer shortcuts, so they go on for longer.
inline constexpr std::size_t kCheapDegree = 6;
inline constexpr std::size_t kCheapRoadDegree = 32;

/// A piece of up to so many nodes is not cut further.
inline constexpr std::size_t kLeafNodes = 12;

/// A separator is sought in the middle third of a piece, and among at most this many times the root
/// of its nodes. A wider band costs far more than it finds, and the first cuts are made on one
/// thread.
inline constexpr double kWidestBand = 30;

/// Fewer nodes than this are left to the rounds.
inline constexpr std::size_t kLeastDissected = 128;

/// The bytes of rows that a dense front relaxes in the time of a step, and the steps that moving
/// and pruning take for each of its entries.
inline constexpr double kFrontBytesPerStep = 64;
inline constexpr double kFrontEntrySteps = 2;

/// Fronts of this size are always worth contracting, and so many steps are not worth dividing.
inline constexpr double kSmallFront = 64;
inline constexpr double kSmallSubtreeSteps = 1e6;

/// The most memory that one subtree of fronts takes, and all that are contracted at once.
inline constexpr double kMostSubtreeBytes = 64 << 20;
inline constexpr double kAllSubtreesBytes = 640 << 20;

/// Writing a line of the trunk, which stays in memory for the cells, costs as much as so many
/// shortcuts.
inline constexpr double kTrunkLineShortcuts = 8;

/// The planner follows the ascents of a few panels, with up to so many sources in all.
inline constexpr std::size_t kSampledLanes = 8192;

/// The greatest fraction of the nodes that is worth relaxing as a core, and not as the whole graph.
inline constexpr double kMostRelaxedCore = 0.9;

/// With more columns than this fraction of the nodes, nearly all the hierarchy lies above them.
inline constexpr double kRestrictedFraction = 0.5;

/// Rounds leave at least this fraction of a graph that fills in and has no small separators.
inline constexpr double kLeastCoreFraction = 1.0 / 3;

/// Without weights to prune by, rounds contract only nodes of up to this degree, which fill in less
/// than dissecting them would (bench/transport.py).
inline constexpr std::size_t kUnweightedDegree = 4;

/// Threads customise subtrees of at most this many nodes, or this fraction of all if that is more.
inline constexpr std::uint32_t kLeastPieceNodes = 256;
inline constexpr std::uint32_t kLeastPieces = 512;

/// What a link of a filled graph takes, with its lengths in the widest type.
inline constexpr double kBytesPerLink = 64;

/// One core's cost of ordering a graph without its weights, for each node and arc, and of
/// customising a triangle.
inline constexpr double kOrderingStep = 1000e-9;
inline constexpr double kCustomisedTriangle = 4e-9;

/// A customised hierarchy has more shortcuts than one that is contracted for its weights. So that
/// is built where the sweeps take this many times as long as contracting.
inline constexpr double kSweepsWorthContracting = 4;

}  // namespace apsp
