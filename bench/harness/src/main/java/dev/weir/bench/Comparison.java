package dev.weir.bench;

import java.util.List;

/**
 * One case of a workload, for Weir and one peer.
 *
 * @param measure what the case is judged by
 * @param also further measures of the same runs
 * @param verified whether every output of both, in every round, was right
 */
public record Comparison(
    String caseName, String peer, Measure measure, List<Measure> also, boolean verified) {}
