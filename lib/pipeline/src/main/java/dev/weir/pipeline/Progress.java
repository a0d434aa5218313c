package dev.weir.pipeline;

/** How far a query has read, in offsets over all partitions. Not every offset holds a record. */
public record Progress(long done, long total) {}
