/** Runs workloads in separate processes, checks their output and reports the comparisons. */
@NullMarked
package dev.weir.bench;

import org.jspecify.annotations.NullMarked;
