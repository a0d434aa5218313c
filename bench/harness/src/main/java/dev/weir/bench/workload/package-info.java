/** The workloads, and Weir's side of each. */
@NullMarked
package dev.weir.bench.workload;

import org.jspecify.annotations.NullMarked;
