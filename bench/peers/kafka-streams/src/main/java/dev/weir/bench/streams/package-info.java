/** The workloads on Kafka Streams, tuned for the least CPU per record. */
@NullMarked
package dev.weir.bench.streams;

import org.jspecify.annotations.NullMarked;
