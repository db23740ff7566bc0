#include "benchmarks/baselines/usual_grains.cpp"  // NOLINT(bugprone-suspicious-include): the same launches, by nvcc
