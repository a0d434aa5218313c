package dev.weir.columnar.internal.operator;

/** One column of an ordering. Where nulls go does not depend on the direction. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {}
