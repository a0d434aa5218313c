package dev.weir.tools;

import java.util.OptionalDouble;

/**
 * How far a {@link Produce} has come.
 *
 * @param written the records that the cluster has acknowledged
 * @param fractionRead from 0 to 1, or empty where the input's size is unknown
 */
public record Progress(long written, OptionalDouble fractionRead) {}
