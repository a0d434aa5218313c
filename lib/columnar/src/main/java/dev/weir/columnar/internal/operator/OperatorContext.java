package dev.weir.columnar.internal.operator;

import dev.weir.columnar.internal.batch.Problems;
import dev.weir.columnar.internal.state.StateBudget;
import org.apache.arrow.memory.BufferAllocator;

/** What the operators of one run share. */
public record OperatorContext(BufferAllocator allocator, StateBudget budget, Problems problems) {}
